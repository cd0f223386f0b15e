"""Repairs what crashes and lost messages leave behind. Any number of sweepers may run at once."""

import time
from datetime import timedelta
from functools import partial

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now

from wsdreview.jobs import broker, registry
from wsdreview.jobs.attempts import discard_abandoned, take_back_stale
from wsdreview.jobs.loops import survive
from wsdreview.jobs.models import Job, Status, Worker
from wsdreview.jobs.services import stop
from wsdreview.jobs.uploads import KEPT_FOR, delete_old_uploads

TICK_SECONDS = 1
MESSAGES_A_SWEEP = 100


def take_back_stale_jobs() -> None:
    take_back_stale(Job.objects.for_workers())
    for job in Job.objects.active().filter(held_until__lt=Now()):
        stop(job_id=job.pk, status=Status.FAILED, error="The command that was running this job stopped.")


def resend_lost_messages() -> None:
    """A job that is ready while the broker is empty has lost its message, or is just being claimed."""
    ready = Job.objects.for_workers().ready()
    if not ready.exists() or broker.backlog():
        return
    jobs = list(ready.whole().order_by("pk").values_list("pk", flat=True)[:MESSAGES_A_SWEEP])
    for parent in Job.objects.active().filter(parts_left__gt=0).values_list("pk", flat=True)[:MESSAGES_A_SWEEP]:
        jobs += ready.filter(parent=parent).order_by("pk").values_list("pk", flat=True)[: broker.WINDOW]
    with transaction.atomic():
        free = Job.objects.select_for_update(skip_locked=True).filter(pk__in=jobs).values_list("pk", flat=True)
        Job.objects.filter(pk__in=list(free)).update(sent=True)
        transaction.on_commit(partial(broker.send, jobs))


def discard_abandoned_batches() -> None:
    """A job that goes on clears its own earlier attempts. These will not go on."""
    for job in Job.objects.filter(status__in=[Status.FAILED, Status.CANCELLED], settled__lt=F("attempt")):
        discard_abandoned(job, job.attempt)


def delete_old_records() -> None:
    delete_old_uploads()
    Worker.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()
    Job.objects.whole().filter(user=None, finished__lt=Now() - KEPT_FOR).exclude(key="").delete()


def copy_back_log() -> None:
    """Otherwise a writer does all of SQLite's checkpoint when the log is full, while the others wait for their turn."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


class Sweeper:
    def __init__(self) -> None:
        registry.load()
        self.intervals: dict[registry.Chore, float] = {
            take_back_stale_jobs: 0,
            resend_lost_messages: 0,
            copy_back_log: 0,
            discard_abandoned_batches: 5,
            delete_old_records: 3600,
            **registry.PERIODIC,
        }
        self.due = dict.fromkeys(self.intervals, 0.0)

    def tick(self) -> None:
        """Do each chore that is due. One that fails does not keep the others from their turn."""
        for chore, interval in self.intervals.items():
            if time.monotonic() >= self.due[chore]:
                self.due[chore] = time.monotonic() + interval
                if not survive(chore):
                    self.due[chore] = time.monotonic() + 5
