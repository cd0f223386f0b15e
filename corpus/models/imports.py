from django.db import models

from corpus.models.corpora import Corpus


class Import(models.Model):
    """One attempt at storing one upload. Its sentences and instances are visible once it is `done`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    done = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
