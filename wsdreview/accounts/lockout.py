"""Tells django-axes who is trying to sign in, and from where."""

from ipaddress import ip_address
from typing import Any
from unicodedata import normalize

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends its caller to X-Forwarded-For. Whatever stands further left, the client may have made up."""
    forwarded = request.headers.get("X-Forwarded-For", "")
    hops = [*(forwarded.split(",") if forwarded else []), request.META.get("REMOTE_ADDR", "")]
    try:
        return str(ip_address(hops[-1 - settings.TRUSTED_PROXIES].strip()))
    except IndexError, ValueError:
        return hops[-1] or None


def lockout_name(name: str) -> str:
    """All the spellings that sign in as one user share one count."""
    return normalize("NFKC", name).strip().casefold()[:150]


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return lockout_name((credentials or {}).get("username") or request.POST.get("username", ""))
