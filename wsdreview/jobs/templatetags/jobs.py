from typing import Any

from django import template

from wsdreview.jobs.access import place_of
from wsdreview.jobs.liveness import live_workers
from wsdreview.jobs.models import Job

register = template.Library()


@register.inclusion_tag("jobs/progress.html", takes_context=True)
def job_progress(context: template.Context, job: Job, reload: bool = False) -> dict[str, Any]:
    """A job's live progress, then its outcome. Its end fires the event `job-ended`, or reloads the page."""
    place = place_of(job, context["user"])
    return {
        "job": job,
        "reload": reload,
        "may_control": place and place.may_control,
        "no_worker": job.is_active and not job.held_until and not live_workers().exists(),
    }
