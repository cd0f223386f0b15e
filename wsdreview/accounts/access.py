from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from rest_framework.request import Request

from wsdreview.accounts.models import User

AnyRequest = HttpRequest | Request


def user_of(request: AnyRequest) -> User:
    """The signed-in user. Middleware and the API's permission class have turned everyone else away."""
    return cast(User, request.user)


def require_admin(request: HttpRequest) -> User:
    user = user_of(request)
    if not user.is_superuser:
        raise PermissionDenied("This is for the site’s admins.")
    return user
