from django.db import models

from corpus.models import Corpus, Sense
from rules.models.rules import Rule
from wsdreview.accounts.models import User


class Verdict(models.Model):
    """One user's opinion of one rule. A rule that is neither useful nor unexpected is rejected."""

    rule = models.ForeignKey(Rule, models.CASCADE, related_name="verdicts", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="verdicts")
    useful = models.BooleanField()
    unexpected = models.BooleanField()
    comment = models.TextField(blank=True)
    updated = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rule", "user"], name="one_verdict_a_user")]

    @property
    def accepts(self) -> bool:
        return self.useful or self.unexpected

    @property
    def label(self) -> str:
        return verdict_label(self.useful, self.unexpected)

    @property
    def choice(self) -> str:
        """Its name in forms."""
        return ("reject", "useful", "unexpected", "both")[self.useful + 2 * self.unexpected]


def verdict_label(useful: bool, unexpected: bool) -> str:
    return " and ".join(["useful"] * useful + ["unexpected"] * unexpected) or "rejected"


class Event(models.Model):
    """One change to one rule, or the merging of a sense. Events are only ever added: an undo is an event too."""

    class Action(models.TextChoices):
        VERDICT = "verdict"
        WRITE = "write"
        EDIT = "edit"
        MERGE = "merge"
        SUPERSEDE = "supersede"
        RESTORE = "restore"
        DECIDE = "decide"
        ORDER = "order"
        KIND = "kind"
        MERGE_SENSE = "merge_sense"
        #: A rule, or its actor's verdict, was carried over to the sense that its own was merged into.
        FOLLOW = "follow"
        UNDO = "undo"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="events")
    rule = models.ForeignKey(Rule, models.CASCADE, null=True, blank=True, related_name="events")
    sense = models.ForeignKey(Sense, models.CASCADE, null=True, blank=True, related_name="events")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    action = models.CharField(max_length=12, choices=Action)
    #: The changed fields, and under "verdict" the actor's verdict, as they were and as they became.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    #: The event that the user asked for, when this one came with it. They are undone together.
    cause = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="effects")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="undone_by")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["actor", "corpus", "-id"], name="latest_events_of_a_user")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(rule__isnull=True, sense__isnull=False)
                | models.Q(rule__isnull=False, sense__isnull=True),
                name="event_has_one_subject",
            )
        ]

    @property
    def subject(self) -> Rule | Sense:
        subject = self.rule or self.sense
        assert subject
        return subject
