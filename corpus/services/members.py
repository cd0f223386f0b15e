from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower

from corpus.models import Corpus, Invitation, Membership, Role
from wsdreview.accounts.models import User
from wsdreview.accounts.services.links import use_up
from wsdreview.accounts.services.users import create_user
from wsdreview.errors import InputError

ROLES = {role.name.lower(): role for role in Role}


def members_of(corpus: Corpus) -> QuerySet[Membership]:
    return corpus.memberships.select_related("user").order_by("-role", Lower("user__username"))


def open_invitations(corpus: Corpus) -> QuerySet[Invitation]:
    return Invitation.objects.live().filter(corpus=corpus).select_related("issuer").order_by("-pk")


@transaction.atomic
def set_role(*, corpus: Corpus, user: User, role: Role, actor: User) -> Membership:
    """Add a member or change their role."""
    if role != Role.MANAGER:
        _keep_a_manager(corpus, user, actor)
    return Membership.objects.update_or_create(corpus=corpus, user=user, defaults={"role": role})[0]


@transaction.atomic
def remove_member(*, corpus: Corpus, user: User, actor: User) -> None:
    """Their verdicts stay, and still count."""
    _keep_a_manager(corpus, user, actor)
    corpus.memberships.filter(user=user).delete()


def _keep_a_manager(corpus: Corpus, leaving: User, actor: User) -> None:
    """An admin manages every corpus, so may leave one with no manager of its own."""
    managers = corpus.memberships.select_for_update(of=["self"]).filter(role=Role.MANAGER, user__is_active=True)
    if not actor.is_superuser and [manager.user_id for manager in managers.order_by("pk")] == [leaving.pk]:
        raise InputError(f"{leaving.username} is the only manager. Make someone else a manager first.")


def invite(*, corpus: Corpus, role: Role, issuer: User, note: str = "") -> Invitation:
    return Invitation.issue(corpus=corpus, role=role, issuer=issuer, note=note)


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """An invitation never lowers a role."""
    use_up(invitation)
    Membership.objects.get_or_create(corpus=invitation.corpus, user=user, defaults={"role": invitation.role})
    user.memberships.filter(corpus=invitation.corpus, role__lt=invitation.role).update(role=invitation.role)


@transaction.atomic
def accept_as_new_user(*, invitation: Invitation, name: str, password: str) -> User:
    user = create_user(name=name, password=password)
    accept(invitation=invitation, user=user)
    return user
