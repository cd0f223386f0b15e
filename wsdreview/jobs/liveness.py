"""Which workers are alive."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from wsdreview.jobs.models import Worker


def live_workers() -> QuerySet[Worker]:
    lately = Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    return Worker.objects.filter(seen__gt=lately, processes__gt=0).order_by("name")


def report_alive(name: str, processes: int) -> None:
    Worker.objects.update_or_create(name=name, defaults={"processes": processes, "seen": Now()})
