"""Downloads of rules in every format, and what each format leaves out. The pages link here too."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from rules.exports import FORMATS
from rules.exports.json_document import schema
from rules.services.exports import STATUSES, Export, export_rules
from rules.services.releases import get_release
from wsdreview.downloads import attachment
from wsdreview.rest import DownloadView, paged, read


class RuleExportQuery(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(FORMATS), default="json")
    status = serializers.ChoiceField(list(STATUSES), default="all", help_text="`selected` includes accepted rules.")
    release = serializers.CharField(
        default="", allow_blank=True, help_text="A number or `latest`, instead of the current rules."
    )
    facts = serializers.BooleanField(default=True, help_text="For `prolog`: whether to add the training instances.")


class CaveatSerializer(serializers.Serializer[Any]):
    word = serializers.CharField()
    rule = serializers.IntegerField(allow_null=True, help_text="Null when it is about the whole word.")
    text = serializers.CharField(allow_null=True)
    left_out = serializers.BooleanField(help_text="False when the rule is in the file, with a difference.")
    reason = serializers.CharField()


def _export(request: Request, name: str) -> Export:
    corpus, given = get_corpus(request, name), read(RuleExportQuery, request)
    release = get_release(corpus, given["release"]) if given["release"] else None
    return export_rules(
        corpus=corpus, format=given["format"], status=given["status"], release=release, facts=given["facts"]
    )


@extend_schema(tags=["exports"])
class RuleExport(DownloadView):
    @extend_schema(
        summary="Download the current rules or a release",
        description="The header `Rules-Left-Out` counts the rules that the format cannot express.",
        parameters=[RuleExportQuery],
        responses={(200, kind.media_type): OpenApiTypes.BINARY for kind in FORMATS.values()}
        | {(200, "application/json"): OpenApiTypes.OBJECT},
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        export = _export(request, name)
        response = attachment(export.chunks, export.filename, f"{export.format.media_type}; charset=utf-8")
        response["Rules-Left-Out"] = export.left_out
        return response


@extend_schema(tags=["exports"])
class RuleExportCaveats(APIView):
    @extend_schema(
        summary="List what a format cannot express",
        parameters=[RuleExportQuery],
        responses=CaveatSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        return paged(request, [caveat.to_json() for caveat in _export(request, name).caveats], CaveatSerializer)


@extend_schema(tags=["exports"])
class RuleSetSchema(APIView):
    @extend_schema(summary="The JSON Schema of a rule set", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        return Response(schema())


urlpatterns = [
    path("corpora/<str:name>/rules/export/", RuleExport.as_view(), name="rule-export"),
    path("corpora/<str:name>/rules/export/caveats/", RuleExportCaveats.as_view(), name="rule-export-caveats"),
    path("schemas/rule-set/", RuleSetSchema.as_view(), name="rule-set-schema"),
]
