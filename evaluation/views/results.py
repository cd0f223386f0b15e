"""One evaluation, from its figures down to its sentences."""

from collections import Counter

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods

from corpus.models import Role, Sense
from evaluation.access import get_evaluation, get_finished
from evaluation.inputs import NewGloss, SentenceQuery, WordQuery
from evaluation.reports import downloads, errors
from evaluation.scoring.scorer import Score
from evaluation.services.glosses import add_glosses
from evaluation.services.results import all_sheets
from rules.reports.charts import Bar, BarChart
from wsdreview.accounts.access import user_of
from wsdreview.paging import page_of

_WORDS, _SENTENCES, _UNMAPPED = 200, 50, 25
#: A confusion matrix shows this many of the commonest senses on each side.
_SENSES = 40


@require_GET
def evaluation(request: HttpRequest, name: str, evaluation_id: int) -> HttpResponse:
    found = get_evaluation(request, name, evaluation_id)
    marked = all_sheets(found) if found.done else []
    page = page_of(request, [sheet for sheet in marked if sheet.key], _WORDS)
    url, bars = reverse("confusions", args=[name, found.pk]), []
    for sheet in page:
        correct, attempted, total = sheet.result.correct, sheet.result.attempted, sheet.result.total
        shares = [correct / total, (attempted - correct) / total, 1 - attempted / total]
        bars.append(Bar(sheet.word.name, shares, f"{shares[0]:.1%} of {total:,}", f"{url}?word={sheet.word.pk}"))
    series = ["Right", "Wrong", "Unmapped" if found.language else "Not attempted"]
    context = {
        "corpus": found.corpus,
        "evaluation": found,
        "score": Score.sum(sheet.result.score for sheet in marked),
        "unanswered": sum(not answer for sheet in marked for answer in sheet.answers.values()),
        "page": page,
        "chart": BarChart("By word", bars, series, maximum=1),
    }
    return render(request, "evaluation/evaluation.html", context)


@require_GET
def confusions(request: HttpRequest, name: str, evaluation_id: int) -> HttpResponse:
    found = get_finished(request, name, evaluation_id)
    sheet = errors.word_sheet(found, WordQuery.read(request.GET)["word"])
    cells = {(right, answer): count for right, answer, count in errors.confusions_of(sheet)}
    rights, answered = Counter[str](), Counter[str]()
    for (right, answer), count in cells.items():
        rights.update({right: count})
        answered.update({answer: count})
    rows = [sense for sense, _ in rights.most_common(_SENSES)]
    others = sorted(answered.keys() - rights.keys(), key=lambda sense: (not sense, -answered[sense], sense))
    columns = [sense for sense in rows if sense in answered] + others[:_SENSES]
    context = {
        "corpus": found.corpus,
        "evaluation": found,
        "sheet": sheet,
        "columns": columns,
        "rows": [
            (right, rights[right], [(answer, cells.get((right, answer))) for answer in columns]) for right in rows
        ],
        "cut": len(rights) > _SENSES or len(others) > _SENSES,
        "glosses": [(each.label, each.gloss) for each in sheet.word.senses.all() if each.gloss and each.label in rows],
    }
    return render(request, "evaluation/confusions.html", context)


@require_GET
def sentences(request: HttpRequest, name: str, evaluation_id: int) -> HttpResponse:
    found = get_finished(request, name, evaluation_id, Role.MANAGER)
    selection = errors.Selection(**SentenceQuery.read(request.GET))
    page = page_of(request, errors.cases(found, selection), _SENTENCES)
    prefetch_related_objects([case.word for case in page], "senses")
    context = {
        "corpus": found.corpus,
        "evaluation": found,
        "selection": selection,
        "word": found.corpus.words.filter(pk=selection.word or 0).first(),
        "rival": found.corpus.evaluations.filter(pk=selection.beaten_by or 0).first(),
        "shown": errors.SHOWN,
        "page": page,
        "cases": errors.with_sentences(list(page)),
    }
    return render(request, "evaluation/sentences.html", context)


@require_http_methods(["GET", "POST"])
def unmapped(request: HttpRequest, name: str, evaluation_id: int) -> HttpResponse:
    found = get_finished(request, name, evaluation_id, Role.MANAGER)
    if request.method == "POST":
        given = NewGloss.read(request.POST)
        sense = get_object_or_404(Sense, pk=given["sense"], word__corpus=found.corpus)
        add_glosses(sense=sense, glosses=[given["gloss"]], actor=user_of(request))
        messages.success(request, f"“{given['gloss']}” is now a gloss of {sense.word} “{sense}”.")
        return redirect(request.get_full_path())
    marked = all_sheets(found)
    context = {
        "corpus": found.corpus,
        "evaluation": found,
        "score": Score.sum(sheet.result.score for sheet in marked),
        "page": page_of(request, errors.unmapped(marked), _UNMAPPED),
    }
    return render(request, "evaluation/unmapped.html", context)


@require_GET
def answers(request: HttpRequest, name: str, evaluation_id: int) -> StreamingHttpResponse:
    return downloads.answers(get_finished(request, name, evaluation_id, Role.MANAGER))


_EVALUATION = "c/<str:name>/evaluations/<int:evaluation_id>"
urlpatterns = [
    path(f"{_EVALUATION}/", evaluation, name="evaluation"),
    path(f"{_EVALUATION}/confusions/", confusions, name="confusions"),
    path(f"{_EVALUATION}/sentences/", sentences, name="evaluation-sentences"),
    path(f"{_EVALUATION}/unmapped/", unmapped, name="unmapped"),
    path(f"{_EVALUATION}/answers/", answers, name="evaluation-answers"),
]
