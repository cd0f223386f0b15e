"""The page on which people confirm or correct automatic tags, one at a time."""

import json
from typing import Any

from django import forms
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from corpus import checking, concordance
from corpus.access import get_corpus
from corpus.columns import current_senses
from corpus.forms import TagForm
from corpus.models import Change, Corpus, Instance, Role, Split
from corpus.services.changes import undo_change
from corpus.services.tags import labels_of, retag
from wsdreview.accounts.access import user_of
from wsdreview.errors import ConflictError, InputError


class PlaceForm(forms.Form):
    word = forms.CharField(required=False)
    at = forms.IntegerField(required=False, min_value=0)


def _place(data: QueryDict) -> tuple[str, int]:
    """The word that the queue is narrowed to, and how many tags the user has skipped."""
    form = PlaceForm(data)
    form.is_valid()
    return form.cleaned_data.get("word", ""), form.cleaned_data.get("at") or 0


@require_GET
def page(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.ANNOTATOR)
    return render(request, "corpus/check.html", _card(request, corpus, *_place(request.GET)))


@require_GET
def card(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name, Role.ANNOTATOR)
    return render(request, "corpus/check_card.html", _card(request, corpus, *_place(request.GET)))


@require_POST
def decide(request: HttpRequest, name: str, instance_id: int) -> HttpResponse:
    corpus = get_corpus(request, name, Role.ANNOTATOR)
    instances = Instance.objects.visible().filter(source__corpus=corpus).exclude(split=Split.TEST)
    instance, form = instances.filter(pk=instance_id).first(), TagForm(request.POST)
    if instance is None:
        raise Http404(f"This sentence is no longer in {name}, because its import has been removed. Reload the page.")
    if not form.is_valid():
        raise InputError("The form was damaged on its way. Load the page again.")
    if "senses" not in request.POST and not form.labels():
        raise InputError("Type the lemma of the translation first.")
    outcome = {}
    try:
        retag(instance=instance, senses=form.labels(), seen=form.cleaned_data["seen"], actor=user_of(request))
    except ConflictError as error:
        outcome = {"conflict": f"Your choice was not saved. {error.message}"}
    return render(request, "corpus/check_card.html", _card(request, corpus, *_place(request.POST)) | outcome)


@require_POST
def undo(request: HttpRequest, name: str, change_id: int) -> HttpResponse:
    corpus = get_corpus(request, name, Role.ANNOTATOR)
    changes = Change.objects.filter(word__corpus=corpus, instance__split__in=[Split.TRAIN, Split.DEV])
    restored = undo_change(
        change=get_object_or_404(changes, pk=change_id), actor=user_of(request), corpus=corpus
    ).instance
    word, at = _place(request.POST)
    if restored and restored.confidence is not None:
        word = word and restored.word.name
        at = checking.place_of(restored, checking.unchecked(corpus, word))
    return render(request, "corpus/check_card.html", _card(request, corpus, word, at))


def _card(request: HttpRequest, corpus: Corpus, word: str, at: int) -> dict[str, Any]:
    queue = checking.unchecked(corpus, word)
    counts = dict(checking.unchecked(corpus).values_list("word__name").annotate(Count("pk")).order_by())
    left = counts.setdefault(word, 0) if word else sum(counts.values())
    at = at if at < left else 0
    context = {"corpus": corpus, "word": word, "at": at, "left": left, "words": sorted(counts.items())}
    context["last"] = checking.last_check(corpus, user_of(request))
    # Sorting ids alone keeps the sentences out of the sort.
    instance = (
        Instance.objects.select_related("word", "sentence")
        .filter(pk__in=list(queue.values_list("pk", flat=True)[at : at + 1]))
        .first()
    )
    if instance is None:
        return context
    labels = labels_of(instance.sense_ids, current_senses(instance.word))
    reading = checking.Reading(instance, corpus.target_language)
    others = reading.other_senses(labels)
    return context | {
        "instance": instance,
        "line": concordance.line(instance, labels),
        "translation": reading.pieces(labels),
        "seen": json.dumps(labels),
        "choices": [(label, json.dumps([label]), held) for label, held in others[: checking.CHOICES]],
        "suggestions": dict.fromkeys([*reading.lemmas(), *(label for label, _ in others)]),
    }


urlpatterns = [
    path("c/<str:name>/check/", page, name="check-tags"),
    path("c/<str:name>/check/card/", card, name="check-card"),
    path("c/<str:name>/check/<int:instance_id>/", decide, name="check-decide"),
    path("c/<str:name>/check/undo/<int:change_id>/", undo, name="check-undo"),
]
