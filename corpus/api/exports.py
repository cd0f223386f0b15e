"""Downloads of a whole corpus. The corpus page links here too."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from corpus.access import get_corpus
from corpus.features import SETTINGS
from corpus.models import Role, Split
from corpus.services.exports import EXPORT_FORMATS, Selection, export_corpus
from wsdreview.downloads import attachment
from wsdreview.rest import DownloadView, read

_MEDIA_TYPES = sorted({kind.content_type.partition(";")[0] for kind in EXPORT_FORMATS.values()})


class ExportQuery(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(EXPORT_FORMATS), default="jsonl")
    words = serializers.CharField(default="", allow_blank=True, help_text="Only these, as in `come.v,get.v`.")
    split = serializers.ChoiceField(Split.values, default="", allow_blank=True, help_text="Only this split.")
    setting = serializers.ChoiceField(
        list(SETTINGS), default="", allow_blank=True, help_text="For `arff` and `c45`: only this setting's features."
    )


@extend_schema(tags=["corpora"])
class CorpusExport(DownloadView):
    @extend_schema(
        summary="Download the corpus or its feature tables (managers)",
        parameters=[ExportQuery],
        responses={(200, media_type): OpenApiTypes.BINARY for media_type in _MEDIA_TYPES},
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        corpus = get_corpus(request, name, Role.MANAGER)
        given = read(ExportQuery, request)
        selection = Selection(corpus, [given["words"]], [given["split"]] if given["split"] else Split.values)
        export = export_corpus(selection=selection, format=given["format"], setting=given["setting"])
        return attachment(export.chunks, export.filename, export.content_type)


urlpatterns = [path("corpora/<str:name>/export/", CorpusExport.as_view(), name="corpus-export")]
