from functools import lru_cache
from typing import Self

from django.db import models

from corpus.models.corpora import Corpus, Membership, Role
from wsdreview.accounts.models import User
lazy from corpus.alignment import Bitext


class ParallelTextQuerySet(models.QuerySet["ParallelText"]):
    def ready(self) -> Self:
        return self.filter(done=True)

    def visible_to(self, user: User) -> Self:
        """Site admins see every text, and managers those of their corpora and those shared with the site."""
        if user.is_superuser:
            return self.ready()
        managed = Membership.objects.filter(user=user, role=Role.MANAGER).values("corpus")
        return self.ready().filter(models.Q(corpus__in=managed) | models.Q(models.Exists(managed), shared=True))


class ParallelText(models.Model):
    """Sentence pairs. They never change, and are visible once all are stored."""

    name = models.CharField(max_length=80, validators=Corpus._meta.get_field("name").validators[:1])
    source_language = models.CharField(max_length=12)
    target_language = models.CharField(max_length=12)
    #: The corpus that it was uploaded to. A text without one is the site's, imported on the command line.
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, blank=True, related_name="parallel_texts")
    shared = models.BooleanField(default=False)
    size = models.PositiveIntegerField()
    #: Of the pairs, whatever files they came in.
    digest = models.CharField(max_length=64)
    #: The attempt of the job that stores it, so that one that is abandoned can be cleared away.
    attempt = models.CharField(max_length=50, blank=True)
    done = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = ParallelTextQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["name"], condition=models.Q(done=True), name="one_text_a_name")]

    def __str__(self) -> str:
        return self.name

    def managed_by(self, user: User) -> bool:
        return user.is_superuser or user.memberships.filter(corpus=self.corpus_id, role=Role.MANAGER).exists()

    def pairs(self, start: int = 0, stop: int | None = None) -> list[tuple[str, str]]:
        first, offset = divmod(start, PairBatch.SIZE)
        stop = self.size if stop is None else stop
        batches = self.batches.filter(number__range=(first, (stop - 1) // PairBatch.SIZE)).order_by("number")
        stored = batches.values_list("pairs", flat=True).iterator(chunk_size=10)
        return [(source, target) for batch in stored for source, target in batch][offset : offset + stop - start]

    def bitext(self) -> Bitext:
        """The text ready to align. The latest is kept, since the systems of one comparison all read the same."""
        return _bitext(self, self.digest)


@lru_cache(maxsize=1)
def _bitext(text: ParallelText, digest: str) -> Bitext:
    return Bitext(text.pairs(), text.source_language, text.target_language)


class PairBatch(models.Model):
    """Consecutive pairs. A text is read whole or by the page, so a row for each pair would only be slower."""

    SIZE = 1000

    text = models.ForeignKey(ParallelText, models.CASCADE, related_name="batches", db_index=False)
    number = models.PositiveIntegerField()
    pairs = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "number"], name="one_batch_a_number")]
