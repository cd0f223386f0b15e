"""The Celery app. Its one task carries a job's id; the job's row says everything else."""

from celery import Celery
from django.conf import settings

QUEUE = "wsdreview"
TASK = "wsdreview.perform"

# Django's fix-up is left out: the worker sets Django up itself, and keeps its connection between jobs.
app = Celery("wsdreview", fixups=[])
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # A busy worker must not hold a second message that an idle one could take.
        task_acks_late=True,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        # A request does not wait for a broker that is down: the sweeper sends its job later.
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10},
    )
else:
    settings.JOB_SPOOL.mkdir(exist_ok=True)
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="wsdreview.jobs.spool:Transport",
        broker_transport_options={
            "data_folder_in": str(settings.JOB_SPOOL),
            "data_folder_out": str(settings.JOB_SPOOL),
            "control_folder": str(settings.JOB_SPOOL / "control"),
            "polling_interval": 0.03,
        },
    )
