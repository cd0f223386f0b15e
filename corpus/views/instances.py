"""The dialog that opens from a concordance line: one instance, with a form to correct its tag."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import trigger_client_event

from corpus import concordance
from corpus.columns import current_senses
from corpus.features import FEATURES
from corpus.formats.records import join_senses
from corpus.forms import TagForm
from corpus.inventory import history, instance_features, inventory
from corpus.lookup import get_change, get_instance
from corpus.models import Instance, Role
from corpus.services.changes import undo_change
from corpus.services.tags import labels_of, retag
from wsdreview.accounts.access import user_of
from wsdreview.errors import ConflictError, InputError


@require_GET
def show(request: HttpRequest, instance_id: int) -> HttpResponse:
    return _dialog(request, get_instance(request, instance_id))


@require_POST
def correct(request: HttpRequest, instance_id: int) -> HttpResponse:
    instance = get_instance(request, instance_id, Role.ANNOTATOR)
    form = TagForm(request.POST)
    if not form.is_valid():
        raise InputError("The form was damaged on its way. Open the sentence again.")
    try:
        change = retag(instance=instance, senses=form.labels(), seen=form.cleaned_data["seen"], actor=user_of(request))
    except ConflictError as error:
        return _changed(request, instance_id, error=error.message, typed=join_senses(form.labels()))
    return _changed(request, instance_id, done="Saved." if change else "The sentence already has this tag.")


@require_POST
def undo(request: HttpRequest, change_id: int) -> HttpResponse:
    change = get_change(request, change_id, Role.ANNOTATOR)
    instance = get_instance(request, change.instance_id or 0)
    undo_change(change=change, actor=user_of(request), corpus=change.word.corpus)
    return _changed(request, instance.pk, done="Undone.")


def _changed(request: HttpRequest, instance_id: int, **context: str) -> HttpResponse:
    return trigger_client_event(_dialog(request, get_instance(request, instance_id), **context), "retagged")


def _dialog(request: HttpRequest, instance: Instance, **context: str) -> HttpResponse:
    word = instance.word
    labels = labels_of(instance.sense_ids, current_senses(word))
    choices = [([entry.sense.label], entry.sense.gloss) for entry in inventory(word)]
    if len(labels) > 1:
        choices.insert(0, (labels, ""))
    details = {
        "corpus": word.corpus,
        "instance": instance,
        "line": concordance.line(instance, labels),
        "seen": json.dumps(labels),
        "choices": [(json.dumps(choice), choice, gloss) for choice, gloss in [*choices, ([], "")]],
        "features": [(FEATURES[name], values) for name, values in instance_features(instance).items()],
        "history": history(instance.changes.all(), user_of(request), word.corpus),
    }
    return render(request, "corpus/instance.html", details | context)


urlpatterns = [
    path("instances/<int:instance_id>/", show, name="instance"),
    path("instances/<int:instance_id>/tag/", correct, name="instance-tag"),
    path("tag-changes/<int:change_id>/undo/", undo, name="undo-tag"),
]
