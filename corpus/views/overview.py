"""A corpus's front page: what to do next, its words and its imports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET

from corpus.access import get_corpus
from corpus.import_list import by_upload, listed
from corpus.inventory import Entry, find_words, inventories
from corpus.job_access import scope_of
from corpus.models import Instance, Split
from corpus.services.exports import EXPORT_FORMATS
from corpus.services.summaries import missing_layers
from corpus.tagging.languages import configured_model, model_installed
from corpus.tagsets import WORD_CLASSES
from wsdreview.jobs.models import Job
from wsdreview.paging import page_of

WORDS_A_PAGE = 25
SENSES_SHOWN = 4
IMPORTS_SHOWN = 8


@dataclass(frozen=True)
class Segment:
    """One sense's part of a word's bar, in percent."""

    entry: Entry
    start: float
    width: float


@require_GET
def show(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    search, order = request.GET.get("search", ""), request.GET.get("order", "")
    page = page_of(request, find_words(corpus, search, order).prefetch_related("senses"), WORDS_A_PAGE)
    senses = inventories(list(page))
    uploads = by_upload(corpus)
    imports = [part for parts in uploads for part in parts]
    automatic = Instance.objects.filter(source__in=imports, confidence__isnull=False).exclude(split=Split.TEST)
    context = {
        "corpus": corpus,
        "totals": corpus.words.visible().aggregate(words=Count("pk"), instances=Sum("size")),
        "search": search,
        "order": order,
        "page": page,
        "words": [(word, len(senses[word.pk]), list(_segments(senses[word.pk]))) for word in page],
        "imports": listed(corpus, uploads[:IMPORTS_SHOWN]),
        "earlier_imports": len(uploads[IMPORTS_SHOWN:]),
        "automatic": automatic.count(),
        "lacking": missing_layers(corpus),
        "unknown_tagset": corpus.tagset and corpus.tagset not in WORD_CLASSES,
        "jobs": Job.objects.whole().active().filter(scope=scope_of(corpus), user__isnull=False)[:5],
        "export_formats": EXPORT_FORMATS,
        "language": corpus.language,
        "model": configured_model(corpus.language),
        "has_model": model_installed(corpus.language),
    }
    return render(request, "corpus/overview.html", context)


def _segments(entries: Sequence[Entry]) -> Iterator[Segment]:
    # An instance may have several senses, so their shares can add up to more than the whole.
    total, start = sum(entry.count for entry in entries), 0.0
    for entry in entries[:SENSES_SHOWN]:
        if entry.count:
            yield Segment(entry, start, width := 100 * entry.count / total)
            start += width


urlpatterns = [path("c/<str:name>/", show, name="corpus")]
