from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.middleware.common import CommonMiddleware
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from wsdreview.errors import InputError
from wsdreview.limits import MAX_INTEGER, check_fields, check_texts
from wsdreview.refusals import as_input_error, reason_missing, status_of, upload_too_large
from wsdreview.rest import error_body

View = Callable[..., Any]
GONE = "This has been removed since the page was loaded, or you are no longer a member of its corpus. Reload the page."


class SlashMiddleware(CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        """A client that follows the redirect repeats a write as a GET, and takes the answer for success."""
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: View) -> Any:
        """htmx would follow a redirect, and swap the sign-in form into the open page."""
        if "HX-Request" not in request.headers:
            return super().handle_no_permission(request, view_func)
        return _plain("You are signed out. Sign in again in another tab, then reload this page.", 401)


class BadInputMiddleware(MiddlewareMixin):
    """Refuses values that no database can hold, and shows an `InputError` that a page did not catch."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Refuse an oversized body by its stated length, before anything spools it to disk."""
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > settings.MAX_UPLOAD_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return _refuse(request, upload_too_large())
        return None

    def process_view(self, request: HttpRequest, view: View, args: Any, kwargs: dict[str, Any]) -> HttpResponse | None:
        if any(isinstance(value, int) and value > MAX_INTEGER for value in kwargs.values()):
            raise Http404
        try:
            check_texts([request.path])
            check_fields(request.GET)
            # The API is exempt: its parsers check a body once they know who is calling.
            if not getattr(view, "csrf_exempt", False):
                check_fields(request.POST)
        except InputError as error:
            return _refuse(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, PermissionDenied) and "HX-Request" in request.headers:
            return _plain(str(exception) or "Your role does not allow this.", 403)
        if isinstance(exception, Http404) and "HX-Request" in request.headers:
            return _plain(reason_missing(exception) or GONE, 404)
        error = as_input_error(exception)
        return _refuse(request, error) if error else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """An API client gets JSON even for a path that does not exist."""
        if response.status_code == 404 and _is_api(request) and "json" not in response.get("Content-Type", ""):
            return JsonResponse(
                {"detail": "Not found. /api/docs/ lists the endpoints, which all end in a slash."}, status=404
            )
        return response


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def _plain(text: str, status: int) -> HttpResponse:
    """The pages' script shows such an answer to an htmx request as a message."""
    return HttpResponse(text, content_type="text/plain; charset=utf-8", status=status)


def _refuse(request: HttpRequest, error: InputError) -> HttpResponse:
    status = status_of(error)
    if _is_api(request):
        return JsonResponse(error_body(error), status=status)
    if "HX-Request" in request.headers:
        return _plain(str(error), status)
    came_from = request.headers.get("Referer", "")
    if (
        request.method == "POST"
        and not error.problems
        and url_has_allowed_host_and_scheme(came_from, request.get_host())
    ):
        messages.error(request, error.message)
        return HttpResponseRedirect(came_from)
    return render(request, "errors/input.html", {"error": error}, status=status)
