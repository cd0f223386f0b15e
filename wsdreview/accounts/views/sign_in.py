from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from wsdreview.accounts.forms import NewPasswordForm, SignInForm, SignUpForm
from wsdreview.accounts.models import AccountLink, User
from wsdreview.accounts.services.links import redeem
from wsdreview.forms import errors_shown_in

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html", authentication_form=SignInForm, http_method_names=["get", "head", "post"]
)


def start_session(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", status=404)


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link does not use it up, since chat programs open links to preview them."""
    link = AccountLink.objects.opened_by(secret)
    if link is None:
        return dead_link(request)
    form = (NewPasswordForm if link.user else SignUpForm)(request.POST or None)
    if form.is_valid():
        with errors_shown_in(form):
            typed = form.cleaned_data
            start_session(request, redeem(link=link, name=typed.get("username", ""), password=typed["password"]))
            messages.success(request, "Your password is changed." if link.user else "Your account is ready.")
            return redirect("/")
    return render(request, "accounts/welcome.html", {"form": form, "link": link})


urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("welcome/<str:secret>/", welcome, name="welcome"),
]
