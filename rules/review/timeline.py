"""A rule's history in words, without the verdicts that the viewer may not see yet."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch, Q

from corpus.models import Corpus
from rules.models import Event, Rule, Verdict
from rules.models.review import verdict_label
from rules.services.history import may_undo
from rules.services.verdicts import sees_others
from wsdreview.accounts.models import User

_WORDS = {
    Event.Action.WRITE: "wrote this rule",
    Event.Action.EDIT: "made this rule by editing",
    Event.Action.MERGE: "made this rule by merging",
    Event.Action.SUPERSEDE: "replaced this rule with",
    Event.Action.RESTORE: "restored this rule",
    Event.Action.FOLLOW: "merged senses, which led to this rule",
}
_UNDONE = {
    Event.Action.VERDICT: "a verdict",
    Event.Action.WRITE: "the writing of this rule",
    Event.Action.EDIT: "an edit",
    Event.Action.MERGE: "a merge",
    Event.Action.RESTORE: "the restoring of a rule",
    Event.Action.DECIDE: "a decision",
    Event.Action.ORDER: "a change of order",
    Event.Action.KIND: "a change of kind",
    Event.Action.MERGE_SENSE: "a merge of senses",
}


@dataclass(frozen=True)
class Entry:
    id: int
    created: datetime
    actor: str
    action: str
    text: str
    #: The rules that `text` leads up to.
    rules: list[Rule]
    comment: str
    undone: bool
    can_undo: bool


def undo_notice(action: Event) -> str:
    """What to tell the user who has just undone the action."""
    notice = f"Undid {_UNDONE[Event.Action(action.action)]}."
    if not (sense := action.sense):
        if action.action == Event.Action.VERDICT and action.before.get("verdict") and action.after["verdict"]:
            notice = "Undid a change to a verdict or its comment."
        return f"{notice} {action.subject.word}: {action.rule}"[:200]
    notice += f" “{sense}” is a sense of {sense.word} again, with its rules."
    judged = Verdict.objects.filter(rule__sense=action.after["merged_into_id"], updated__gt=action.created)
    if judged.exists() or sense.word.studies.filter(run__finished__gt=action.created).exists():
        notice += " Other rules were learnt or judged while the senses were one: check them, and start a new run."
    return notice


def timeline(rule: Rule, corpus: Corpus, user: User) -> list[Entry]:
    """Newest first."""
    superseded = Event.objects.filter(action=Event.Action.SUPERSEDE).select_related("rule__sense").order_by("pk")
    events = list(
        rule.events.select_related("actor", "undone_by", "undoes", "cause__undone_by", "cause__undoes", "cause__actor")
        .prefetch_related(Prefetch("effects", superseded))
        .order_by("-pk")
    )
    replacements = Rule.objects.select_related("sense").in_bulk(
        [event.after["superseded_by_id"] for event in events if event.action == Event.Action.SUPERSEDE]
    )
    unmerged = _unmerged(rule, events)
    open_to_user = sees_others(rule, corpus, has_judged=rule.verdicts.filter(user=user).exists())
    entries = []
    for event in events:
        if event.undoes_id or (event.action == Event.Action.UNDO and not event.after):
            continue  # The effects of an undo say what it did.
        action = event.cause or event
        undone = hasattr(action, "undone_by")
        shown = open_to_user or event.actor_id == user.pk
        if not shown and event.action == Event.Action.FOLLOW and "verdict" in event.after:
            continue  # Only some verdicts follow, so the line alone would tell which this was.
        reverses = action.undoes or action.action == Event.Action.RESTORE
        verdict = event.after.get("verdict") if shown and not reverses else None
        if event.action == Event.Action.SUPERSEDE:
            linked = [replacements[event.after["superseded_by_id"]]]
        elif event.action == Event.Action.RESTORE and not event.after:
            linked = unmerged[action.pk]
        else:
            linked = [step.rule for step in event.effects.all() if step.rule]
        entries.append(
            Entry(
                id=event.pk,
                created=event.created,
                actor=(action if reverses else event).actor.username,
                action=event.action,
                text=_words(event, shown=shown),
                rules=linked,
                comment=verdict["comment"] if verdict else "",
                undone=undone,
                can_undo=not undone and not action.undoes and may_undo(action, user, corpus),
            )
        )
    return entries


def _unmerged(rule: Rule, events: list[Event]) -> dict[int, list[Rule]]:
    """The sources that each action brought back from this rule, by the id of its first event."""
    actions = [event.cause_id for event in events if event.action == Event.Action.RESTORE and event.cause_id]
    steps = Event.objects.filter(Q(pk__in=actions) | Q(cause__in=actions)).select_related("rule__sense")
    sources = defaultdict(list)
    for step in steps.order_by("pk"):
        if step.rule and step.before.get("superseded_by_id") == rule.pk:
            sources[step.cause_id or step.pk].append(step.rule)
    return sources


def _words(event: Event, *, shown: bool) -> str:
    if event.cause and event.cause.undoes:
        return f"undid {_UNDONE[Event.Action(event.cause.undoes.action)]}"
    if event.action == Event.Action.RESTORE and "superseded_by_id" not in event.after:
        return "restored its last source, which took back the verdict given with it" if event.after else "unmerged"
    if event.action == Event.Action.DECIDE:
        return f"settled the dispute: {event.after['decision']}"
    if event.action == Event.Action.ORDER:
        rank = event.after["rank"]
        return f"put this rule at place {rank} in the order" if rank else "gave this rule its default place"
    if event.action == Event.Action.KIND:
        return f"made this rule {event.after['kind']}"
    if event.action not in (Event.Action.VERDICT, Event.Action.FOLLOW) or "verdict" not in event.after:
        return _WORDS[Event.Action(event.action)]
    verdict = event.after["verdict"]
    if verdict is None:
        return "withdrew their verdict"
    label = verdict_label(verdict["useful"], verdict["unexpected"]) if shown else "hidden until you give yours"
    verb = "had a verdict follow a merge of senses" if event.action == Event.Action.FOLLOW else "gave a verdict"
    return f"{verb}: {label}"
