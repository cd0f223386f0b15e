"""The reports of a corpus, as JSON, CSV or LaTeX."""

from typing import Any

from django.http.response import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from corpus.access import get_corpus
from rules.reports.base import Choices
from rules.reports.catalogue import REPORTS, download, get_report
from rules.reports.tables import FORMATS
from wsdreview.rest import Pagination, paged, texts_field


class ReportEntrySerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    parameters = texts_field(help_text="The query parameters that it reads.")
    url = serializers.URLField()


class HeadingSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    label: Any = serializers.CharField()
    kind = serializers.CharField(help_text="text, code, count, number, or percent for a share from 0 to 1.")


class ReportSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    note = serializers.CharField(allow_blank=True)
    columns = HeadingSerializer(many=True)
    totals = serializers.DictField(allow_null=True, help_text="A row for the whole report, where it has one.")
    next = serializers.URLField(allow_null=True)
    results = serializers.ListField(child=serializers.DictField(), help_text="Rows, by their columns' keys.")


def _choice(name: str, kind: type, **more: Any) -> OpenApiParameter:
    return OpenApiParameter(name, kind, description=str(Choices.base_fields[name].help_text), **more)


_PARAMETERS = [
    OpenApiParameter("key", str, "path", enum=list(REPORTS)),
    _choice("word", str),
    _choice("status", str, enum=["accepted", "selected"]),
    _choice("old", int),
    _choice("new", int),
    OpenApiParameter("format", str, enum=["json", *FORMATS], description="CSV and LaTeX hold every row, unpaged."),
    OpenApiParameter("page", int),
    OpenApiParameter(
        "page_size",
        int,
        description="Rows, or words where each has several. The default varies.",
    ),
]


@extend_schema(tags=["reports"])
class Reports(APIView):
    @extend_schema(summary="List the reports", operation_id="reports_list", responses=ReportEntrySerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        get_corpus(request, name)
        entries = [
            {
                "key": key,
                "title": report.title,
                "description": report.description,
                "parameters": report.choices,
                "url": reverse("api:report", args=[name, key], request=request),
            }
            for key, report in REPORTS.items()
        ]
        return paged(request, entries, ReportEntrySerializer)


@extend_schema(tags=["reports"])
class OneReport(APIView):
    @extend_schema(
        summary="Get a report",
        operation_id="reports_retrieve",
        parameters=_PARAMETERS,
        responses={200: ReportSerializer, **{(200, kind): OpenApiTypes.STR for kind, _ in FORMATS.values()}},
    )
    def get(self, request: Request, name: str, key: str) -> HttpResponseBase:
        report = get_report(get_corpus(request, name), key, request.query_params)
        if (format := request.query_params.get("format", "json")) != "json":
            return download(report, format)
        # One item can be a whole word's work, so a report says how many make a page.
        pages = Pagination(report.page_size)
        table = report.table(report.rows(pages.paginate_queryset(report.items(), request)))
        return Response(
            {
                "title": table.title,
                "note": table.note,
                "columns": [heading._asdict() for heading in table.headings],
                "totals": table.totals and table.record(table.totals),
                "next": pages.next,
                "results": list(map(table.record, table.rows)),
            }
        )


urlpatterns = [
    path("corpora/<str:name>/reports/", Reports.as_view(), name="reports"),
    path("corpora/<str:name>/reports/<slug:key>/", OneReport.as_view(), name="report"),
]
