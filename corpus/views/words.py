"""A word's page: its senses and its concordance."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from corpus import concordance
from corpus.access import get_word
from corpus.columns import load_table
from corpus.forms import SenseForm
from corpus.inventory import UNTAGGED, find_rows, history, inventory
from corpus.lookup import get_change, get_sense
from corpus.models import Role, Split
from corpus.services.changes import undo_change
from corpus.services.exports import EXPORT_FORMATS
from corpus.services.tags import describe_sense
from wsdreview.accounts.access import user_of
from wsdreview.forms import errors_shown_in
from wsdreview.paging import page_of

LINES_A_PAGE = 40


@require_GET
def show(request: HttpRequest, name: str, word_id: int) -> HttpResponse:
    word = get_word(request, name, word_id)
    query = {key: request.GET.get(key, "") for key in ("search", "sense", "split", "order")}
    page = page_of(request, find_rows(word, **query), LINES_A_PAGE)
    table = load_table(word)
    sizes = {split: table.splits.having(split).bit_count() for split in Split.values}
    tagged = (table.tagged("train") | table.tagged("dev")).bit_count()
    context = {
        "corpus": word.corpus,
        "word": word,
        "sizes": sizes,
        "senses": inventory(word),
        "history": history(word.changes.all(), user_of(request), word.corpus),
        "query": query,
        "orders": {key: label for key, (label, _) in concordance.ORDERS.items()},
        "untagged": UNTAGGED if tagged < sizes["train"] + sizes["dev"] else "",
        "export_formats": EXPORT_FORMATS,
        "page": page,
        "lines": concordance.lines(word, list(page)),
    }
    return render(request, "corpus/word.html", context)


@require_http_methods(["GET", "POST"])
def describe(request: HttpRequest, sense_id: int) -> HttpResponse:
    sense = get_sense(request, sense_id, Role.MANAGER)
    shown = {"label": sense.label, "gloss": sense.gloss, "translations": "; ".join(sense.translations)}
    form = SenseForm(request.POST if request.method == "POST" else None, initial=shown)
    if form.is_valid():
        # Only what this user edited is written, so a colleague's change to another part stays.
        edited = {name: form.cleaned_data[name] for name in form.changed_data}
        if "translations" in edited:
            edited["translations"] = edited["translations"].split(";")
        with errors_shown_in(form):
            describe_sense(sense=sense, actor=user_of(request), **edited)
            return HttpResponseClientRefresh()
    return render(request, "corpus/sense.html", {"sense": sense, "form": form})


@require_POST
def undo(request: HttpRequest, change_id: int) -> HttpResponse:
    change = get_change(request, change_id, Role.MANAGER)
    if change.sense_id is None:
        raise Http404
    corpus = change.word.corpus
    messages.success(request, f"You {undo_change(change=change, actor=user_of(request), corpus=corpus).summary}.")
    return redirect("word", corpus.name, change.word_id)


urlpatterns = [
    path("c/<str:name>/words/<int:word_id>/", show, name="word"),
    path("senses/<int:sense_id>/", describe, name="sense"),
    path("sense-changes/<int:change_id>/undo/", undo, name="undo-sense"),
]
