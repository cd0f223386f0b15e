"""Every review action changes rules through `record`, which logs it so that it can be undone."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from corpus.columns import relabelled
from corpus.models import Corpus, Sense, Word
from rules.models import Event, Rule, Status, Verdict
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError

State = dict[str, Any]
VERDICT_FIELDS = ("useful", "unexpected", "comment")
REASONS_FOR_REVIEW = ("passes_filter", "passes_evidence", "proposed", "author_id")

#: An action cannot be undone once one of these has changed again. A later change to anything else just stays.
_GUARDED = {"superseded_by_id", "decision", "merged_into_id"}
#: These actions cannot be undone once anything that they set has changed again.
_ALL_OR_NOTHING = {Event.Action.ORDER, Event.Action.KIND}
_FOR_MANAGERS = {Event.Action.DECIDE, Event.Action.MERGE_SENSE, Event.Action.ORDER, Event.Action.KIND}


def lock_words(ids: Iterable[int]) -> None:
    """Until the transaction ends, others who review these words wait. Runs can still add rules to them."""
    list(Word.objects.select_for_update(no_key=True).filter(pk__in=set(ids)).order_by("pk").values_list("pk"))


def locked(rules: Sequence[Rule]) -> list[Rule]:
    """The rules as they are now, which they will stay until the transaction ends."""
    lock_words(rule.word_id for rule in rules)
    fresh = Rule.objects.select_related("corpus", "word", "sense").in_bulk([rule.pk for rule in rules])
    return [fresh[pk] for pk in dict.fromkeys(rule.pk for rule in rules)]


def outcome_of(acceptances: Sequence[bool], needed: int, decision: str) -> str:
    if len(set(acceptances)) > 1:
        return decision or Status.DISPUTED.value
    if len(acceptances) < needed:
        return ""
    return Status.ACCEPTED.value if acceptances[0] else Status.REJECTED.value


def record(
    subject: Rule | Sense,
    actor: User,
    action: Event.Action,
    change: State,
    *,
    cause: Event | None = None,
    undoes: Event | None = None,
) -> Event:
    """Set the subject's fields, and under "verdict" the actor's verdict. The caller holds the word's lock."""
    if isinstance(subject, Rule) and _reopens_dispute(subject, actor, action, change):
        change = change | {"decision": ""}
    before = _state(subject, actor, change)
    fields = {name: value for name, value in change.items() if name != "verdict"}
    if isinstance(subject, Rule):
        if "verdict" in change:
            _set_verdict(subject, actor, change["verdict"])
        if change.keys() & {"verdict", "decision"}:
            fields["outcome"] = _outcome(subject, fields.get("decision", subject.decision))
        fields["version"] = subject.version + bool(_GUARDED & change.keys())
    type(subject).objects.filter(pk=subject.pk).update(**fields)
    for name, value in fields.items():
        setattr(subject, name, value)
    if isinstance(subject, Sense):
        relabelled(subject.word)
    return Event.objects.create(
        corpus_id=subject.word.corpus_id,
        rule=subject if isinstance(subject, Rule) else None,
        sense=subject if isinstance(subject, Sense) else None,
        actor=actor,
        action=action,
        before=before,
        after=change,
        cause=cause,
        undoes=undoes,
    )


def _reopens_dispute(rule: Rule, actor: User, action: Event.Action, change: State) -> bool:
    """A manager's decision was about the verdicts that disagreed then. It does not settle a later disagreement."""
    if not rule.decision or not change.get("verdict") or action in (Event.Action.FOLLOW, Event.Action.UNDO):
        return False
    accepting = {verdict.user_id: verdict.accepts for verdict in rule.verdicts.all()}
    afterwards = accepting | {actor.pk: change["verdict"]["useful"] or change["verdict"]["unexpected"]}
    return len(set(accepting.values())) < 2 <= len(set(afterwards.values()))


def _state(subject: Rule | Sense, actor: User, names: Iterable[str]) -> State:
    verdict = Verdict.objects.filter(rule=subject.pk, user=actor).values(*VERDICT_FIELDS)
    return {name: verdict.first() if name == "verdict" else getattr(subject, name) for name in names}


def _set_verdict(rule: Rule, user: User, verdict: State | None) -> None:
    own = Verdict.objects.filter(rule=rule, user=user)
    if verdict is None:
        own.delete()
    elif not own.update(**verdict, updated=timezone.now()):
        Verdict.objects.create(rule=rule, user=user, **verdict, updated=timezone.now())


