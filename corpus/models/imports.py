from typing import Self

from django.db import models

from corpus.models.corpora import Corpus


class ImportQuerySet(models.QuerySet["Import"]):
    def visible(self) -> Self:
        return self.filter(done=True)


class Import(models.Model):
    """One attempt at storing one upload. Its sentences and instances are visible once it is `done`.

    An upload that holds several splits has a row for each, because test sets reuse the ids of their training sets.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    #: A hash of the whole upload.
    digest = models.CharField(max_length=64)
    #: The hash of each corpus file, and the words that were asked for, if not all. They tell what is already stored.
    files = models.JSONField(default=list)
    words = models.JSONField(default=list)
    #: By a file's hash, the names of the words that it left out because an earlier import had them.
    repeats = models.JSONField(default=dict)
    #: The split that its instances came in, and how many they are.
    split = models.CharField(max_length=5, default="train")
    size = models.PositiveIntegerField(default=0)
    #: Which of "tags" and "parse" (see `Feature.needs`) most of its sentences lack.
    lacks = models.JSONField(default=list)
    #: The parts into which its sentences' tokens split a word of their text, by that word.
    contractions = models.JSONField(default=dict)
    #: The job attempt that wrote it and, until it is done, the senses to take back if that attempt is abandoned.
    attempt = models.CharField(max_length=40, blank=True, db_index=True)
    new_senses = models.JSONField(default=list)
    done = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = ImportQuerySet.as_manager()
