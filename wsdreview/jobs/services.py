"""Starting, stopping and restarting jobs.

A transaction that changes several rows of one job locks the whole job's row first, so that two never deadlock.
"""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Expression
from django.db.models.functions import Now

from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, Problem
from wsdreview.jobs.broker import dispatch
from wsdreview.jobs.models import Job, Status, Upload

MAX_PROBLEMS = 1000
#: Periodic work that failed is not submitted again for this long.
BACK_OFF = timedelta(minutes=5)
#: A command's hold outlasts a lease, because a compiled step can keep its renewing thread from running.
LEASES_A_HOLD = 15

#: While a command runs jobs itself, the ids of those that it has submitted.
held_jobs: ContextVar[list[int] | None] = ContextVar("held_jobs", default=None)


@dataclass(frozen=True)
class Part:
    """A share of a job that any worker can do alone."""

    kind: str
    title: str
    params: dict[str, Any] = field(default_factory=dict)


def lease_end(leases: int = 1) -> Expression:
    """By the database's clock, on which every host agrees."""
    return Now() + timedelta(seconds=leases * settings.JOB_LEASE_SECONDS)


def storable(text: str, length: int = 255) -> str:
    """The text cut to length, without the NULs and lone surrogates that databases refuse."""
    return text[:length].replace("\0", "\ufffd").encode(errors="replace").decode()


def lock(job_id: int) -> Job | None:
    return Job.objects.select_for_update().defer("params", "result").filter(pk=job_id).first()


def submit(
    *,
    kind: str,
    title: str,
    params: dict[str, Any] | None = None,
    user: User | None = None,
    scope: str = "",
    parts: Sequence[Part] = (),
    key: str = "",
) -> Job:
    """Queue a job, to start once the caller's transaction commits. With `parts`, its own handler runs after them all.

    If an active job has the same `key`, that job is returned instead.
    """
    if key and (twin := _twin(key, user)):
        return twin
    held = held_jobs.get()
    job = Job(kind=kind, title=storable(title), params=params or {}, user=user, scope=scope, key=key)
    job.parts_left = job.total = len(parts)
    try:
        with transaction.atomic():
            job.save()
            rows = (Job(parent=job, kind=p.kind, title=storable(p.title), params=p.params, user=user) for p in parts)
            Job.objects.bulk_create(rows, batch_size=500)
            if held is None:
                dispatch(job.pk)
            else:
                Job.objects.filter(pk=job.pk).update(held_until=lease_end(LEASES_A_HOLD))
                held.append(job.pk)
    except IntegrityError:
        if key and (twin := _twin(key, user)):
            return twin
        raise
    return job


def _twin(key: str, user: User | None) -> Job | None:
    same = Job.objects.filter(key=key)
    just_failed = same.filter(status=Status.FAILED, finished__gt=Now() - BACK_OFF)
    return same.active().first() or (None if user else just_failed.first())


@transaction.atomic
def stop(*, job_id: int, status: Status, error: str = "", problems: Iterable[Problem] = ()) -> bool:
    """End an active job and its unfinished parts. Their attempts find out at their next step."""
    job = lock(job_id)
    if job is None or not job.is_active:
        return False
    listed = [
        asdict(Problem(storable(problem.file), problem.line, storable(problem.reason, 2000)))
        for problem in islice(problems, MAX_PROBLEMS)
    ]
    Job.objects.family(job_id).active().update(status=status, leased_until=None, held_until=None, finished=Now())
    Job.objects.filter(pk=job_id).update(error=storable(error, 5000), problems=listed)
    return True


def cancel(*, job: Job) -> Job:
    stopped = stop(job_id=job.pk, status=Status.CANCELLED)
    job.refresh_from_db()
    if not stopped and job.status != Status.CANCELLED:
        raise ConflictError("This job has already ended, so it cannot be cancelled.")
    return job


@transaction.atomic
def retry(*, job: Job) -> Job:
    """Queue a failed or cancelled job again. Parts that were done stay done."""
    current = lock(job.pk)
    if current is None or not current.can_retry:
        raise ConflictError("Only a job that failed or was cancelled can be tried again.")
    if current.key and Job.objects.active().filter(key=current.key).exists():
        raise ConflictError("The same work is already under way in another job.")
    Job.objects.family(job.pk).exclude(status=Status.DONE).update(
        status=Status.QUEUED, sent=False, interruptions=0, note="", error="", problems=[], started=None, finished=None
    )
    dispatch(job.pk)
    job.refresh_from_db()
    return job


@transaction.atomic
def drop_scope(*, scope: str) -> None:
    """Delete the jobs and uploads of something that is being deleted. Jobs that are running stop."""
    locked = list(Job.objects.select_for_update().filter(scope=scope).values_list("pk", flat=True))
    Job.objects.filter(pk__in=locked).delete()
    Upload.objects.filter(scope=scope).delete()
