from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from wsdreview.jobs import broker
from wsdreview.jobs.models import Job
from wsdreview.jobs.serializers import JobSerializer
from wsdreview.jobs.services import submit


@api_view(["POST"])
def start(request, kind):
    return Response(JobSerializer(submit(kind=kind, title=kind)).data)


@api_view(["POST"])
def deliver_again(request, job_id):
    broker.send(Job.objects.family(job_id).values_list("pk", flat=True))
    return Response(status=204)


urlpatterns = [path("start/<str:kind>/", start), path("deliver-again/<int:job_id>/", deliver_again)]
