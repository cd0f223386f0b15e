"""Pages to publish a release and to read it."""

from collections import Counter
from functools import lru_cache
from operator import itemgetter
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from corpus.access import get_corpus
from corpus.models import Corpus, Role
from rules.engine.assembly import Score
from rules.models import Status
from rules.models.releases import Release
from rules.services import releases
from rules.services.rulesets import APPLIED
from wsdreview.accounts.access import user_of
from wsdreview.errors import InputError
from wsdreview.paging import page_of

RELEASES_A_PAGE = 25
WORDS_A_PAGE = 60
RULES_A_PAGE = 100
WORDS_TO_ORDER = 20


class PublishForm(forms.Form):
    status = forms.ChoiceField(choices=Release.Scope.choices, required=False)
    note = forms.CharField(max_length=releases.MAX_NOTE, required=False)


def _contents(corpus: Corpus) -> dict[str, Any]:
    """How many rules, of how many words, each kind of release would have now."""
    rules = corpus.rules.visible().filter(status__in=[*APPLIED["selected"], Status.DISPUTED])
    counts = list(rules.values_list("status", "word").annotate(rules=Count("*")).order_by())
    contents: dict[str, Any] = {"disputed": sum(size for status, _, size in counts if status == Status.DISPUTED)}
    for scope in Release.Scope.values:
        included = [(word, size) for status, word, size in counts if status in APPLIED[scope]]
        contents[scope] = {"rules": sum(size for _, size in included), "words": len({word for word, _ in included})}
    most_accepted = Counter({word: size for status, word, size in counts if status == Status.ACCEPTED})
    contents["to_order"] = corpus.words.filter(pk__in=dict(most_accepted.most_common(WORDS_TO_ORDER))).order_by("name")
    return contents


@require_GET
def index(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    page = page_of(request, corpus.releases.brief(), RELEASES_A_PAGE)
    return render(request, "releases/index.html", {"corpus": corpus, "page": page, "contents": _contents(corpus)})


@require_POST
def publish(request: HttpRequest, name: str) -> HttpResponse:
    corpus, form = get_corpus(request, name, Role.MANAGER), PublishForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Choose which rules to publish, with a note of at most {releases.MAX_NOTE} characters.")
    status, note = form.cleaned_data["status"] or "accepted", form.cleaned_data["note"]
    release = releases.publish(corpus=corpus, user=user_of(request), status=status, note=note)
    messages.success(request, f"{release} is published.")
    return redirect(release)


def _scored(row: dict[str, Any]) -> dict[str, Any]:
    score = Score(*(row[name] for name in Score._fields))
    return row | {"score": score, "baseline": row["baseline"] / score.instances if score.instances else None}


def _overall(summary: list[dict[str, Any]]) -> dict[str, Any]:
    """Held-out and training figures are never pooled."""
    split = "dev" if any(row["split"] == "dev" for row in summary) else "train"
    rows = [row for row in summary if row["split"] == split]
    totals = {name: sum(map(itemgetter(name), rows)) for name in (*Score._fields, "baseline")}
    return _scored({"split": split, **totals})


@lru_cache(4)
def _summary(release_id: int, digest: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """A row for each word, those with rules first, and their totals."""
    summary = Release.objects.values_list("summary", flat=True).get(pk=release_id, digest=digest)
    rows = sorted(summary, key=lambda row: not row["decisive"] + row["evidence"])
    return rows, {
        "with_rules": sum(bool(row["decisive"] + row["evidence"]) for row in rows),
        "overall": _overall(rows),
        "saw_dev": sum(row.get("saw_dev", False) for row in rows),
    }


@require_GET
def show(request: HttpRequest, name: str, number: int) -> HttpResponse:
    corpus = get_corpus(request, name)
    release = releases.get_release(corpus, number)
    rows, totals = _summary(release.pk, release.digest)
    page = page_of(request, rows, WORDS_A_PAGE)
    context = {
        "corpus": corpus,
        "release": release,
        "page": page,
        "words": [_scored(row) for row in page],
        "address": request.build_absolute_uri(reverse("api:release", args=[name, number])),
    }
    return render(request, "releases/release.html", context | totals)


@require_GET
def show_word(request: HttpRequest, name: str, number: int) -> HttpResponse:
    corpus = get_corpus(request, name)
    release = releases.get_release(corpus, number)
    word = releases.rule_set_of(release).words.get(request.GET.get("word", ""))
    if not word:
        raise InputError(f"{release} has no such word.")
    page = page_of(request, word.rules, RULES_A_PAGE)
    return render(request, "releases/word.html", {"corpus": corpus, "release": release, "word": word, "page": page})


urlpatterns = [
    path("c/<str:name>/releases/", index, name="releases"),
    path("c/<str:name>/releases/publish/", publish, name="publish"),
    path("c/<str:name>/releases/<int:number>/", show, name="release"),
    path("c/<str:name>/releases/<int:number>/rules/", show_word, name="release-word"),
]
