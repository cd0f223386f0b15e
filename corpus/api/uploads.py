"""Previewing and importing sense-tagged files."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.formats.options import FORMAT_LABELS, ROLES, Options
from corpus.models import Corpus, Import, Role
from corpus.services.imports import start_import
from corpus.services.uploads import preview_uploads, receive
from wsdreview.accounts.access import user_of
from wsdreview.jobs.models import Upload
from wsdreview.jobs.serializers import JobProblemSerializer, JobSerializer, started
from wsdreview.limits import MultiPartParser
from wsdreview.rest import paged, read, texts_field


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=help_text)


def _counts(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), **options)


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(), min_length=1, help_text="Repeat it for each file or archive."
    )
    key = serializers.ListField(
        child=serializers.FileField(), default=list, help_text="Answer keys, if they are not recognised as such."
    )
    words = _text("Only these, as in `come.v,get.v`.")
    split = serializers.RegexField("^(train|dev|test)$", default="", allow_blank=True, help_text="train, dev or test.")
    format = _text(f"One of {', '.join(FORMAT_LABELS)}. By default it is recognised.")
    encoding = _text("Such as `windows-1252`. By default it is recognised.")
    language = _text("The language's code, if it is misjudged.")
    column = serializers.ListField(
        child=serializers.RegexField(f"^({'|'.join(ROLES)})="),
        default=list,
        help_text="A table's column by heading or number, as in `sentence=Frase` or `sense=3`. Repeat it for each.",
    )
    skip_invalid = serializers.BooleanField(default=False, help_text="Leave bad rows out, rather than refuse the file.")
    induce = serializers.BooleanField(default=False, help_text="Start a run once the import is done.")


def _options(given: dict[str, Any]) -> Options:
    return Options(
        words=[given["words"]],
        columns=dict(column.split("=", 1) for column in given["column"]),
        **{name: given[name] for name in ("split", "format", "encoding", "language", "skip_invalid")},
    )


class PreviewFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    format = serializers.CharField(help_text="A corpus format, `key`, `dictionary`, or empty if it is not used.")
    encoding = serializers.CharField()
    split = serializers.CharField()
    instances = serializers.IntegerField()
    headings = texts_field(help_text="Of a table.")
    mapping = serializers.DictField(child=serializers.CharField(), help_text="The heading taken for each column.")


class PreviewSentenceSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    left = serializers.CharField()
    target = serializers.CharField()
    right = serializers.CharField()
    word = serializers.CharField()
    senses = texts_field()
    translation = serializers.CharField()


class PreviewWordSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    instances = serializers.IntegerField()
    untagged = serializers.IntegerField()
    senses = _counts()


class UploadPreviewSerializer(serializers.Serializer[Any]):
    error = serializers.CharField(help_text="Why the import would be refused, or empty.")
    files = PreviewFileSerializer(many=True)
    language = serializers.CharField()
    has_model = serializers.BooleanField(help_text="Whether a spaCy model can supply what the files lack.")
    instances = serializers.IntegerField()
    splits = _counts()
    repeated = serializers.IntegerField(help_text="Instances that the corpus already has.")
    examples = PreviewSentenceSerializer(many=True)
    words = PreviewWordSerializer(many=True)
    problems = JobProblemSerializer(many=True)
    skippable = serializers.BooleanField(help_text="Whether `skip_invalid` gets past the problems.")
    notes = texts_field()


class ImportSerializer(serializers.ModelSerializer):
    instances = serializers.IntegerField(source="size")
    split = serializers.CharField()
    words = texts_field(help_text="The words that were asked for, if not all.")
    lacks = texts_field(help_text="Which of `tags` and `parse` its sentences lack.")

    class Meta:
        model = Import
        fields = ["id", "name", "split", "instances", "words", "lacks", "created"]


def _received(request: Request, corpus: Corpus) -> tuple[dict[str, Any], list[Upload], list[Upload]]:
    given = read(UploadSerializer, request)
    files, keys = given["file"], given["key"]
    uploads = receive(corpus=corpus, files=[*files, *keys], user=user_of(request))
    return given, uploads[: len(files)], uploads[len(files) :]


@extend_schema(tags=["corpora"])
class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List finished imports", responses=ImportSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return paged(request, get_corpus(request, name).imports.visible().order_by("-pk"), ImportSerializer)

    @extend_schema(summary="Import files, as a job", request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given, files, keys = _received(request, corpus)
        induce, user = given["induce"], user_of(request)
        job = start_import(corpus=corpus, files=files, keys=keys, options=_options(given), user=user, induce=induce)
        return started(request, job)


@extend_schema(tags=["corpora"])
class PreviewUpload(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="See what files would add", request=UploadSerializer, responses=UploadPreviewSerializer)
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        given, files, keys = _received(request, corpus)
        try:
            found = preview_uploads(corpus=corpus, files=files, keys=keys, options=_options(given))
        finally:
            for upload in (*files, *keys):
                upload.delete()
        return Response(UploadPreviewSerializer(found).data)


urlpatterns = [
    path("corpora/<str:name>/uploads/", Uploads.as_view(), name="uploads"),
    path("corpora/<str:name>/uploads/preview/", PreviewUpload.as_view(), name="upload-preview"),
]
