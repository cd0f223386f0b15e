from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh, reselect, reswap, retarget, trigger_client_event

from wsdreview.accounts.access import require_admin, user_of
from wsdreview.jobs import services
from wsdreview.jobs.access import get_job, place_of
from wsdreview.jobs.liveness import live_workers
from wsdreview.jobs.models import Job, Status
from wsdreview.paging import page_of


@require_GET
def job_list(request: HttpRequest) -> HttpResponse:
    require_admin(request)
    jobs = Job.objects.whole().select_related("user").defer("params", "result", "problems").order_by("-pk")
    status = request.GET.get("status") if request.GET.get("status") in Status.values else ""
    page = page_of(request, jobs.filter(status=status) if status else jobs, 50)
    context = {"page": page, "status": status, "statuses": Status.choices, "workers": live_workers()}
    return render(request, "jobs/list.html", {**context, "live": any(job.is_active for job in page)})


@require_GET
def job_page(request: HttpRequest, job_id: int) -> HttpResponse:
    user = user_of(request)
    job = get_job(user, job_id)
    return render(request, "jobs/job.html", {"job": job, "place": place_of(job, user)})


@require_GET
def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_job(user_of(request), job_id)
    if not job.is_active and "reload" in request.GET:
        return HttpResponseClientRefresh()
    response = render(request, "jobs/poll.html", {"job": job})
    if not job.is_active:
        whole = f"#job-{job.pk}"
        reswap(reselect(retarget(response, whole), whole), "outerHTML")
        trigger_client_event(response, "job-ended", {"id": job.pk, "status": job.status})
    return response


def _show_again(request: HttpRequest, job: Job) -> HttpResponse:
    return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect(job)


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    return _show_again(request, services.cancel(job=get_job(user_of(request), job_id, to_control=True)))


@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    return _show_again(request, services.retry(job=get_job(user_of(request), job_id, to_control=True)))


urlpatterns = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/<int:job_id>/", job_page, name="job"),
    path("jobs/<int:job_id>/progress/", progress, name="job-progress"),
    path("jobs/<int:job_id>/cancel/", cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", retry, name="job-retry"),
]
