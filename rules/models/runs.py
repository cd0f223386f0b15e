"""Runs of a learner, and where each rule came from."""

from collections.abc import Sequence
from typing import Any, Self

from django.db import models
from django.db.models import Q

from corpus.models import Corpus, Word
from rules.engine.counts import Counts
from rules.models.rules import Rule
from wsdreview.accounts.models import User
from wsdreview.jobs.models import Job
from wsdreview.wording import counted


class Run(models.Model):
    """One learner applied to some words. Nothing that it finds is visible until it is `finished`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    learner = models.CharField(max_length=20)
    options = models.JSONField(default=dict)
    #: The words as they were asked for. Empty for all.
    words = models.JSONField(default=list)
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="run")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True, blank=True)
    #: Once finished, how many words, trees, branches, distinct rules and selected rules it gave.
    totals = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]

    @property
    def status(self) -> str:
        """The status of its job, which may have been deleted since."""
        if self.finished:
            return "done"
        return self.job.status if self.job else "cancelled"

    @property
    def summary(self) -> str:
        words, trees, rules = (counted(self.totals[f"{noun}s"], noun) for noun in ("word", "tree", "rule"))
        source = f"{trees} for {words}" if self.totals["trees"] else words
        return f"{rules} from {source}, with {self.totals['selected']:,} selected for review."


class Study(models.Model):
    """One attempt of a run at one word."""

    class State(models.TextChoices):
        WRITING = "writing"
        #: Stored whole, and waiting for the run's other words.
        WRITTEN = "written"
        #: The learner's latest on this word.
        CURRENT = "current"
        PAST = "past"

    run = models.ForeignKey(Run, models.CASCADE, related_name="studies", db_index=False)
    word = models.ForeignKey(Word, models.CASCADE, related_name="studies")
    attempt = models.PositiveIntegerField(default=1)
    revision = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=7, choices=State, default=State.WRITING)

    # The sample before and after rare senses were dropped, and the instances of its most frequent sense.
    initial_instances = models.PositiveIntegerField(default=0)
    initial_senses = models.PositiveIntegerField(default=0)
    instances = models.PositiveIntegerField(default=0)
    senses = models.PositiveIntegerField(default=0)
    majority = models.PositiveIntegerField(default=0)

    # What it gave: trees, their branches, the branches that are rules, distinct rules, and those selected.
    tree_count = models.PositiveIntegerField(default=0)
    branches = models.PositiveIntegerField(default=0)
    usable = models.PositiveIntegerField(default=0)
    rules = models.PositiveIntegerField(default=0)
    selected = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["run", "state"], name="studies_of_a_run")]
        constraints = [
            models.UniqueConstraint(fields=["run", "word"], condition=~Q(state="writing"), name="one_study_a_word")
        ]


class Tree(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="trees", db_index=False)
    setting = models.CharField(max_length=4)
    min_count = models.PositiveIntegerField()
    confidence = models.FloatField()
    #: Branches that test something and that instances reach, and those that pass the paper's filter.
    branches = models.PositiveIntegerField()
    selected = models.PositiveIntegerField()
    #: A packed `Outline`. It is emptied once later runs have replaced all the study's origins.
    structure = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "setting", "min_count", "confidence"], name="one_tree_a_variant")
        ]


class OriginQuerySet(models.QuerySet["Origin"]):
    def visible(self) -> Self:
        """From finished runs. A run that finds a rule again replaces the origins that its learner gave before."""
        return self.filter(study__state__in=[Study.State.CURRENT, Study.State.PAST]).order_by("pk")


class Origin(models.Model):
    """A tree's branch, or a place in another learner's list, that gave a rule."""

    rule = models.ForeignKey(Rule, models.CASCADE, related_name="origins")
    study = models.ForeignKey(Study, models.CASCADE, related_name="origins")
    learner = models.CharField(max_length=20)

    # Which of the study's trees. Blank for a learner that grows none.
    setting = models.CharField(max_length=4, blank=True)
    min_count = models.PositiveIntegerField(null=True, blank=True)
    confidence = models.FloatField(null=True, blank=True)

    #: Whether the known table passes the paper's filter.
    selected = models.BooleanField(default=False)
    #: Whether the rule's plain counts passed the evidence test in this run.
    evident = models.BooleanField(default=False)

    # Over the learner's data: the instances where every tested feature has a value, and then the others.
    known_right = models.PositiveIntegerField(default=0)
    known_wrong = models.PositiveIntegerField(default=0)
    known_missed = models.PositiveIntegerField(default=0)
    known_rest = models.PositiveIntegerField(default=0)
    unknown_right = models.PositiveIntegerField(default=0)
    unknown_wrong = models.PositiveIntegerField(default=0)
    unknown_missed = models.PositiveIntegerField(default=0)
    unknown_rest = models.PositiveIntegerField(default=0)

    # From a learner of weighted rules.
    weight = models.FloatField(null=True, blank=True)
    order = models.PositiveIntegerField(null=True, blank=True)

    objects = OriginQuerySet.as_manager()

    @property
    def known(self) -> Counts:
        return Counts(self.known_right, self.known_wrong, self.known_missed, self.known_rest)

    @property
    def unknown(self) -> Counts:
        return Counts(self.unknown_right, self.unknown_wrong, self.unknown_missed, self.unknown_rest)

    @property
    def label(self) -> str:
        if not self.setting:
            return f"{self.learner} learner"
        return f"{self.setting}, N={self.min_count}, {pruning_label(self.confidence)}"


def pruning_label(confidence: float | None) -> str:
    return "unpruned" if confidence == 1 else f"pruned at {confidence:g}"


#: What `origin_row_json` takes.
ORIGIN_FIELDS = (
    *("id", "learner", "setting", "min_count", "confidence", "selected", "weight", "order"),
    *(f"{part}_{count}" for part in ("known", "unknown") for count in Counts._fields),
)


def origin_json(origin: Origin) -> dict[str, Any]:
    """An origin as exports and the API give it. It makes no query."""
    return origin_row_json([getattr(origin, name) for name in ORIGIN_FIELDS])


def origin_row_json(row: Sequence[Any]) -> dict[str, Any]:
    """From plain values, since building a model for each origin took half of an export's time."""
    pk, learner, setting, min_count, confidence, selected, weight, order, *counts = row
    return {
        "id": pk,
        "learner": learner,
        "setting": setting or None,
        "min_count": min_count,
        "confidence": confidence,
        "selected": selected,
        "known": dict(zip(Counts._fields, counts[:4], strict=True)),
        "unknown": dict(zip(Counts._fields, counts[4:], strict=True)),
        "weight": weight,
        "order": order,
    }


class Counted(models.Model):
    """The revision of a word that the counts of all its rules are for."""

    word = models.OneToOneField(Word, models.CASCADE, primary_key=True, related_name="counted")
    revision = models.PositiveIntegerField()
