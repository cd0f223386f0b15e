"""The admins' page of users and open links."""

from functools import partial

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from wsdreview.accounts.access import require_admin
from wsdreview.accounts.forms import SiteInviteForm
from wsdreview.accounts.models import AccountLink, User
from wsdreview.accounts.services import links
from wsdreview.accounts.services.users import get_user, set_active, set_admin
from wsdreview.errors import InputError

CHANGES = {
    "make-admin": (partial(set_admin, admin=True), "{} is now an admin."),
    "remove-admin": (partial(set_admin, admin=False), "{} is no longer an admin."),
    "deactivate": (partial(set_active, active=False), "{} can no longer sign in. Their verdicts are kept."),
    "reactivate": (partial(set_active, active=True), "{} can sign in again."),
}


@never_cache
@require_http_methods(["GET", "POST"])
def users(request: HttpRequest) -> HttpResponse:
    """A POST makes a link, and the answer shows it: a reset link if it names a user, else an invitation."""
    admin = require_admin(request)
    form, link = SiteInviteForm(request.POST or None), None
    if "reset" in request.POST:
        form, link = SiteInviteForm(), links.reset_link(issuer=admin, user=get_user(request.POST["reset"]))
    elif form.is_valid():
        form, link = SiteInviteForm(), links.invite(issuer=admin, **form.cleaned_data)
    context = {
        "form": form,
        "new_link": link,
        "new_url": link and link.url(request),
        "people": User.objects.order_by("-is_active", Lower("username")),
        "links": AccountLink.objects.live().select_related("user", "issuer").order_by("-pk"),
    }
    return render(request, "accounts/users.html", context)


@require_POST
def change_user(request: HttpRequest, user_id: int) -> HttpResponse:
    admin = require_admin(request)
    user = get_object_or_404(User, pk=user_id)
    if request.POST.get("change") not in CHANGES:
        raise InputError(f"The change must be one of {', '.join(CHANGES)}.")
    change, outcome = CHANGES[request.POST["change"]]
    change(user=user)
    messages.success(request, outcome.format(user.username))
    return redirect("/" if user == admin else "users")


@require_POST
def revoke_link(request: HttpRequest, link_id: int) -> HttpResponse:
    require_admin(request)
    links.revoke(link=get_object_or_404(AccountLink, pk=link_id))
    messages.success(request, "The link is withdrawn.")
    return redirect("users")


urlpatterns = [
    path("users/", users, name="users"),
    path("users/<int:user_id>/", change_user, name="change-user"),
    path("users/links/<int:link_id>/revoke/", revoke_link, name="revoke-link"),
]
