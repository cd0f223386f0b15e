from typing import Any, ClassVar

from django.db import models

from corpus.models.corpora import Corpus, Role
from wsdreview.accounts.models import LinkQuerySet, OneTimeLink


class InvitationQuerySet(LinkQuerySet["Invitation"]):
    def live(self) -> InvitationQuerySet:
        """An invitation lapses when its issuer could no longer make it."""
        managed = models.Q(corpus__memberships__user=models.F("issuer"), corpus__memberships__role=Role.MANAGER)
        backed = Invitation.objects.filter(managed | models.Q(issuer__is_superuser=True), issuer__is_active=True)
        return super().live().filter(pk__in=backed)


class Invitation(OneTimeLink):
    """Gives a role in a corpus to whoever opens it, creating their account if they have none."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)

    objects: ClassVar[Any] = InvitationQuerySet.as_manager()
    page = "join"
