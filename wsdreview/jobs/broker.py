"""Telling workers that a job is ready. Celery is imported on first use, since most commands never need it."""

import logging
from collections.abc import Iterable

from django.db import transaction

from wsdreview.jobs.models import Job
lazy from wsdreview.celery import QUEUE, TASK, app

logger = logging.getLogger(__name__)

#: How many parts of one job wait in the broker at once. Each that ends sends the next, so that a run over
#: thousands of words starts at once and lets other jobs in between its parts.
WINDOW = 8


def send(job_ids: Iterable[int]) -> None:
    try:
        for job_id in job_ids:
            app.send_task(TASK, [job_id])
    except Exception as error:  # Each transport has errors of its own, and none of them loses the job.
        logger.warning("The broker took no message; the sweeper will send it again", extra={"error": str(error)})


def dispatch(root_id: int, limit: int = WINDOW) -> None:
    """After this transaction, send the job if it is ready, or else the next of its parts."""
    unsent = Job.objects.ready().filter(sent=False)
    parts = unsent.filter(parent=root_id).order_by("pk").values_list("pk", flat=True)
    if job_ids := list(parts[:limit]) or list(unsent.filter(pk=root_id).values_list("pk", flat=True)):
        Job.objects.filter(pk__in=job_ids).update(sent=True)
        transaction.on_commit(lambda: send(job_ids))


def backlog() -> int:
    """The number of messages that wait in the broker. Raises if the broker cannot be reached."""
    with app.connection_for_write() as connection:
        return connection.default_channel.queue_declare(QUEUE).message_count
