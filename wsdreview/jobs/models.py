from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = [Status.QUEUED, Status.RUNNING]


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(status__in=ACTIVE)

    def ready(self) -> Self:
        """The jobs that may be claimed now."""
        return self.active().filter(parts_left=0, leased_until=None)

    def whole(self) -> Self:
        """Jobs as users know them, without their parts."""
        return self.filter(parent=None)

    def family(self, job_id: int) -> Self:
        return self.filter(Q(pk=job_id) | Q(parent=job_id))

    def for_workers(self) -> Self:
        """Those that no command is running in its own process."""
        return self.filter(held_until=None, parent__held_until=None)


class Job(models.Model):
    """A piece of background work. The row is the truth about it: a message may be lost or come twice."""

    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=255)
    params = models.JSONField(default=dict)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    #: What the job belongs to, such as "corpus:7". It decides who may see and cancel the job.
    scope = models.CharField(max_length=50, blank=True, db_index=True)
    #: Of the jobs with one key, at most one is active.
    key = models.CharField(max_length=200, blank=True, db_index=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts", db_index=False)
    parts_left = models.PositiveIntegerField(default=0)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    note = models.CharField(max_length=255, blank=True)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    problems = models.JSONField(default=list)

    #: The number of the latest attempt. It only grows, so an earlier attempt can never pass for the current one.
    attempt = models.PositiveIntegerField(default=0)
    #: Attempts up to this number have left nothing to delete.
    settled = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveSmallIntegerField(default=0)
    sent = models.BooleanField(default=False)
    leased_until = models.DateTimeField(null=True)
    #: Set while a command runs the job and its parts itself.
    held_until = models.DateTimeField(null=True)

    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["status"], name="job_status"),
            models.Index(fields=["parent", "sent", "id"], name="job_next_part"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=Q(status__in=ACTIVE) & ~Q(key=""), name="one_active_job_a_key"
            ),
            models.CheckConstraint(
                condition=Q(leased_until=None) | Q(status=Status.RUNNING), name="only_running_jobs_are_leased"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def root_id(self) -> int:
        return self.parent_id or self.pk

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.status in (Status.FAILED, Status.CANCELLED)

    @property
    def seconds(self) -> float | None:
        """How long the job ran, once it is over."""
        return (self.finished - self.started).total_seconds() if self.started and self.finished else None


class Worker(models.Model):
    """A group of worker processes on one host, and when it last showed signs of life."""

    name = models.CharField(max_length=255, unique=True)
    processes = models.PositiveSmallIntegerField()
    seen = models.DateTimeField()


class Upload(models.Model):
    """A file kept in the database, so that a worker on any host can read it."""

    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    #: As for a job. The file is deleted with what it was sent to.
    scope = models.CharField(max_length=50, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
