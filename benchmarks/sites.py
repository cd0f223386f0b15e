"""What the benchmarks of a running site share."""

from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from typing import Any

from benchmarks.harness import scratch_folder
from tests.sites import Site


def in_both_set_ups(measure: Callable[[Site, str], None], users: Sequence[str] = ()) -> None:
    for label, production in (("SQLite", False), ("PostgreSQL", True)):
        folder = scratch_folder()
        folder.chmod(0o755)  # PostgreSQL may run as another user.
        # Without a model an import keeps its files' own tags, and skips a parse that is not being measured.
        site = Site(folder, folder / "log", production=production, users=["admin", *users], WSDREVIEW_MODELS="en=")
        with closing(site):
            measure(site, label)


def job_seconds(job: dict[str, Any], first: str, last: str) -> float:
    """The time between two moments of a job."""
    return (datetime.fromisoformat(job[last]) - datetime.fromisoformat(job[first])).total_seconds()
