from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from wsdreview.accounts.models import User

_LANGUAGE = RegexValidator(r"\A[a-z]{2,3}\Z", "Use a language code, such as en, pt or zh.")


class Role(models.IntegerChoices):
    """Each role may do all that a lower one may."""

    READER = 1
    ANNOTATOR = 2
    MANAGER = 3


class CorpusQuerySet(models.QuerySet["Corpus"]):
    def visible_to(self, user: User) -> Self:
        """The user's corpora, each with the user's `role` in it."""
        if user.is_superuser:
            return self.annotate(role=models.Value(Role.MANAGER.value))
        return self.filter(memberships__user=user).annotate(role=models.F("memberships__role"))


class Corpus(models.Model):
    name = models.CharField(
        max_length=80,
        unique=True,
        error_messages={"unique": "A corpus of this name already exists."},
        validators=[
            RegexValidator(r"\A\w[\w .-]*\Z", "Use letters, digits, spaces, full stops, hyphens and underscores.")
        ],
    )
    description = models.TextField(blank=True, max_length=2000)
    language = models.CharField(max_length=12, default="en", validators=[_LANGUAGE])
    target_language = models.CharField(max_length=12, blank=True, validators=[_LANGUAGE])
    #: The tagset of the corpus's sentences, set by its first import. New text is tagged in it too.
    tagset = models.CharField(max_length=12, blank=True)
    verdicts_needed = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    created = models.DateTimeField(auto_now_add=True)

    objects = CorpusQuerySet.as_manager()
    #: Set by `visible_to`.
    role: int

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(condition=models.Q(verdicts_needed__gte=1), name="corpus_needs_a_verdict")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.name])

    @property
    def can_annotate(self) -> bool:
        return self.role >= Role.ANNOTATOR

    @property
    def can_manage(self) -> bool:
        return self.role >= Role.MANAGER


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_role_a_member")]


class DevSplit(models.Model):
    """The instances that a manager moved from train to dev. Putting them back leaves an uploaded dev split alone."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="dev_split")
    share = models.FloatField()
    seed = models.PositiveIntegerField()
    instance_ids = models.JSONField()
    created = models.DateTimeField(default=timezone.now)
