"""A result on a MuCoW suite."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from corpus.access import get_corpus
from corpus.models import Role
from evaluation.mt.mucow import describe_score
from rules.reports.tables import Heading, ReportTable

_FIGURES = [
    *(Heading(key, key.capitalize()) for key in ("positive", "negative", "unknown", "correct", "total")),
    *(Heading(key, key.capitalize(), "percent") for key in ("precision", "accuracy")),
]


def _table(result: dict[str, Any], group: str) -> ReportTable:
    figures = [heading for heading in _FIGURES if heading.key in result]

    def row(name: str, values: dict[str, Any]) -> list[Any]:
        return [name, *(values[heading.key] for heading in figures)]

    rows = [row(*item) for item in sorted(result[f"{group}s"].items())]
    return ReportTable(f"By {group}", [Heading(group, group.capitalize(), "text"), *figures], rows, row("All", result))


@require_GET
def suite(request: HttpRequest, name: str, suite_id: int) -> HttpResponseBase:
    corpus = get_corpus(request, name)
    scored = get_object_or_404(corpus.suite_scores, pk=suite_id)
    origins, words = _table(scored.result, "origin"), _table(scored.result, "word")
    if "format" in request.GET:
        return words.download(f"mucow-{scored.pk}", request.GET["format"])
    context = {"corpus": corpus, "scored": scored, "summary": describe_score(scored.result), "tables": [origins, words]}
    return render(request, "evaluation/suite.html", context)


@require_POST
def delete(request: HttpRequest, name: str, suite_id: int) -> HttpResponse:
    scored = get_object_or_404(get_corpus(request, name, Role.MANAGER).suite_scores, pk=suite_id)
    scored.delete()
    messages.success(request, f"Deleted the result of {scored.label}.")
    return redirect("evaluations", name)


urlpatterns = [
    path("c/<str:name>/evaluations/suites/<int:suite_id>/", suite, name="suite-score"),
    path("c/<str:name>/evaluations/suites/<int:suite_id>/delete/", delete, name="delete-suite-score"),
]
