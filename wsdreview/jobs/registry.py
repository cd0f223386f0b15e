"""What the apps' `tasks` modules declare: job handlers, periodic work and warm-ups."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from wsdreview.discovery import modules
lazy from wsdreview.jobs.attempts import Attempt

Result = dict[str, Any]
Chore = Callable[[], object]


@dataclass(frozen=True)
class Handler:
    work: Callable[[Attempt], Any] | None
    finish: Callable[[Attempt, Any], Result | None] | None
    discard: Callable[[Attempt], object] | None
    time_limit: int | None


HANDLERS: dict[str, Handler] = {}
PERIODIC: dict[Chore, float] = {}
WARM_UPS: list[Chore] = []


def register(
    kind: str,
    *,
    work: Callable[[Attempt], Any] | None = None,
    finish: Callable[[Attempt, Any], Result | None] | None = None,
    discard: Callable[[Attempt], object] | None = None,
    time_limit: int | None = None,
) -> None:
    """Say how jobs of one kind are done.

    `work(attempt)` computes outside any transaction, and may run more than once. What it stores must stay invisible.
    `finish(attempt, value)` gets what `work` returned, inside the transaction that marks the job done, so it takes
    effect exactly once. What it returns (without it, what `work` returns) is the job's result: a JSON object, whose
    `summary` and `url` the job's page shows.
    `discard(attempt)` deletes what an attempt that will never finish has stored. It too may run more than once.
    `time_limit` is in seconds for one attempt, and replaces the site's limit.
    """
    HANDLERS[kind] = Handler(work, finish, discard, time_limit)


def periodic(seconds: float) -> Callable[[Chore], Chore]:
    """Have the sweeper call the function this often. It should be quick, and submit a job for anything slow."""

    def decorate(chore: Chore) -> Chore:
        PERIODIC[chore] = seconds
        return chore

    return decorate


def warm_up(chore: Chore) -> Chore:
    """Have each worker process call the function as it starts, to load what its first job would wait for."""
    WARM_UPS.append(chore)
    return chore


@cache
def load() -> None:
    modules("tasks")


def handler_of(kind: str) -> Handler:
    load()
    return HANDLERS[kind]
