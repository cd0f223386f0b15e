"""Publishing, fetching and applying releases."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.models import Role
from rules.models.releases import Release
from rules.services.releases import MAX_CHARACTERS, MAX_NOTE, MAX_TEXTS, apply_release, get_release, publish
from wsdreview.accounts.access import user_of
from wsdreview.rest import paged, read, texts_field

_NUMBER = OpenApiParameter(
    "number", {"type": "string", "pattern": "^([0-9]{1,9}|latest)$"}, "path", description="A number, or `latest`."
)


class PublishSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Release.Scope.choices, default="accepted")
    note = serializers.CharField(max_length=MAX_NOTE, default="", allow_blank=True)


class ReleaseSerializer(PublishSerializer):
    release = serializers.IntegerField(source="number")
    created = serializers.DateTimeField()
    publisher = serializers.CharField(allow_null=True, help_text="Null for a release made on the command line.")
    rules = serializers.IntegerField(source="rule_count")
    words = serializers.IntegerField(source="word_count")
    digest = serializers.CharField(help_text="The SHA-256 of the release's document, and its ETag.")


class DocumentSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    format_version = serializers.IntegerField()
    corpus = serializers.CharField()
    release = serializers.IntegerField()
    language = serializers.CharField()
    tagset = serializers.CharField(allow_blank=True)
    wordnet = serializers.CharField(allow_null=True, help_text="The version of WordNet that the rules need, if any.")
    words = serializers.ListField(child=serializers.DictField(), help_text="With their senses and priors.")
    rules = serializers.ListField(child=serializers.DictField(), help_text="With their weights, in order.")


class TextsSerializer(serializers.Serializer[Any]):
    texts = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        max_length=MAX_TEXTS,
        required=False,
        help_text=f"Sentences or paragraphs, of at most {MAX_CHARACTERS:,} characters in all.",
    )
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, required=False, help_text="Instead of `texts`: one on each line."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give either texts, a list, or text, a string.")
        return attrs


class UsedRuleSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    text = serializers.CharField()
    sense = serializers.CharField()
    weight = serializers.FloatField(allow_null=True, help_text="Null for a decisive rule.")
    conditions = serializers.ListField(child=serializers.DictField())


class SenseAnswerSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(help_text="Which text, counting from 1.")
    start = serializers.IntegerField(help_text="In characters of the text, composed (NFC) and without <head> marks.")
    end = serializers.IntegerField()
    form = serializers.CharField()
    word = serializers.CharField()
    sense = serializers.CharField()
    rules = UsedRuleSerializer(many=True, help_text="The decisive rule, or the evidence with the winner's first.")
    fallback = serializers.BooleanField(help_text="No rule matched, so this is the most frequent sense.")


class DisambiguatedSerializer(serializers.Serializer[Any]):
    release = serializers.IntegerField()
    results = SenseAnswerSerializer(many=True)
    notices = texts_field()


@extend_schema(tags=["releases"])
class Releases(APIView):
    @extend_schema(operation_id="releases_list", summary="List releases", responses=ReleaseSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return paged(request, get_corpus(request, name).releases.brief(), ReleaseSerializer)

    @extend_schema(summary="Publish a release", request=PublishSerializer, responses={201: ReleaseSerializer})
    def post(self, request: Request, name: str) -> Response:
        corpus = get_corpus(request, name, Role.MANAGER)
        release = publish(corpus=corpus, user=user_of(request), **read(PublishSerializer, request))
        address = request.build_absolute_uri(f"{release.number}/")
        return Response(ReleaseSerializer(release).data, status=201, headers={"Location": address})


@extend_schema(tags=["releases"])
class OneRelease(APIView):
    @extend_schema(
        summary="Fetch a release's rule set",
        parameters=[_NUMBER, OpenApiParameter("If-None-Match", str, "header", description="The ETag that you hold.")],
        responses={200: DocumentSerializer, 304: OpenApiResponse(description="You hold this release already.")},
    )
    def get(self, request: Request, name: str, number: str) -> HttpResponse:
        release = get_release(get_corpus(request, name), number)
        etag = f'"{release.digest}"'
        response = get_conditional_response(request._request, etag=etag)
        response = response or HttpResponse(release.document, content_type="application/json")
        response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
        return response


@extend_schema(tags=["releases"])
class Disambiguate(APIView):
    @extend_schema(
        summary="Disambiguate raw text",
        parameters=[_NUMBER],
        request=TextsSerializer,
        responses=DisambiguatedSerializer,
    )
    def post(self, request: Request, name: str, number: str) -> Response:
        release, given = get_release(get_corpus(request, name), number), read(TextsSerializer, request)
        answers, notices = apply_release(release, given["text"] if "text" in given else given["texts"])
        return Response({"release": release.number, "results": [one.to_json() for one in answers], "notices": notices})


urlpatterns = [
    path("corpora/<str:name>/releases/", Releases.as_view(), name="releases"),
    path("corpora/<str:name>/releases/<str:number>/", OneRelease.as_view(), name="release"),
    path("corpora/<str:name>/releases/<str:number>/disambiguate/", Disambiguate.as_view(), name="disambiguate"),
]
