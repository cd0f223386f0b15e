"""The page that shows what a format makes of the rules before they are downloaded."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import urlencode
from django.views.decorators.http import require_GET
from django.views.decorators.vary import vary_on_headers

from corpus.access import get_corpus
from rules.exports import FORMATS
from rules.services.exports import STATUSES, export_rules
from rules.services.releases import get_release
from wsdreview.errors import InputError
from wsdreview.paging import page_of

CAVEATS_A_PAGE = 50


@require_GET
@vary_on_headers("HX-Request")
def exports(request: HttpRequest, name: str) -> HttpResponse:
    """The caveats take a pass over every rule, so the page comes first and htmx then asks for them."""
    corpus = get_corpus(request, name)
    format, status = request.GET.get("format") or "json", request.GET.get("status") or "all"
    if format not in FORMATS or status not in STATUSES:
        raise InputError(f"The formats are {', '.join(FORMATS)}, and the statuses {', '.join(STATUSES)}.")
    release = get_release(corpus, number) if (number := request.GET.get("release")) else None
    chosen = {"format": format, **({"release": str(release.number)} if release else {"status": status})}
    context = {"corpus": corpus, "release": release, "format": FORMATS[format], "query": urlencode(chosen)}
    if not request.headers.get("HX-Request"):
        choices = {"formats": FORMATS.values(), "statuses": STATUSES, "status": status}
        return render(request, "exports/page.html", context | choices)
    export = export_rules(corpus=corpus, format=format, status=status, release=release)
    caveats = sorted(export.caveats, key=lambda caveat: not caveat.left_out)
    page = page_of(request, caveats, CAVEATS_A_PAGE)
    return render(request, "exports/caveats.html", context | {"export": export, "page": page})


urlpatterns = [path("c/<str:name>/export/", exports, name="rule-exports")]
