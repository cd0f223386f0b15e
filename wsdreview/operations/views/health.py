from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from wsdreview.jobs.broker import backlog
from wsdreview.jobs.liveness import live_workers
from wsdreview.jobs.models import Job


def _state(check: Callable[[], bool]) -> str:
    try:
        return "ok" if check() else "down"
    except Exception:  # The cause may name hosts, and anyone can read this page.
        return "down"


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    parts = {
        "database": _state(lambda: not Job.objects.filter(pk=0).exists()),
        "broker": _state(lambda: backlog() >= 0),
        "workers": _state(live_workers().exists),
    }
    well = set(parts.values()) == {"ok"}
    return JsonResponse({"status": "ok" if well else "down", **parts}, status=200 if well else 503)


urlpatterns = [path("healthz", health, name="health")]
