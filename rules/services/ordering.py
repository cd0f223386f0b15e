"""Managers' control over how a word's rules combine: the order of decisive rules, and each rule's kind."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from corpus.columns import load_table
from corpus.models import Word
from rules.engine.assembly import in_order
from rules.engine.conditions import features_of
from rules.models import Event, Kind, Rule, Status
from rules.services.history import lock_words, locked, record
from rules.services.rulesets import applied_rules, ranked
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError


def decisive_order(word: Word) -> list[int]:
    """The ids of the word's accepted decisive rules, in the order that they are tried."""
    rules = applied_rules(word.rules.filter(kind=Kind.DECISIVE), "accepted")
    table = load_table(word, features_of(*(rule.tests for rule in rules)))
    return [entry.id for entry in in_order(map(ranked, rules), table, table.tagged("train")) if entry.id]


@transaction.atomic
def move_rule(*, rule: Rule, place: int, user: User) -> None:
    """Put the rule at a place, counting from 1. The rules above it keep their places from then on."""
    lock_words([rule.word_id])
    order = [pk for pk in decisive_order(rule.word) if pk != rule.pk]
    order.insert(max(place - 1, 0), rule.pk)
    fixed = {rule.pk, *rule.word.rules.filter(rank__isnull=False).values_list("pk", flat=True)}
    last = max(number for number, pk in enumerate(order) if pk in fixed)
    set_order(word=rule.word, rule_ids=order[: last + 1], user=user)


@transaction.atomic
def set_order(*, word: Word, rule_ids: Sequence[int], user: User) -> None:
    """These rules are tried first, in this order. All others follow by precision, so no ids restores the default."""
    if len(set(rule_ids)) < len(rule_ids):
        raise InputError("The order names a rule twice.")
    lock_words([word.pk])
    orderable = word.rules.visible().filter(kind=Kind.DECISIVE, status=Status.ACCEPTED)
    allowed = set(orderable.values_list("pk", flat=True))
    if strangers := [pk for pk in rule_ids if pk not in allowed]:
        raise ConflictError(f"Rule {strangers[0]} is not an accepted decisive rule of {word}.")
    ranks, first = {pk: rank for rank, pk in enumerate(rule_ids, 1)}, None
    for rule in word.rules.filter(Q(pk__in=ranks) | Q(rank__isnull=False)).select_related("corpus").order_by("pk"):
        if rule.rank != ranks.get(rule.pk):
            event = record(rule, user, Event.Action.ORDER, {"rank": ranks.get(rule.pk)}, cause=first)
            first = first or event


@transaction.atomic
def set_kind(*, rule: Rule, kind: str, user: User) -> None:
    [rule] = locked([rule])
    if rule.kind != kind:
        record(rule, user, Event.Action.KIND, {"kind": kind, "rank": None})
