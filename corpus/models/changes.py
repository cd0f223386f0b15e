from django.db import models

from corpus.models.instances import Instance
from corpus.models.words import Sense, Word
from wsdreview.accounts.models import User


class Change(models.Model):
    """One change to an instance's tag or to a sense's description. Changes are only ever added: an undo is one too."""

    class Action(models.TextChoices):
        RETAG = "retag"
        CONFIRM = "confirm"
        DESCRIBE = "describe"
        UNDO = "undo"

    word = models.ForeignKey(Word, models.CASCADE, related_name="changes")
    instance = models.ForeignKey(Instance, models.CASCADE, null=True, blank=True, related_name="changes")
    sense = models.ForeignKey(Sense, models.CASCADE, null=True, blank=True, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    #: Fields of the instance or sense, as they were and as they became.
    before = models.JSONField()
    after = models.JSONField()
    #: What happened, in words that use the senses' labels of the time.
    summary = models.TextField()
    undoes = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="undone_by")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(instance__isnull=True) ^ models.Q(sense__isnull=True), name="change_has_one_subject"
            )
        ]

    @property
    def subject(self) -> Instance | Sense:
        subject = self.instance or self.sense
        assert subject is not None
        return subject
