"""The reports of a corpus, as pages and downloads."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils.http import urlencode
from django.views.decorators.http import require_GET

from corpus.access import get_corpus
from rules.reports.base import Choices
from rules.reports.catalogue import GROUPS, download, get_report
from wsdreview.paging import page_of


@require_GET
def show(request: HttpRequest, name: str, key: str = "funnel") -> HttpResponseBase:
    corpus = get_corpus(request, name)
    report = get_report(corpus, key, request.GET)
    if "format" in request.GET:
        return download(report, request.GET["format"])
    page = page_of(request, report.items(), report.page_size)
    items, form = list(page), Choices(initial=report.chosen)
    kept = {name: request.GET[name] for name in ("word", "status") if request.GET.get(name)}
    context = {
        "corpus": corpus,
        "report": report,
        "menu": {group: [(other.key, other.title) for other in reports] for group, reports in GROUPS.items()},
        "kept": f"?{urlencode(kept)}" if kept else "",
        "fields": [form[name] for name in report.choices],
        "page": page,
    }
    if items:
        rows = report.rows(items)
        context |= {"table": report.table(rows), "chart": report.chart(items, rows)}
    return render(request, "reports/report.html", context)


urlpatterns = [
    path("c/<str:name>/reports/", show, name="reports"),
    path("c/<str:name>/reports/<slug:key>/", show, name="report"),
]
