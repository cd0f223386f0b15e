"""Verdicts, and managers' rulings where they disagree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import transaction

from corpus.models import Corpus, Role
from rules.models import Event, Rule, Status, Verdict
from rules.services.history import lock_words, locked, outcome_of, record
from rules.services.stamps import restamp
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError

MAX_COMMENT = 4000
MAX_BULK = 500


@dataclass(frozen=True)
class Marks:
    useful: bool
    unexpected: bool
    #: None keeps the comment of the user's earlier verdict.
    comment: str | None = None


def marks_named(name: str, comment: str | None = None) -> Marks:
    """One of the four verdicts, by the name that forms send."""
    if name not in ("useful", "unexpected", "both", "reject"):
        raise InputError("A verdict is useful, unexpected, both or reject.")
    return Marks(name in ("useful", "both"), name in ("unexpected", "both"), comment and comment.strip())


@transaction.atomic
def judge(*, rules: Sequence[Rule], user: User, marks: Marks | None) -> Event | None:
    """Give the user's verdict on each rule, or with None withdraw it. Returns None if that changes nothing.

    A rule that someone has just replaced still takes the verdict, so that none is lost.
    """
    if len(rules) > MAX_BULK:
        raise InputError(f"Judge at most {MAX_BULK} rules at once.")
    if marks and len(marks.comment or "") > MAX_COMMENT:
        raise InputError(f"A comment has at most {MAX_COMMENT:,} characters.")
    first = None
    rules = locked(rules)
    earlier = {verdict.rule_id: verdict for verdict in Verdict.objects.filter(rule__in=rules, user=user)}
    for rule in rules:
        if marks and rule.sense.merged_into_id and not rule.superseded_by_id:
            raise ConflictError(f"The sense {rule.sense} has been merged into another. Induce this word's rules again.")
        own = earlier.get(rule.pk)
        before = Marks(own.useful, own.unexpected, own.comment) if own else None
        after = marks
        if marks and marks.comment is None:
            after = Marks(marks.useful, marks.unexpected, own.comment if own else "")
        if after != before:
            event = record(rule, user, Event.Action.VERDICT, {"verdict": after and asdict(after)}, cause=first)
            first = first or event
    return first


@transaction.atomic
def decide(*, rule: Rule, user: User, accept: bool, version: int | None = None) -> Event:
    """Settle a dispute. `version` is the rule's as the manager saw it; without it, a settled one stays settled."""
    [rule] = locked([rule])
    if len({verdict.accepts for verdict in rule.verdicts.all()}) < 2:
        raise ConflictError("The verdicts on this rule don't disagree, so there is nothing to decide.")
    if rule.decision if version is None else version != rule.version:
        raise ConflictError(f"Someone has changed this rule meanwhile: it is now {rule.status}.")
    decision = Status.ACCEPTED if accept else Status.REJECTED
    return record(rule, user, Event.Action.DECIDE, {"decision": decision.value})


def settle_again(corpus: Corpus) -> None:
    """Bring outcomes in line with a changed number of needed verdicts, inside that change's transaction."""
    verdicts = Verdict.objects.filter(rule__corpus=corpus)
    lock_words(word_ids := list(verdicts.values_list("rule__word", flat=True).distinct()))
    acceptances = defaultdict(list)
    for pk, outcome, decision, *marks in verdicts.values_list(
        "rule", "rule__outcome", "rule__decision", "useful", "unexpected"
    ):
        acceptances[pk, outcome, decision].append(any(marks))
    changed = [
        Rule(pk=pk, outcome=due)
        for (pk, outcome, decision), given in acceptances.items()
        if (due := outcome_of(given, corpus.verdicts_needed, decision)) != outcome
    ]
    Rule.objects.bulk_update(changed, ["outcome"], batch_size=500)
    restamp(word_ids)


def sees_others(rule: Rule, corpus: Corpus, *, has_judged: bool) -> bool:
    """Verdicts are blind: others' show after one's own. Readers and managers also see them once there is an outcome."""
    return has_judged or (corpus.role != Role.ANNOTATOR and bool(rule.outcome))


def visible_verdicts(rule: Rule, corpus: Corpus, user: User) -> list[Verdict]:
    verdicts = list(rule.verdicts.select_related("user").order_by("updated"))
    has_judged = any(verdict.user_id == user.pk for verdict in verdicts)
    return verdicts if sees_others(rule, corpus, has_judged=has_judged) else []