def _outcome(rule: Rule, decision: str) -> str:
    acceptances = [any(marks) for marks in rule.verdicts.values_list("useful", "unexpected")]
    return outcome_of(acceptances, rule.corpus.verdicts_needed, decision)


def may_undo(event: Event, user: User, corpus: Corpus) -> bool:
    """People undo their own actions. Managers also undo others', except their verdicts."""
    if event.action in _FOR_MANAGERS:
        return corpus.can_manage
    if event.actor_id == user.pk:
        return corpus.can_annotate
    return corpus.can_manage and event.action != Event.Action.VERDICT


def latest_undoable(corpus: Corpus, user: User) -> Event:
    own = corpus.events.filter(actor=user, cause=None, undoes=None, undone_by=None)
    if event := own.order_by("-pk").first():
        return event
    raise InputError("You have nothing left to undo in this corpus.")


@transaction.atomic
def undo(*, event: Event, user: User, corpus: Corpus) -> Event:
    """Take back an action with all its effects, whichever of them `event` is. Returns the action's first event."""
    action = event.cause or event
    if not may_undo(action, user, corpus):
        who = "a manager" if action.action in _FOR_MANAGERS else "the person who did this"
        raise PermissionDenied(f"Only {who} can undo it.")
    steps = [action, *action.effects.select_related("actor", "rule").order_by("pk")]
    lock_words(step.subject.word_id for step in steps)
    if action.undoes_id or Event.objects.filter(undoes=action).exists():
        raise ConflictError("That has been undone already.")
    _refuse_if_merged_since(action, steps)
    _refuse_if_built_on(steps)
    undoing = Event.objects.create(
        corpus=corpus, rule=action.rule, sense=action.sense, actor=user, action=Event.Action.UNDO, undoes=action
    )
    for step in reversed(steps):
        strict = step.action in _ALL_OR_NOTHING or (step is action and step.action == Event.Action.VERDICT)
        change = _reversal(step, strict=strict)
        # A verdict is always recorded under its owner's name.
        actor = step.actor if "verdict" in change else user
        record(step.subject, actor, Event.Action.UNDO, change, cause=undoing)
    return action


def _refuse_if_merged_since(action: Event, steps: Sequence[Event]) -> None:
    """A merge of senses has passed the action's results on to other rules, where undoing it would not reach them."""
    senses = {step.rule.sense_id for step in steps if step.rule}
    later = Event.objects.filter(sense__in=senses, action=Event.Action.MERGE_SENSE, undone_by=None, pk__gt=action.pk)
    if merge := later.first():
        raise ConflictError(
            f"{merge.actor} has since merged the sense “{merge.sense}” of {merge.subject.word} into another. "
            "A manager must undo that first, on the word's page."
        )


def _refuse_if_built_on(steps: Sequence[Event]) -> None:
    """A rule that the action brought under review may since have replaced others, or been replaced."""
    made = [step for step in steps if any(step.after.get(reason) for reason in REASONS_FOR_REVIEW)]
    # An edit of a rule that only a merge of senses gave its sense would keep that sense.
    followed = [step.rule_id for step in made if step.action == Event.Action.FOLLOW]
    involved = Q(rule__superseded_by__in=[step.rule_id for step in made]) | Q(rule__in=followed)
    later = Event.objects.filter(involved, action=Event.Action.SUPERSEDE, pk__gt=steps[-1].pk, cause__undone_by=None)
    if event := later.exclude(rule__superseded_by=None).select_related("actor", "rule").last():
        raise ConflictError(f"{event.actor} has since edited or merged “{event.rule}”. Undo that first, on its card.")


def changed_since(event: Event, subject: Rule | Sense) -> set[str]:
    """What the event set that its subject, as just read, no longer has."""
    return {name for name, value in _state(subject, event.actor, event.after).items() if value != event.after[name]}


def _reversal(step: Event, *, strict: bool) -> State:
    subject = step.subject
    subject.refresh_from_db()
    changed = changed_since(step, subject)
    if changed & _GUARDED or (strict and changed):
        raise ConflictError(f"“{subject}” has changed again since then. Undo the later change first.")
    if step.rule and step.before.get("superseded_by_id") and "superseded_by_id" in step.after:
        replacement = Rule.objects.get(pk=step.before["superseded_by_id"])
        if step.rule in successors(replacement):
            raise ConflictError(f"“{replacement}” has since been merged into “{subject}”. Undo that first.")
    return {name: value for name, value in step.before.items() if name not in changed}


def successors(rule: Rule) -> list[Rule]:
    """The rule that replaced this one, the one that replaced that, and so on."""
    chain = []
    while rule.superseded_by:
        rule = rule.superseded_by
        chain.append(rule)
    return chain
