from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from wsdreview.accounts.access import user_of
from wsdreview.jobs import services
from wsdreview.jobs.access import get_job
from wsdreview.jobs.models import Job
from wsdreview.jobs.serializers import JobSerializer


def _answer(request: Request, job: Job) -> Response:
    return Response(JobSerializer(job, context={"request": request}).data)


@extend_schema(summary="Follow a job", responses=JobSerializer)
@api_view(["GET"])
def job(request: Request, job_id: int) -> Response:
    return _answer(request, get_job(user_of(request), job_id))


@extend_schema(summary="Cancel a job", request=None, responses=JobSerializer)
@api_view(["POST"])
def cancel(request: Request, job_id: int) -> Response:
    return _answer(request, services.cancel(job=get_job(user_of(request), job_id, to_control=True)))


@extend_schema(summary="Try a failed or cancelled job again", request=None, responses=JobSerializer)
@api_view(["POST"])
def retry(request: Request, job_id: int) -> Response:
    return _answer(request, services.retry(job=get_job(user_of(request), job_id, to_control=True)))


urlpatterns = [
    path("jobs/<int:job_id>/", job, name="job"),
    path("jobs/<int:job_id>/cancel/", cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", retry, name="job-retry"),
]
