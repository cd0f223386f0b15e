"""Removing an import, after a page that says what would go."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods

from corpus.access import get_corpus
from corpus.import_list import by_upload, listed
from corpus.models import Change, Instance, Role
from corpus.services.removal import parts_of, remove_import
from wsdreview.paging import page_of

IMPORTS_A_PAGE = 50


@require_GET
def index(request: HttpRequest, name: str) -> HttpResponse:
    corpus = get_corpus(request, name)
    page = page_of(request, by_upload(corpus), IMPORTS_A_PAGE)
    return render(
        request, "corpus/imports.html", {"corpus": corpus, "page": page, "imports": listed(corpus, list(page))}
    )


@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, name: str, import_id: int) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    source = get_object_or_404(corpus.imports.visible(), pk=import_id)
    if request.method == "POST":
        count = remove_import(source=source)
        messages.success(request, f"Removed {source.name}, with its {count:,} instance{pluralize(count)}.")
        return redirect(corpus)
    parts = list(parts_of(source))
    decisions = Change.objects.filter(instance__source__in=parts, undoes=None, undone_by=None)
    context = {
        "corpus": corpus,
        "source": source,
        "entry": listed(corpus, [parts])[0],
        "words": Instance.objects.filter(source__in=parts).values("word").distinct().count(),
        "checked": decisions.values("instance").distinct().count(),
    }
    return render(request, "corpus/remove_import.html", context)


urlpatterns = [
    path("c/<str:name>/imports/", index, name="imports"),
    path("c/<str:name>/remove-import/<int:import_id>/", remove, name="remove-import"),
]
