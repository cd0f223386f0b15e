"""Merging one sense into another, with its rules and their verdicts following."""

from django.db import transaction

from corpus.columns import load_table
from corpus.models import Sense
from rules.engine.conditions import features_of
from rules.models import Event, Rule, Status
from rules.services.editing import draft_rule, stored
from rules.services.history import REASONS_FOR_REVIEW, VERDICT_FIELDS, lock_words, record, successors
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError


def merge_senses(*, sense: Sense, into: Sense, user: User) -> Event:
    """Count the sense's instances as `into`. Each of its rules is superseded by the same conditions with that sense."""
    if sense == into or sense.word_id != into.word_id:
        raise InputError("Choose two different senses of the same word.")
    word = sense.word
    rules = sense.rules.visible().exclude(status__in=[Status.SUPERSEDED, Status.DROPPED], verdicts=None)
    replaced = sense.rules.visible().filter(status=Status.SUPERSEDED).order_by("pk")
    load_table(word, features_of(*(rule.tests for rule in [*rules, *replaced])))
    with transaction.atomic():
        lock_words([word.pk])
        if Sense.objects.filter(pk__in=[sense.pk, into.pk], merged_into__isnull=False).exists():
            raise ConflictError("One of these senses has been merged already.")
        event = record(sense, user, Event.Action.MERGE_SENSE, {"merged_into_id": into.pk})
        earlier = list(replaced.values_list("pk", flat=True))
        for rule in rules.filter(superseded_by=None).select_related("corpus", "word").order_by("pk"):
            twin = stored(draft_rule(word, rule.tests, into))
            _follow(rule, [twin, *successors(twin)], user, event)
        for rule in Rule.objects.filter(pk__in=earlier).order_by("pk"):
            # What was edited away stays away when a later run finds it with the other sense.
            twin = stored(draft_rule(word, rule.tests, into))
            if twin.status == Status.DROPPED and twin not in (line := successors(rule)):
                record(twin, user, Event.Action.SUPERSEDE, {"superseded_by_id": line[-1].pk}, cause=event)
    return event


def _follow(rule: Rule, line: list[Rule], user: User, cause: Event) -> None:
    """`line` is the rule's twin in the other sense, and then its successors."""
    twin = line[0]
    if rule in line:
        # The twin was once edited into this very rule, which cannot stay.
        record(twin, user, Event.Action.RESTORE, {"superseded_by_id": None}, cause=cause)
    is_new = twin.status == Status.DROPPED
    inherited = {name: getattr(rule, name) for name in REASONS_FOR_REVIEW if not getattr(twin, name)}
    if is_new:
        inherited |= {"kind": rule.kind, "rank": rule.rank, "decision": rule.decision}
    record(twin, user, Event.Action.FOLLOW, inherited, cause=cause)
    for verdict in rule.verdicts.exclude(user__in=twin.verdicts.values("user")).select_related("user"):
        # A rule may have been rejected for its sense alone, which says nothing against a twin that stands by itself.
        if verdict.accepts or is_new:
            copy = {name: getattr(verdict, name) for name in VERDICT_FIELDS}
            record(twin, verdict.user, Event.Action.FOLLOW, {"verdict": copy}, cause=cause)
    record(rule, user, Event.Action.SUPERSEDE, {"superseded_by_id": twin.pk}, cause=cause)
