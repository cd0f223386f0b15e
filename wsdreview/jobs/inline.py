"""Running jobs in the process that submitted them, so that a command needs no broker or worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings

from wsdreview.errors import InputError, Problem
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.loops import repeating
from wsdreview.jobs.models import Job, Status
from wsdreview.jobs.registry import Result
from wsdreview.jobs.runner import perform
from wsdreview.jobs.services import LEASES_A_HOLD, held_jobs, lease_end, stop


@contextmanager
def holding_jobs() -> Iterator[None]:
    """Keep the jobs submitted inside from workers. Any that are still to do at the end are done then."""
    held: list[int] = []
    token = held_jobs.set(held)

    def renew_holds() -> None:
        if held:
            Job.objects.active().filter(pk__in=list(held)).update(held_until=lease_end(LEASES_A_HOLD))

    try:
        with repeating(renew_holds, settings.JOB_LEASE_SECONDS):
            yield
            for job_id in held:  # It grows as jobs submit others.
                _perform_family(job_id, lambda: None)
    except BaseException:
        for job_id in held:
            stop(job_id=job_id, status=Status.CANCELLED)
        raise
    finally:
        held_jobs.reset(token)


def run_here(job: Job, on_progress: Callable[[], object] = lambda: None) -> Result:
    """Do the job and its parts, and return its result. If it fails, raise its reason as an `InputError`."""
    _perform_family(job.pk, on_progress)
    job.refresh_from_db()
    if job.is_active:
        raise InputError(f"A worker is already doing this, as job {job.pk}.")
    if job.status != Status.DONE:
        raise InputError(job.error or "The job was cancelled.", [Problem(**problem) for problem in job.problems])
    return job.result


def _perform_family(job_id: int, on_progress: Callable[[], object]) -> None:
    @contextmanager
    def watch(attempt: Attempt) -> Iterator[None]:
        attempt.on_progress = on_progress
        yield

    while ready := list(Job.objects.family(job_id).ready().order_by("pk").values_list("pk", flat=True)):
        for member in ready:
            perform(member, watch)
            on_progress()
