import hashlib
from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Case, Q, Value, When
from django.urls import reverse

from corpus.models import Corpus, Sense, Word
from rules.engine.conditions import Conditions, from_json
from rules.engine.counts import Counts
from rules.engine.notation import quote
from wsdreview.accounts.models import User


class Status(models.TextChoices):
    SUPERSEDED = "superseded"
    DISPUTED = "disputed"
    REJECTED = "rejected"
    ACCEPTED = "accepted"
    SELECTED = "selected"
    DROPPED = "dropped"


UNDER_REVIEW = [Status.SELECTED, Status.ACCEPTED, Status.REJECTED, Status.DISPUTED]


class Kind(models.TextChoices):
    DECISIVE = "decisive"
    EVIDENCE = "evidence"


def rule_key(notation: str, sense_id: int) -> str:
    """Identifies a rule of a word by content. `notation` spells its canonical conditions."""
    return hashlib.blake2b(f"{sense_id} {notation}".encode(), digest_size=16).hexdigest()


class RuleQuerySet(models.QuerySet["Rule"]):
    def visible(self) -> Self:
        return self.filter(pending=False)


class Rule(models.Model):
    """The word, conditions and sense never change. The other fields say where the rule stands."""

    # Its own index gives a corpus's rules in the table's order, which a search of them all needs.
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="rules")
    word = models.ForeignKey(Word, models.CASCADE, related_name="rules", db_index=False)
    sense = models.ForeignKey(Sense, models.CASCADE, related_name="rules")
    conditions = models.JSONField()
    #: The conditions in the paper's notation.
    notation = models.TextField()
    key = models.CharField(max_length=32)
    #: True while only an unfinished run has found the rule, or while its word has no instances.
    pending = models.BooleanField(default=False)

    # Plain counts over the training instances, and matches on the dev split.
    right = models.PositiveIntegerField(default=0)
    wrong = models.PositiveIntegerField(default=0)
    missed = models.PositiveIntegerField(default=0)
    rest = models.PositiveIntegerField(default=0)
    dev_right = models.PositiveIntegerField(default=0)
    dev_wrong = models.PositiveIntegerField(default=0)

    # Why the rule is up for review: by the latest run of each learner on its word, or because a person wrote it.
    passes_filter = models.BooleanField(default=False)
    passes_evidence = models.BooleanField(default=False)
    proposed = models.BooleanField(default=False, help_text="By the relational learner.")
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    #: What the verdicts or a manager's decision come to: "accepted", "rejected", "disputed", or "" while open.
    outcome = models.CharField(max_length=10, blank=True)
    #: A manager's ruling on a dispute: "accepted", "rejected" or "".
    decision = models.CharField(max_length=10, blank=True)
    superseded_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="sources")
    #: Raised whenever the rule is superseded, restored or ruled on, so that a stale page cannot act on it unawares.
    version = models.PositiveIntegerField(default=0)

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.DECISIVE)
    #: The place that managers gave a decisive rule in its word's order.
    rank = models.PositiveIntegerField(null=True, blank=True)

    status = models.GeneratedField(
        expression=Case(
            When(superseded_by__isnull=False, then=Value(Status.SUPERSEDED.value)),
            When(~Q(outcome=""), then="outcome"),
            When(
                Q(passes_filter=True) | Q(passes_evidence=True) | Q(proposed=True) | Q(author__isnull=False),
                then=Value(Status.SELECTED.value),
            ),
            default=Value(Status.DROPPED.value),
        ),
        output_field=models.CharField(max_length=10, choices=Status),
        db_persist=True,
    )

    objects = RuleQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["word", "key"], name="one_rule_a_content"),
            models.CheckConstraint(condition=~Q(superseded_by=models.F("id")), name="no_rule_supersedes_itself"),
        ]
        indexes = [
            models.Index(fields=["word", "status", "pending"], name="rules_of_a_word"),
            # `pending` comes last because SQLite cannot search on "NOT pending", only check it.
            models.Index(fields=["corpus", "status", "word", "pending"], name="rules_of_a_corpus"),
            models.Index(fields=["corpus", *Counts._fields, "status", "pending"], name="rules_by_counts"),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("rule", args=[self.pk])

    @cached_property
    def tests(self) -> Conditions:
        return from_json(self.conditions)

    @property
    def text(self) -> str:
        return f"IF {self.notation} THEN {quote(self.sense.label)}"

    @property
    def counts(self) -> Counts:
        return Counts(self.right, self.wrong, self.missed, self.rest)


class Stamp(models.Model):
    """A random number that is drawn again when a word's rules change. See `rules.services.stamps`."""

    word = models.OneToOneField(Word, models.CASCADE, primary_key=True, related_name="+")
    value = models.BigIntegerField()
