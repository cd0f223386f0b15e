import hashlib
import secrets
from datetime import datetime, timedelta
from typing import ClassVar, Self

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone


class User(AbstractUser):
    """A person who signs in. A site admin is a superuser."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_a_name")]

    @classmethod
    def named(cls, name: str) -> Self | None:
        """Case is ignored here and not in the query, because SQLite knows the case of ASCII letters only."""
        wanted = cls.normalize_username(name).strip().casefold()
        names = cls.objects.values_list("pk", "username")
        return cls.objects.filter(pk__in=[pk for pk, username in names if username.casefold() == wanted]).first()


def digest_of(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough to make a stolen copy of the database useless."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Credential(models.Model):
    """Something that its holder proves by a secret, of which only the hash is stored."""

    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    #: Known only to the object that `issue` returns.
    secret: str

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: object) -> Self:
        secret = secrets.token_hex(24)
        credential = cls._default_manager.create(digest=digest_of(secret), **fields)
        credential.secret = secret
        return credential


class Token(Credential):
    """Lets a script use the API as its user."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    #: A day and not a time, so that using a token writes to the database once a day at most.
    last_used = models.DateField(null=True, blank=True)


def in_a_week() -> datetime:
    return timezone.now() + timedelta(days=7)


class LinkQuerySet[L: OneTimeLink](models.QuerySet[L]):
    def live(self) -> Self:
        return self.filter(expires__gt=timezone.now())

    def opened_by(self, secret: str) -> L | None:
        return self.live().filter(digest=digest_of(secret)).first()


class OneTimeLink(Credential):
    """A link that is deleted when it is used."""

    expires = models.DateTimeField(default=in_a_week)
    note = models.CharField(max_length=80, blank=True)
    issuer = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")

    objects = LinkQuerySet.as_manager()
    #: The name of the page that takes the secret.
    page: ClassVar[str]

    class Meta:
        abstract = True

    @property
    def path(self) -> str:
        return reverse(self.page, args=[self.secret])

    def url(self, request: HttpRequest) -> str:
        return request.build_absolute_uri(settings.SITE_URL + self.path)


class AccountLink(OneTimeLink):
    """Sets a new password for `user` or, without one, creates an account."""

    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="reset_links")
    makes_admin = models.BooleanField(default=False)

    page = "welcome"
