"""Gets the parts of a word by id, through the membership check of `corpus.access`."""

from django.db.models import Q
from django.shortcuts import get_object_or_404

from corpus.access import find_corpus
from corpus.models import Change, Instance, Role, Sense, Split
from wsdreview.accounts.access import AnyRequest


def get_instance(request: AnyRequest, instance_id: int, role: Role = Role.READER) -> Instance:
    """An instance outside the test split. Its `word.corpus` carries the user's role."""
    corpus = find_corpus(request, Q(words__instances=instance_id), role)
    instances = Instance.objects.visible().exclude(split=Split.TEST).select_related("word", "sentence")
    instance = get_object_or_404(instances, pk=instance_id)
    instance.word.corpus = corpus
    return instance


def get_sense(request: AnyRequest, sense_id: int, role: Role = Role.READER) -> Sense:
    """A sense whose `word.corpus` carries the user's role."""
    corpus = find_corpus(request, Q(words__senses=sense_id), role)
    sense = get_object_or_404(Sense.objects.select_related("word"), pk=sense_id, word__size__gt=0)
    sense.word.corpus = corpus
    return sense


def get_change(request: AnyRequest, change_id: int, role: Role = Role.READER) -> Change:
    """A change whose `word.corpus` carries the user's role."""
    corpus = find_corpus(request, Q(words__changes=change_id), role)
    change = get_object_or_404(Change.objects.select_related("word"), pk=change_id)
    change.word.corpus = corpus
    return change
