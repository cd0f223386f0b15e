"""Doing one job, in a worker or in a command."""

import errno
import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from django.db import InterfaceError, OperationalError, connection

from wsdreview.errors import InputError
from wsdreview.jobs.attempts import Abandoned, Attempt, claim, discard_abandoned
from wsdreview.jobs.models import Job
from wsdreview.jobs.registry import handler_of

logger = logging.getLogger(__name__)

Watch = Callable[[Attempt], AbstractContextManager[object]]
DISK_FULL = "The disk is full. Free some space and try again."


def perform(job_id: int, watch: Watch = nullcontext) -> None:
    """Claim the job and do it. `watch` surrounds the work, for whoever keeps its lease alive."""
    attempt = claim(job_id)
    if attempt is None:
        return
    job, start = attempt.job, time.monotonic()
    fields = {"job": job.pk, "kind": job.kind, "attempt": attempt.number}
    try:
        with watch(attempt):
            discard_abandoned(job, attempt.number - 1)
            work = handler_of(job.kind).work
            attempt.complete(work(attempt) if work else None)
    except Abandoned:
        logger.info("Job abandoned", extra=fields)
    except InputError as error:
        logger.info("Job refused its input", extra=fields)
        attempt.fail(error.message, error.problems)
    except Exception as error:
        logger.exception("Job failed", extra=fields)
        _record_fault(attempt, error)
    else:
        logger.info("Job done", extra={**fields, "seconds": round(time.monotonic() - start, 3)})
        return
    # A commit can succeed although its answer was lost, so the row decides whether this attempt came to nothing.
    if unsettled := Job.objects.filter(pk=job_id, settled__lt=attempt.number).first():
        discard_abandoned(unsettled, attempt.number)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__
    return getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL" or getattr(cause, "pgcode", "") == "53100"


def _record_fault(attempt: Attempt, error: Exception) -> None:
    """If the database is still down this raises too, and the sweeper takes over once the lease has run out."""
    if not connection.in_atomic_block:
        connection.close()
    if is_disk_full(error):
        attempt.fail(DISK_FULL)
    elif isinstance(error, OperationalError | InterfaceError):
        attempt.interrupt(f"The database failed: {str(error).strip()}.")
    elif isinstance(error, MemoryError):
        attempt.fail("The job ran out of memory.")
    else:
        attempt.fail(f"An unexpected error stopped the job ({type(error).__name__}). The log has the details.")
