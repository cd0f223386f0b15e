"""Managers' control over how a word's rules combine: the order of decisive rules, and each rule's kind."""

from collections.abc import Sequence

from django.db import transaction

from corpus.models import Word
from rules.models import Kind, Rule
from rules.services.history import lock_words
from rules.services.rulesets import APPLIED
from wsdreview.errors import ConflictError, InputError


@transaction.atomic
def set_order(*, word: Word, rule_ids: Sequence[int]) -> None:
    """These rules are tried first, in this order. All others follow by precision, so no ids restores the default."""
    if len(set(rule_ids)) < len(rule_ids):
        raise InputError("The order names a rule twice.")
    lock_words([word.pk])
    rules = word.rules.visible().filter(kind=Kind.DECISIVE, status__in=APPLIED["selected"]).only("word").in_bulk()
    if strangers := [pk for pk in rule_ids if pk not in rules]:
        raise ConflictError(f"Rule {strangers[0]} is not an accepted or selected decisive rule of {word}.")
    word.rules.filter(rank__isnull=False).update(rank=None)
    for rank, pk in enumerate(rule_ids, 1):
        rules[pk].rank = rank
    Rule.objects.bulk_update([rules[pk] for pk in rule_ids], ["rank"], batch_size=200)


@transaction.atomic
def set_kind(*, rule: Rule, kind: str) -> None:
    lock_words([rule.word_id])
    Rule.objects.filter(pk=rule.pk).exclude(kind=kind).update(kind=kind, rank=None)
    rule.refresh_from_db(fields=["kind", "rank"])
