from dataclasses import fields
from typing import Self

from django.db import models

from corpus.models.imports import Import
from corpus.models.words import Word
from corpus.tokens import Tokens

TOKEN_FIELDS = [field.name for field in fields(Tokens)]


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class Sentence(models.Model):
    """The fields of `Tokens`, with the sentence's translation and the text around it."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="sentences")
    text = models.TextField()
    forms = models.JSONField()
    lemmas = models.JSONField(default=list)
    tags = models.JSONField(default=list)
    heads = models.JSONField(default=list)
    relations = models.JSONField(default=list)
    tagset = models.CharField(max_length=12, blank=True)
    context = models.JSONField(default=list)
    translation = models.TextField(blank=True)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    def tokens(self) -> Tokens:
        return Tokens(*(getattr(self, name) for name in TOKEN_FIELDS))


class InstanceQuerySet(models.QuerySet["Instance"]):
    def visible(self) -> Self:
        return self.filter(source__done=True)


class Instance(models.Model):
    """One occurrence of a word."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="instances")
    word = models.ForeignKey(Word, models.CASCADE, related_name="instances", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="instances")
    position = models.PositiveIntegerField()
    #: The token's form, if its lemma is not the word's. A release finds the word in new text by these too.
    alias = models.TextField(blank=True)
    #: Ids of its senses, in the source's order. Empty when untagged.
    sense_ids = models.JSONField(default=list)
    external_id = models.CharField(max_length=200, blank=True)
    split = models.CharField(max_length=5, choices=Split, default=Split.TRAIN)
    #: How sure the aligner was of an automatic tag. Null for a tag that a person gave or confirmed.
    confidence = models.FloatField(null=True, blank=True)

    objects = InstanceQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["word", "sense_ids", "split", "source"], name="senses_of_a_word"),
            models.Index(fields=["source"], condition=models.Q(confidence__isnull=False), name="automatic_tags"),
            models.Index(fields=["word"], condition=~models.Q(alias=""), name="aliases"),
            models.Index(fields=["source", "split"], condition=~models.Q(split=Split.TRAIN), name="held_out"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["source", "word", "external_id"],
                condition=~models.Q(external_id=""),
                name="one_instance_an_external_id",
            ),
            models.CheckConstraint(condition=models.Q(split__in=Split.values), name="known_split"),
        ]
