"""A user's own password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from wsdreview.accounts.access import user_of
from wsdreview.accounts.forms import ChangePasswordForm, TokenForm
from wsdreview.accounts.models import Token
from wsdreview.accounts.services import users
from wsdreview.forms import errors_shown_in


@never_cache
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    """A new token is shown in the answer to its form: a redirect would have to store it on the way."""
    user = user_of(request)
    password_form = ChangePasswordForm(user, request.POST if "password" in request.POST else None)
    if password_form.is_valid():
        with errors_shown_in(password_form):
            users.change_password(user=user, password=password_form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed, and you are signed out everywhere else.")
            return redirect("account")
    token_form, token = TokenForm(request.POST if "name" in request.POST else None), None
    if token_form.is_valid():
        token_form, token = TokenForm(), users.create_token(user=user, name=token_form.cleaned_data["name"])
    context = {"password_form": password_form, "token_form": token_form, "new_token": token}
    return render(request, "accounts/account.html", {**context, "tokens": user.tokens.order_by("-pk")})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(Token, user=request.user, pk=token_id)
    users.revoke_token(token=token)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("account")


urlpatterns = [
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke-token"),
]
