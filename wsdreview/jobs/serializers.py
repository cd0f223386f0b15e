from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from wsdreview.jobs.models import Job


class JobProblemSerializer(serializers.Serializer):
    file = serializers.CharField(allow_blank=True)
    line = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField()


class JobSerializer(serializers.ModelSerializer):
    """Background work. Fetch `url` until `status` is done, failed or cancelled."""

    url = serializers.SerializerMethodField()
    result = serializers.DictField(read_only=True, help_text="What the job made, once it is done.")
    problems = JobProblemSerializer(many=True, read_only=True)

    class Meta:
        model = Job
        fields = [
            *["id", "url", "kind", "title", "status", "done", "total", "note"],
            *["result", "error", "problems", "created", "started", "finished"],
        ]
        read_only_fields = fields

    def get_url(self, job: Job) -> str:
        return reverse("api:job", args=[job.pk], request=self.context.get("request"))


def started(request: Request, job: Job) -> Response:
    """The answer to a request whose work goes on as a job."""
    data = JobSerializer(job, context={"request": request}).data
    return Response(data, status=202, headers={"Location": data["url"]})
