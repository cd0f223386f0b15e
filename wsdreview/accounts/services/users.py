from axes.utils import reset as reset_lockout
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from wsdreview.accounts.lockout import lockout_name
from wsdreview.accounts.models import AccountLink, Token, User
from wsdreview.errors import InputError


def get_user(name: str) -> User:
    user = User.named(name)
    if user is None:
        raise InputError(f"There is no user called “{name}”.")
    return user


@transaction.atomic
def create_user(*, name: str, password: str, admin: bool = False) -> User:
    user = User(username=User.normalize_username(name).strip(), is_superuser=admin)
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError:
        raise InputError("A username has up to 150 letters, digits and the signs @ . + - _, with no spaces.") from None
    taken = InputError(f"The username “{user.username}” is taken.")
    if User.named(name):
        raise taken
    _set_password(user, password)
    try:
        user.save()
    except IntegrityError:
        raise taken from None
    if admin:
        AccountLink.objects.filter(issuer=None).delete()
    return user


@transaction.atomic
def change_password(*, user: User, password: str) -> None:
    """This ends the user's sessions, which Django ties to the password's hash."""
    _set_password(user, password)
    user.save(update_fields=["password"])
    user.reset_links.all().delete()
    reset_lockout(username=lockout_name(user.username))


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.set_password(password)


@transaction.atomic
def set_admin(*, user: User, admin: bool) -> None:
    if not admin:
        _stand_down(user)
    user.is_superuser = admin
    user.save(update_fields=["is_superuser"])


@transaction.atomic
def set_active(*, user: User, active: bool) -> None:
    """A deactivated user keeps their verdicts, history and memberships, and loses every way of signing in."""
    if not active:
        _stand_down(user)
        user.tokens.all().delete()
        user.reset_links.all().delete()
    user.is_active = active
    user.save(update_fields=["is_active"])


def _stand_down(user: User) -> None:
    """The rows are locked so that two admins cannot each remove the other."""
    admins = User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True).order_by("pk")
    if list(admins) == [user]:
        raise InputError(f"{user.username} is the only admin. Make someone else an admin first.")
    AccountLink.objects.filter(issuer=user).delete()


@transaction.atomic
def create_token(*, user: User, name: str) -> Token:
    if not user.is_active:
        raise InputError(f"{user.username} is deactivated.")
    return Token.issue(user=user, name=name)


def revoke_token(*, token: Token) -> None:
    token.delete()
