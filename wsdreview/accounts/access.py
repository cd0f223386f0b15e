from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from wsdreview.accounts.models import User


def require_admin(request: HttpRequest) -> User:
    user = cast(User, request.user)
    if not user.is_superuser:
        raise PermissionDenied("This is for the site’s admins.")
    return user
