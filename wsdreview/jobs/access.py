"""Who may see a job, and who may cancel or retry it. The app that owns the job's scope decides."""

from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.module_loading import import_string

from wsdreview.accounts.models import User
from wsdreview.jobs.models import Job


@dataclass(frozen=True)
class Place:
    """What a job belongs to, as one user sees it."""

    name: str
    url: str
    may_control: bool


def place_of(job: Job, user: User) -> Place | None:
    """None if the user may not see the job. One without a scope is for its submitter and site admins."""
    kind, _, identifier = job.scope.partition(":")
    if kind and (place := import_string(settings.JOB_SCOPES[kind])(user, int(identifier))):
        return place
    return Place("", "", may_control=True) if user.is_superuser or (not kind and job.user_id == user.pk) else None


def get_job(user: User, job_id: int, *, to_control: bool = False) -> Job:
    job = get_object_or_404(Job.objects.whole(), pk=job_id)
    place = place_of(job, user)
    if place is None:
        raise Http404("No Job matches the given query.")
    if to_control and not place.may_control:
        raise PermissionDenied("Only a manager can cancel or retry a job.")
    return job
