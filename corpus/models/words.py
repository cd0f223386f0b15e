from collections.abc import Mapping
from functools import cached_property
from typing import Self

from django.db import models

from corpus.models.corpora import Corpus
from corpus.tokens import fold


class WordQuerySet(models.QuerySet["Word"]):
    def visible(self) -> Self:
        return self.filter(size__gt=0)

    def called(self, name: str) -> Self:
        """Those that have this name, or this lemma in any part of speech."""
        return self.filter(models.Q(name__in=[name, fold(name)]) | models.Q(lemma=fold(name)))


class Word(models.Model):
    """An ambiguous word, such as `come.v`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="words")
    name = models.CharField(max_length=200)
    lemma = models.CharField(max_length=200)
    pos = models.CharField(max_length=12, blank=True)
    #: Instances in finished imports. A word that only an unfinished import has is hidden.
    size = models.PositiveIntegerField(default=0)
    #: Raised by every change to the word's instances or their senses.
    revision = models.PositiveIntegerField(default=0)

    objects = WordQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_word_a_name")]
        indexes = [models.Index(fields=["corpus", "-size", "name"], name="words_by_size")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def glosses(self) -> dict[str, str]:
        """By label, for the senses that have one. For many words, prefetch their senses."""
        return {sense.label: sense.gloss for sense in self.senses.all() if sense.gloss}


class Sense(models.Model):
    word = models.ForeignKey(Word, models.CASCADE, related_name="senses")
    label = models.CharField(max_length=200)
    gloss = models.TextField(blank=True)
    translations = models.JSONField(default=list, blank=True)
    #: Instances keep a merged sense's id and count as the sense that this leads to, so a merge can be undone.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="merged")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word", "label"], name="one_sense_a_label")]

    def __str__(self) -> str:
        return self.label


def after_merges(merged_into: Mapping[int, int | None]) -> dict[int, int]:
    """Given each sense's `merged_into_id`, the id of the sense that each counts as. An absent sense is not merged."""

    def follow(pk: int) -> int:
        return follow(target) if (target := merged_into.get(pk)) else pk

    return {pk: follow(pk) for pk in merged_into}


class StoredColumn(models.Model):
    """A `corpus.table.Column` of a word at a revision. It is derived data, made again when missing."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="columns", db_index=False)
    name = models.CharField(max_length=50)
    revision = models.PositiveIntegerField()
    vocabulary = models.JSONField()
    sizes = models.BinaryField()
    codes = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word", "revision", "name"], name="one_column_a_revision")]
