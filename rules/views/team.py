"""Agreement between annotators, and the disputes that wait for a manager."""

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from corpus.access import get_corpus
from rules.models import Status, Verdict
from rules.review.team import agreement_figures, contributions
from wsdreview.paging import page_of

DISPUTES_LISTED = 25


@require_GET
def team(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    figures = agreement_figures(corpus)
    context = {"corpus": corpus, "shared": figures.pop("rules"), "agreement": figures, "people": contributions(corpus)}
    if corpus.can_manage:
        verdicts = Prefetch("verdicts", Verdict.objects.select_related("user").order_by("updated"))
        disputes = corpus.rules.visible().filter(status=Status.DISPUTED).select_related("word", "sense")
        listed = disputes.prefetch_related(verdicts).order_by("word_id", "pk")
        context["page"] = page_of(request, listed, DISPUTES_LISTED)
    return render(request, "review/team.html", context)


urlpatterns = [path("c/<str:name>/team/", team, name="team")]
