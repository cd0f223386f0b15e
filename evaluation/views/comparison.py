from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_GET

from corpus.access import get_corpus
from evaluation.inputs import ComparisonQuery, TableQuery
from evaluation.models import SenseHierarchy
from evaluation.reports import downloads
from evaluation.reports.comparison import compare
from evaluation.scoring.scorer import GRAINS
from wsdreview.paging import page_of

_WORDS = 100


@require_GET
def comparison(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    if "id" not in request.GET:
        messages.info(request, "Tick the systems to compare.")
        return redirect("evaluations", name)
    query = ComparisonQuery.read(request.GET)
    compared = compare(corpus, query["id"], query["grain"])
    page = page_of(request, list(compared.words), _WORDS)
    context = {
        "corpus": corpus,
        "compared": compared,
        "grains": GRAINS if SenseHierarchy.objects.filter(corpus=corpus).exists() else (),
        "page": page,
        "systems": compared.systems(),
        "words": compared.by_word(list(page)),
        "pairs": compared.pairs(link_sentences=corpus.can_manage),
    }
    return render(request, "evaluation/comparison.html", context)


@require_GET
def table(request: HttpRequest, name: str, table: str) -> HttpResponseBase:
    return downloads.table(get_corpus(request, name), table, TableQuery.read(request.GET))


urlpatterns = [
    path("c/<str:name>/comparison/", comparison, name="comparison"),
    path("c/<str:name>/comparison/<slug:table>/", table, name="comparison-table"),
]
