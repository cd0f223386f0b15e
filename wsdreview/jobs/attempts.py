"""One try at a job: claiming its row, reporting progress, and ending in one way or another."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now

from wsdreview.errors import Problem
from wsdreview.jobs.broker import dispatch
from wsdreview.jobs.models import Job, JobQuerySet, Status
from wsdreview.jobs.registry import HANDLERS, handler_of, load
from wsdreview.jobs.services import lease_end, lock, stop, storable

logger = logging.getLogger(__name__)

MAX_INTERRUPTIONS = 3
SECONDS_BETWEEN_REPORTS = 0.25


class Abandoned(BaseException):
    """The job was cancelled or given to another attempt. Like an interrupt, it passes through `except Exception`."""


class Attempt:
    """What a handler is given."""

    def __init__(self, job: Job, number: int) -> None:
        self.job = job
        self.number = number
        self.params: dict[str, Any] = job.params
        #: Unique to this attempt. Rows written before `finish` carry it, so that `discard` can find them.
        self.tag = f"{job.pk}.{number}"
        self.on_progress: Callable[[], object] = lambda: None
        self._next_report = 0.0

    def progress(self, done: int, total: int, note: str = "") -> None:
        """Show how far the work is; a `total` of 0 means unknown. Cheap to call often. Raises `Abandoned`."""
        if time.monotonic() < self._next_report:
            return
        if not self._row().update(done=done, total=total, note=storable(note)):
            raise Abandoned
        self._next_report = time.monotonic() + SECONDS_BETWEEN_REPORTS
        self.on_progress()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """A transaction for one short batch of writes, which only the current attempt can enter."""
        with transaction.atomic():
            if not self.renew():
                raise Abandoned
            yield

    @property
    def time_limit(self) -> int:
        load()
        handler = HANDLERS.get(self.job.kind)
        return (handler and handler.time_limit) or settings.JOB_TIME_LIMIT_SECONDS

    def renew(self) -> bool:
        """Extend the lease, and say whether this is still the current attempt."""
        return bool(self._row().update(leased_until=lease_end()))

    def complete(self, value: Any) -> None:
        finish = handler_of(self.job.kind).finish
        with self._ending() as root:
            result = (finish(self, value) if finish else value) or {}
            self._row().update(
                status=Status.DONE,
                result=result,
                done=F("total"),
                note="",
                settled=self.number,
                leased_until=None,
                held_until=None,
                finished=Now(),
            )
            if self.job.parent_id:
                Job.objects.filter(pk=root.pk).update(
                    parts_left=F("parts_left") - 1, done=F("done") + 1, note=self.job.title
                )
                if not root.held_until:
                    dispatch(root.pk, limit=1)

    def fail(self, reason: str, problems: Iterable[Problem] = ()) -> None:
        """Fail the whole job, unless this attempt has been abandoned."""
        with suppress(Abandoned), self._ending() as root:
            error = f"{self.job.title}: {reason}" if self.job.parent_id else reason
            stop(job_id=root.pk, status=Status.FAILED, error=error, problems=problems)

    def interrupt(self, reason: str) -> None:
        """Give the job another attempt after a fault that is not its own, or fail it if that keeps happening."""
        if self.job.interruptions + 1 >= MAX_INTERRUPTIONS:
            self.fail(f"{reason} The job was tried {MAX_INTERRUPTIONS} times.")
        else:
            self.release(interruptions=1)

    def release(self, interruptions: int = 0) -> None:
        """Hand the job back for another attempt."""
        with suppress(Abandoned), self._ending() as root:
            self._row().update(
                leased_until=None, sent=False, interruptions=F("interruptions") + interruptions, note="Starting again"
            )
            if not root.held_until:
                dispatch(root.pk, limit=1)

    def _row(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, attempt=self.number, leased_until__isnull=False)

    @contextmanager
    def _ending(self) -> Iterator[Job]:
        with transaction.atomic():
            root = lock(self.job.root_id)
            if root is None or not self._row().select_for_update().exists():
                raise Abandoned
            yield root


def claim(job_id: int) -> Attempt | None:
    """Take the job if it is ready. Of any number of callers, one gets it."""
    job = Job.objects.ready().filter(pk=job_id).first()
    if job is None:
        return None
    begin = {"status": Status.RUNNING, "started": Coalesce("started", Now())}
    with transaction.atomic():
        if job.parent_id:
            Job.objects.filter(pk=job.parent_id, status=Status.QUEUED).update(**begin)
        unclaimed = Job.objects.ready().filter(pk=job_id, attempt=job.attempt)
        if not unclaimed.update(attempt=job.attempt + 1, leased_until=lease_end(), sent=True, **begin):
            return None
    return Attempt(job, job.attempt + 1)


def take_back_stale(jobs: JobQuerySet) -> None:
    """Interrupt those of the jobs whose lease has run out."""
    stale = jobs.filter(status=Status.RUNNING, leased_until__lt=Now())
    for job in list(stale):
        with transaction.atomic():
            lock(job.root_id)
            # Its renewal may only have been waiting for the same lock.
            if stale.filter(pk=job.pk, attempt=job.attempt).exists():
                logger.warning("A job's lease ran out", extra={"job": job.pk, "kind": job.kind, "attempt": job.attempt})
                Attempt(job, job.attempt).interrupt("Its worker stopped answering.")


def discard_abandoned(job: Job, up_to: int) -> None:
    """Delete what the job's attempts have left behind, up to and including that number."""
    if job.settled >= up_to:
        return
    if discard := handler_of(job.kind).discard:
        for number in range(job.settled + 1, up_to + 1):
            discard(Attempt(job, number))
    Job.objects.filter(pk=job.pk, settled__lt=up_to).update(settled=up_to)
