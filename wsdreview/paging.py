"""Long lists in pages. The API's are in `wsdreview.rest`."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, items: Any, size: int) -> Page[Any]:
    """The page that the query string names, or the nearest that exists. `items` has a length and slices."""
    return Paginator(items, size).get_page(request.GET.get("page"))
