"""One-time links. The site sends no mail: whoever makes a link passes it on."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from wsdreview.accounts.models import AccountLink, OneTimeLink, User
from wsdreview.accounts.services.users import change_password, create_user
from wsdreview.errors import InputError


@transaction.atomic
def first_admin_link() -> str | None:
    """The path of a link that creates the first admin, in place of any earlier one. None once there is an admin."""
    AccountLink.objects.filter(issuer=None).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return AccountLink.issue(makes_admin=True).path


def invite(*, issuer: User, note: str = "", admin: bool = False) -> AccountLink:
    return AccountLink.issue(issuer=issuer, note=note, makes_admin=admin)


@transaction.atomic
def reset_link(*, issuer: User, user: User) -> AccountLink:
    if not user.is_active:
        raise InputError(f"{user.username} is deactivated. Reactivate them first.")
    user.reset_links.all().delete()
    return AccountLink.issue(issuer=issuer, user=user, expires=timezone.now() + timedelta(days=1))


def revoke(*, link: OneTimeLink) -> None:
    link.delete()


def use_up(link: OneTimeLink) -> None:
    """Call this in the transaction that does the link's work: of two people who race, one deletes the row."""
    deleted, _ = type(link).objects.live().filter(pk=link.pk).delete()
    if not deleted:
        raise InputError("This link has just been used or withdrawn. Ask for a new one.")


@transaction.atomic
def redeem(*, link: AccountLink, name: str, password: str) -> User:
    """`name` matters only to a link that creates an account."""
    use_up(link)
    if link.user is None:
        return create_user(name=name, password=password, admin=link.makes_admin)
    change_password(user=link.user, password=password)
    return link.user
