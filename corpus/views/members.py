from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from corpus.access import get_corpus
from corpus.models import Corpus, Invitation, Role
from corpus.services import members as service
from wsdreview.accounts.access import user_of
from wsdreview.accounts.forms import InviteForm, SignUpForm
from wsdreview.accounts.models import User
from wsdreview.accounts.services.links import revoke
from wsdreview.accounts.services.users import get_user
from wsdreview.accounts.views.sign_in import dead_link, start_session
from wsdreview.errors import InputError
from wsdreview.forms import errors_shown_in


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=[(name, role.label) for name, role in service.ROLES.items()],
        coerce=service.ROLES.__getitem__,
        initial="annotator",
    )


class AddForm(RoleForm):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"list": "others", "autocomplete": "off"}))
    field_order = ["username"]


class MemberInviteForm(InviteForm, RoleForm):
    field_order = ["note"]


@never_cache
@require_http_methods(["GET", "POST"])
def members(request: HttpRequest, name: str) -> HttpResponse:
    corpus, actor = get_corpus(request, name, Role.MANAGER), user_of(request)
    adding = "username" in request.POST
    add_form = AddForm(request.POST if adding else None, auto_id="add_%s")
    if add_form.is_valid():
        with errors_shown_in(add_form):
            user = get_user(add_form.cleaned_data["username"])
            return _give_role(request, corpus, user, add_form.cleaned_data["role"])
    invite_form, invitation = MemberInviteForm(None if adding else request.POST or None), None
    if invite_form.is_valid():
        invitation = service.invite(corpus=corpus, issuer=actor, **invite_form.cleaned_data)
        invite_form = MemberInviteForm()
    others = User.objects.filter(is_active=True).exclude(memberships__corpus=corpus).order_by("username")
    context = {
        "corpus": corpus,
        "members": service.members_of(corpus),
        "roles": service.ROLES,
        "add_form": add_form,
        # Only admins may list the site's users.
        "others": others if actor.is_superuser else [],
        "invite_form": invite_form,
        "new_url": invitation and invitation.url(request),
        "invitations": service.open_invitations(corpus),
    }
    return render(request, "corpus/members.html", context)


@require_POST
def change_member(request: HttpRequest, name: str, user_id: int) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    user = get_object_or_404(corpus.memberships, user=user_id).user
    if "remove" in request.POST:
        service.remove_member(corpus=corpus, user=user, actor=user_of(request))
        messages.success(request, f"{user.username} is no longer a member. Their verdicts are kept.")
        return _back(request, corpus)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise InputError(f"The role must be one of {', '.join(service.ROLES)}.")
    return _give_role(request, corpus, user, form.cleaned_data["role"])


def _give_role(request: HttpRequest, corpus: Corpus, user: User, role: Role) -> HttpResponse:
    service.set_role(corpus=corpus, user=user, role=role, actor=user_of(request))
    messages.success(request, f"{user.username} now has the {role.label.lower()} role.")
    return _back(request, corpus)


def _back(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """A manager who has just stood down can no longer see the members page."""
    seen = Corpus.objects.visible_to(user_of(request)).filter(pk=corpus.pk).first()
    return redirect("members", corpus.name) if seen and seen.can_manage else redirect("/")


@require_POST
def revoke_invitation(request: HttpRequest, name: str, invitation_id: int) -> HttpResponse:
    corpus = get_corpus(request, name, Role.MANAGER)
    revoke(link=get_object_or_404(corpus.invitations, pk=invitation_id))
    messages.success(request, "The link is withdrawn.")
    return redirect("members", corpus.name)


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.objects.opened_by(secret)
    if invitation is None:
        return dead_link(request)
    if request.method == "POST" and request.user.is_authenticated:
        service.accept(invitation=invitation, user=user_of(request))
        return redirect(invitation.corpus)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with errors_shown_in(form):
            name, password = form.cleaned_data["username"], form.cleaned_data["password"]
            start_session(request, service.accept_as_new_user(invitation=invitation, name=name, password=password))
            return redirect(invitation.corpus)
    return render(request, "corpus/join.html", {"form": form, "invitation": invitation})


urlpatterns = [
    path("c/<str:name>/members/", members, name="members"),
    path("c/<str:name>/members/<int:user_id>/", change_member, name="change-member"),
    path("c/<str:name>/invitations/<int:invitation_id>/revoke/", revoke_invitation, name="revoke-invitation"),
    path("join/<str:secret>/", join, name="join"),
]
