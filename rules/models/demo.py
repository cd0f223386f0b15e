from django.db import models

from corpus.models import Corpus


class Demo(models.Model):
    """The site's one record of the demo. It outlives the corpus, so that a deleted demo stays deleted."""

    corpus = models.OneToOneField(Corpus, models.SET_NULL, null=True, related_name="+")
    loaded = models.BooleanField(default=False)
