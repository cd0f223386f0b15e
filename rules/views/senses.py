"""Merging a word's senses, which belongs here because rules follow."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.access import get_word
from corpus.inventory import inventory, spelled_alike
from corpus.models import Role
from rules.models import Event
from rules.review.responses import ids_in
from rules.review.timeline import undo_notice
from rules.services import history, sense_merging
from rules.services.editing import find_sense
from wsdreview.accounts.access import user_of


@require_http_methods(["GET", "POST"])
def merge_senses(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    word, user = get_word(request, name, word_id, Role.MANAGER), user_of(request)
    merges = Event.objects.filter(sense__word=word, action=Event.Action.MERGE_SENSE, undone_by=None)
    if request.method == "GET":
        listed = merges.select_related("actor", "sense__merged_into").order_by("-pk")
        entries = inventory(word)
        context = {"corpus": word.corpus, "word": word, "entries": entries, "merges": listed}
        return render(request, "review/merge_senses.html", context | {"alike": spelled_alike(entries)})
    if undone := ids_in([request.POST.get("undo", "")]):
        event = history.undo(event=get_object_or_404(merges, pk=undone[0]), user=user, corpus=word.corpus)
        messages.success(request, undo_notice(event))
    else:
        sense, into = (find_sense(word, request.POST.get(field, "")) for field in ("sense", "into"))
        sense_merging.merge_senses(sense=sense, into=into, user=user)
        messages.success(request, f"Merged {sense} into {into}.")
    return redirect("word" if "from_word" in request.POST else "merge-senses", name, word_id)


urlpatterns = [path("c/<str:name>/words/<int:word_id>/merge-senses/", merge_senses, name="merge-senses")]
