"""What every benchmark shares: the data folder, a scratch site, timers and the report line."""

import atexit
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def data_folder() -> Path:
    folder = os.environ.get("WSDREVIEW_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        sys.exit("Set WSDREVIEW_TEST_DATA to the folder of public corpora (see docs/benchmarks.md).")
    return Path(folder).resolve()


def scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="wsdreview-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def start_site() -> None:
    """Set Django up on an empty site. Call it before importing models."""
    os.environ["WSDREVIEW_HOME"] = str(scratch_folder())
    os.environ["DJANGO_SETTINGS_MODULE"] = "wsdreview.settings"
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def peak_mb() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None) -> None:
    """Print one figure as a Markdown table row, with its goal and whether it holds."""
    goal = ""
    if at_most is not None:
        goal = f"≤ {at_most:g}" + ("" if value <= at_most else " MISSED")
    elif at_least is not None:
        goal = f"≥ {at_least:g}" + ("" if value >= at_least else " MISSED")
    shown = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"
    print(f"| {name} | {shown} {unit} | {goal} |", flush=True)
