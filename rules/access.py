"""Pages and endpoints get their rules and events here, checked against the user's role in the corpus."""

from collections.abc import Collection

from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from corpus.access import find_corpus, get_corpus
from corpus.models import Role, Word
from corpus.tokens import fold
from rules.models import Event, Rule
from wsdreview.accounts.access import AnyRequest
from wsdreview.errors import InputError


def find_word(request: AnyRequest, corpus_name: str, name: str, role: Role = Role.READER) -> Word:
    """By its name, or by a lemma that only one word has."""
    corpus = get_corpus(request, corpus_name, role)
    if word := corpus.words.visible().filter(name=name).first():
        return word
    words = list(corpus.words.visible().filter(lemma=fold(name)).order_by("name"))
    if not words:
        raise Http404(f"{corpus.name} has no word “{name}”.")
    if len(words) > 1:
        raise InputError(f"Say which word you mean: {', '.join(map(str, words))}.")
    return words[0]


def rule_of(word: Word, rule_id: int) -> Rule:
    """A rule of a word that the user has been given."""
    rule = get_object_or_404(word.rules.visible().select_related("sense"), pk=rule_id)
    rule.corpus = word.corpus
    return rule


def get_rules(request: AnyRequest, ids: Collection[int], role: Role = Role.READER) -> list[Rule]:
    """Rules of one corpus, in the order given. Their `corpus` carries the user's role."""
    found = Rule.objects.visible().select_related("word", "sense").in_bulk(ids)
    corpus_ids = {rule.corpus_id for rule in found.values()}
    if len(found) < len(set(ids)) or len(corpus_ids) != 1:
        raise Http404
    corpus = find_corpus(request, Q(pk=corpus_ids.pop()), role)
    for rule in found.values():
        rule.corpus = rule.word.corpus = corpus
    return [found[pk] for pk in dict.fromkeys(ids)]


def get_rule(request: AnyRequest, rule_id: int, role: Role = Role.READER) -> Rule:
    return get_rules(request, [rule_id], role)[0]


def get_event(request: AnyRequest, event_id: int, role: Role = Role.ANNOTATOR) -> Event:
    corpus = find_corpus(request, Q(events=event_id), role)
    event = get_object_or_404(Event, pk=event_id)
    event.corpus = corpus
    return event
