from django.db import models
from django.urls import reverse

from corpus.models import Corpus, Word
from evaluation.scoring.scorer import Score
from wsdreview.accounts.models import User
from wsdreview.jobs.models import Job

MAX_LABEL = 80


class Protocol(models.TextChoices):
    TEST = "test", "test split"
    FOLDS = "cross-validation", "cross-validation"


class Evaluation(models.Model):
    """One system's answers on a corpus. Its results count once it is `done`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="evaluations")
    #: A key of `evaluation.systems.SYSTEMS`, or "answers" or "translations" for an upload.
    system = models.CharField(max_length=20)
    label = models.CharField(max_length=MAX_LABEL)
    options = models.JSONField(default=dict)
    protocol = models.CharField(max_length=20, choices=Protocol)
    #: The language of the system's translations, or "" if it answers with senses.
    language = models.CharField(max_length=12, blank=True)
    done = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    #: Set by `evaluation.services.results.with_scores`.
    score: Score = Score()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("evaluation", args=[self.corpus.name, self.pk])

    @property
    def scored_on(self) -> str:
        """A system that ran elsewhere was not cross-validated, although it answers the same instances."""
        if self.protocol == Protocol.TEST:
            return "test split"
        return "training split" if self.system in ("answers", "translations") else "training split, cross-validated"


class Result(models.Model):
    """An evaluation's answers for one word. They are scored against the senses as those now stand."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="results", db_index=False)
    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    #: For the id of each instance that was asked, its labels with their shares: none if it was not attempted.
    answers = models.JSONField()
    #: The id of the sense behind each of those labels, through which an answer follows a renaming or a merge.
    sense_ids = models.JSONField(default=dict)
    #: For a system that translates, each instance's `Rendering`, from which its answer is derived.
    renderings = models.JSONField(default=dict)
    #: For a system that learns from parallel text, how often the word occurs there.
    occurrences = models.PositiveIntegerField(null=True)

    correct = models.FloatField(default=0)
    attempted = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    #: What those three were counted from: the word's revision and, for translations, a digest of its glosses.
    basis = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "word"], name="one_result_a_word")]

    @property
    def score(self) -> Score:
        return Score(self.correct, self.attempted, self.total)


class SenseHierarchy(models.Model):
    """A corpus's Senseval sense map, for scoring at coarse and mixed grain."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="+")
    ancestors = models.JSONField()


class SuiteScore(models.Model):
    """An MT system's result on a MuCoW suite, which brings its own sentences."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="suite_scores")
    label = models.CharField(max_length=MAX_LABEL)
    suite = models.CharField(max_length=255)
    #: What `evaluation.mt.mucow.score_suite` returned.
    result = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def get_absolute_url(self) -> str:
        return reverse("suite-score", args=[self.corpus.name, self.pk])
