"""Running jobs in the process that submitted them, so that a command needs no broker or worker."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings

from wsdreview.errors import InputError, Problem
from wsdreview.jobs.attempts import Attempt, take_back_stale
from wsdreview.jobs.loops import repeating
from wsdreview.jobs.models import Job, Status
from wsdreview.jobs.registry import Result
from wsdreview.jobs.runner import perform
from wsdreview.jobs.services import LEASES_A_HOLD, held_jobs, lease_end, stop

SECONDS_BETWEEN_LOOKS = 0.2


@contextmanager
def holding_jobs() -> Iterator[None]:
    """Keep the jobs submitted inside from workers. Any that are still to do at the end are done then."""
    held: list[int] = []
    token = held_jobs.set(held)
    try:
        yield
        for job_id in held:  # It grows as jobs submit others.
            _see_through(job_id, lambda: None)
    except BaseException:
        for job_id in held:
            stop(job_id=job_id, status=Status.CANCELLED)
        raise
    finally:
        held_jobs.reset(token)


def run_here(job: Job, on_progress: Callable[[], object] = lambda: None) -> Result:
    """Do the job and its parts, and return its result. If it fails, raise its reason as an `InputError`."""
    _see_through(job.pk, on_progress)
    if not Job.objects.filter(pk=job.pk).exists():
        raise InputError("The job was deleted, along with what it belonged to.")
    job.refresh_from_db()
    if job.status != Status.DONE:
        raise InputError(job.error or "The job was cancelled.", [Problem(**problem) for problem in job.problems])
    return job.result


def _see_through(job_id: int, on_progress: Callable[[], object]) -> None:
    """The job may have been under way already. Then share its parts with whoever is at it, or take over."""
    family, current = Job.objects.family(job_id), list[Attempt]()

    @contextmanager
    def watch(attempt: Attempt) -> Iterator[None]:
        attempt.on_progress = on_progress
        current[:] = [attempt]
        try:
            yield
        finally:
            current.clear()

    def renew() -> None:
        held = Job.objects.filter(pk__in=[job_id, *others], held_until__isnull=False)
        held.update(held_until=lease_end(LEASES_A_HOLD))
        for attempt in list(current):
            attempt.renew()

    others = held_jobs.get() or []
    with repeating(renew, settings.JOB_LEASE_SECONDS / 4):
        while family.active().exists():
            ready = list(family.ready().order_by("pk").values_list("pk", flat=True))
            for member in ready:
                perform(member, watch)
                on_progress()
            if not ready:
                time.sleep(SECONDS_BETWEEN_LOOKS)
                take_back_stale(family)
