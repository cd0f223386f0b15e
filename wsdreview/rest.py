"""What every endpoint shares: reading a request, paged lists and one shape of error."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core import exceptions as django_errors
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from rest_framework import exceptions, pagination, serializers, views
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import TemplateHTMLRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.utils.urls import replace_query_param

from wsdreview.errors import InputError, ParameterError
from wsdreview.refusals import as_input_error, reason_missing, status_of

Items = QuerySet[Any, Any] | Sequence[Any]
PAGE_SIZE = 100
NOT_FOUND = "There is no such thing in a corpus of which you are a member."


class Flag(serializers.BooleanField):
    """Left out of a form, it is missing, as in JSON. DRF would take it for an unticked box."""

    default_empty_html: Any = serializers.empty


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**53, **options)


def texts_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def read(serializer: type[serializers.Serializer[Any]], request: Request, *, partial: bool = False) -> dict[str, Any]:
    """The validated body of a request, or the query of one that changes nothing."""
    given = serializer(data=request.query_params if request.method in SAFE_METHODS else request.data, partial=partial)
    given.is_valid(raise_exception=True)
    return given.validated_data


class DownloadView(views.APIView):
    """A parameter chooses the file's type, whatever `Accept` says."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


class PageQuery(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, max_value=10**9, default=1, help_text="Counts from 1.")
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=PAGE_SIZE, help_text="Results in a page.")


class Pagination(pagination.BasePagination):
    """Pages a queryset or a sequence. Reading one item more than a page shows whether another follows."""

    def __init__(self, default_size: int = PAGE_SIZE) -> None:
        self.default_size = default_size
        self.next: str | None = None

    def paginate_queryset(self, queryset: Items, request: Request, view: views.APIView | None = None) -> list[Any]:
        query = read(PageQuery, request)
        page, size = query["page"], query["page_size"] if request.query_params.get("page_size") else self.default_size
        items = list(_in_total_order(queryset)[(page - 1) * size : page * size + 1])
        self.next = replace_query_param(request.build_absolute_uri(), "page", page + 1) if len(items) > size else None
        return items[:size]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True, "description": "Null on the last page."}
        return {"type": "object", "required": ["next", "results"], "properties": {"next": link, "results": schema}}

    def get_schema_operation_parameters(self, view: views.APIView) -> list[dict[str, Any]]:
        fields: dict[str, Any] = dict(PageQuery().fields)
        return [
            {
                "name": name,
                "in": "query",
                "description": field.help_text,
                "schema": {"type": "integer", "minimum": 1, "maximum": field.max_value, "default": field.default},
            }
            for name, field in fields.items()
        ]


def _in_total_order(items: Items) -> Items:
    """Break ties by id, or PostgreSQL may show a row on two pages and another on none."""
    if not isinstance(items, QuerySet):
        return items
    query = items.query
    if query.is_sliced or query.combinator or query.distinct or isinstance(query.group_by, tuple):
        return items
    return items.order_by(*(query.order_by or items.model._meta.ordering), "pk")


def paged(request: Request, items: Items, serializer: Callable[..., Any], **context: Any) -> Response:
    """The response of a list endpoint that is not a generic view."""
    pages = Pagination()
    page = pages.paginate_queryset(items, request)
    return pages.get_paginated_response(serializer(page, many=True, context={"request": request, **context}).data)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """Every error has a `detail`. A bad file adds `problems`, and bad parameters add `fields`."""
    request = context["request"]
    if isinstance(error, exceptions.NotAuthenticated) and isinstance(request.accepted_renderer, TemplateHTMLRenderer):
        return redirect_to_login(request.get_full_path())
    if isinstance(error, Http404) and not reason_missing(error):
        error = exceptions.NotFound(NOT_FOUND)
    if isinstance(error, django_errors.ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, exceptions.ValidationError):
        return Response(_field_errors(error.detail), status=400)
    if refusal := as_input_error(error):
        return Response(error_body(refusal), status=status_of(refusal))
    return views.exception_handler(error, context)


def error_body(error: InputError) -> dict[str, Any]:
    fields = {"fields": error.fields} if isinstance(error, ParameterError) else {}
    return {"detail": error.message, "problems": [asdict(problem) for problem in error.problems], **fields}


def _field_errors(detail: object) -> dict[str, Any]:
    fields: dict[str, list[str]] = {}
    for path, message in _messages(detail, ()):
        fields.setdefault(".".join(path), []).append(message)
    summary = " ".join(f"{name}: {texts[0]}" if name else texts[0] for name, texts in list(fields.items())[:10])
    return {"detail": summary, "problems": [], "fields": {name: texts for name, texts in fields.items() if name}}


def _messages(detail: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Flatten a serializer's nested errors, giving each message a path such as conditions, 0, op."""
    if isinstance(detail, dict):
        for name, value in detail.items():
            yield from _messages(value, path if name == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(name)))
    elif isinstance(detail, list):
        for index, value in enumerate(detail):
            yield from _messages(value, path if isinstance(value, str) else (*path, str(index)))
    else:
        yield path, str(detail)
