"""Sites to measure, in this process or as real servers, and the commands and requests that drive them."""

import atexit
import io
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import django
from django.core.management import call_command

from benchmarks.harness import POSTGRESQL, RSS_MB, scratch_folder, seconds
from tests.servers import Postgres, Redis
from tests.sites import MANAGE, Site

#: Without a model an import keeps its files' own tags, and skips a parse that is not being measured.
NO_MODEL = {"WSDREVIEW_MODELS": "en="}
# A child's peak memory starts at its parent's, so a small process in between starts the command and measures it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(f"\\n{time.perf_counter() - start}", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def on_postgresql() -> bool:
    return bool(os.environ.get(POSTGRESQL))


def embedded(home: Path) -> dict[str, str]:
    """The environment of a site on SQLite, whatever other site this shell is set up for."""
    unset = dict.fromkeys(["DATABASE_URL", "REDIS_URL", "WSDREVIEW_URL"], "")
    return unset | {"WSDREVIEW_HOME": str(home), "DJANGO_SETTINGS_MODULE": "wsdreview.settings"}


def start_site(home: Path | None = None) -> None:
    """Set Django up on a new site in the chosen database. Call it before importing models."""
    os.environ.update(embedded(home or scratch_folder()), WSDREVIEW_HOSTS="testserver")
    if on_postgresql():
        atexit.register((postgres := Postgres(durable=True)).close)
        atexit.register((redis := Redis()).close)
        os.environ.update(DATABASE_URL=postgres.create_database("site"), REDIS_URL=redis.url)
    django.setup()
    call_command("migrate", verbosity=0)


def command(*arguments: object) -> Any:
    """Run a command in this process, and return its result."""
    output = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue() or "null")


class Finished(NamedTuple):
    result: Any
    seconds: float
    megabytes: float


def command_apart(*arguments: object, **environment: str) -> Finished:
    """Run a command as a user would, start-up included."""
    line = [sys.executable, "-S", "-c", _MEASURE, *MANAGE, *map(str, arguments), "--json"]
    ended = subprocess.run(line, env=os.environ | environment, capture_output=True, text=True, check=False)
    if ended.returncode:
        sys.exit(f"{arguments[0]} failed:\n{ended.stderr[-3000:]}")
    output, taken, peak = ended.stdout.rsplit(maxsplit=2)
    return Finished(json.loads(output), float(taken), int(peak) / RSS_MB)


class Visitor:
    """An admin who is signed in to the site of this process."""

    def __init__(self) -> None:
        from django.test import Client

        import wsdreview.wsgi  # noqa: F401 (What a server does before its first request.)
        from wsdreview.accounts.models import User

        self.user = User.objects.get_or_create(username="admin", is_superuser=True)[0]
        self._client = Client()
        self._client.force_login(self.user, backend="django.contrib.auth.backends.ModelBackend")

    def milliseconds(self, path: str, body: Any = None, method: str = "get", **options: Any) -> float:
        """The server's time for a request, through any redirect and up to the answer's last byte."""

        def send() -> None:
            response = getattr(self._client, method)(path, body, follow=True, **options)
            if response.status_code != 200:
                raise RuntimeError(f"{path} answered {response.status_code}: {response.content[:300]!r}")
            deque(response, 0)

        return 1000 * seconds(send)


@contextmanager
def served_site(*, production: bool, users: Sequence[str] = (), **environment: str) -> Iterator[Site]:
    """A site of real processes, which the caller starts."""
    folder = scratch_folder()
    folder.chmod(0o755)  # PostgreSQL may run as another user.
    with closing(Site(folder, folder / "log", production=production, users=["admin", *users], **environment)) as site:
        yield site


def in_both_set_ups(measure: Callable[[Site, str], None], users: Sequence[str] = ()) -> None:
    for label, production in (("SQLite", False), ("PostgreSQL", True)):
        with served_site(production=production, users=users, **NO_MODEL) as site:
            measure(site, label)


def job_seconds(job: dict[str, Any], first: str, last: str) -> float:
    """The time between two moments of a job."""
    return (datetime.fromisoformat(job[last]) - datetime.fromisoformat(job[first])).total_seconds()
