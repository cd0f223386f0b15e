from typing import Self

from django.db import models
from django.urls import reverse

from corpus.models import Corpus
from wsdreview.accounts.models import User


class ReleaseQuerySet(models.QuerySet["Release"]):
    def brief(self) -> Self:
        """The large fields are read only if they are used."""
        return self.defer("document", "summary").select_related("publisher")


class Release(models.Model):
    """A published rule set. Nothing changes it: it holds its own copy of every rule, weight and sense."""

    class Scope(models.TextChoices):
        ACCEPTED = "accepted", "Accepted rules"
        SELECTED = "selected", "Accepted rules and those awaiting review"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Scope)
    note = models.CharField(max_length=500, blank=True)
    #: Null for a release made on the command line.
    publisher = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created = models.DateTimeField()
    rule_count = models.PositiveIntegerField()
    word_count = models.PositiveIntegerField()
    #: For each word, its name, its numbers of rules and how they scored at publication.
    summary = models.JSONField()
    #: The SHA-256 of `document`, which is its ETag.
    digest = models.CharField(max_length=64)
    #: JSON, kept as text so that every download has the same bytes.
    document = models.TextField()

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="one_release_a_number")]

    def __str__(self) -> str:
        return f"Release {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.corpus.name, self.number])
