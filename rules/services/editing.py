"""Writing, editing and merging rules. A rule never changes: the result is another, which supersedes its sources."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import Max

from corpus.columns import current_senses, load_table
from corpus.inventory import sense_counts
from corpus.models import Sense, Word
from corpus.tokens import fold
from rules.engine.conditions import Conditions, features_of
from rules.engine.merging import merged
from rules.models import Event, Kind, Rule, Status
from rules.services.catalogue import build_rule
from rules.services.history import VERDICT_FIELDS, State, changed_since, lock_words, locked, record, successors
from rules.services.stamps import restamp
from rules.services.verdicts import Marks
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError

MAX_SOURCES = 100


class NoEquivalentError(InputError):
    """The rules can be merged only by choosing one of them to keep."""


def offered_senses(word: Word) -> list[Sense]:
    """By label. One that only test instances have is left out, since it would tell reviewers what those are."""
    senses = current_senses(word)
    counts, _ = sense_counts([word], {pk: sense.pk for pk, sense in senses.items()})
    offered = {sense for sense in senses.values() if counts[sense.pk] or sense.gloss or sense.translations}
    if others := set(senses.values()) - offered:
        ruled = Rule.objects.visible().filter(sense__in=others).values_list("sense", flat=True).distinct()
        offered.update(senses[pk] for pk in ruled)
    return sorted(offered, key=lambda sense: fold(sense.label))


def find_sense(word: Word, label: str) -> Sense:
    senses = {sense.label: sense for sense in word.senses.filter(merged_into=None)}
    alike = [sense for known, sense in senses.items() if fold(known) == fold(label.strip())]
    if label in senses or len(alike) == 1:
        return senses.get(label) or alike[0]
    labels = [sense.label for sense in offered_senses(word)]
    listed = ", ".join(labels[:12]) + ", …" * (len(labels) > 12)
    raise InputError(f"{word} has no sense “{label[:60]}”. Its senses are {listed}.")


def draft_rule(word: Word, conditions: Conditions, sense: Sense) -> Rule:
    """The unsaved rule with its counts. This may extract features, so call it before taking a lock."""
    return build_rule(word, conditions, sense, load_table(word, features_of(conditions)))


def stored(draft: Rule) -> Rule:
    """The stored rule with the draft's content, made if there is none."""
    Rule.objects.bulk_create([draft], ignore_conflicts=True)
    same = Rule.objects.filter(word=draft.word, key=draft.key)
    same.filter(pending=True).update(pending=False)
    restamp([draft.word_id])
    return same.select_related("corpus", "word", "sense").get()


def write_rule(
    *,
    word: Word,
    conditions: Conditions,
    sense: Sense,
    user: User,
    sources: Sequence[Rule] = (),
    marks: Marks | None = None,
) -> Rule:
    """Make or find the rule, put it in the sources' place and give it the user's verdict.

    Without `marks`, that verdict is the one with which the user accepted the result or a source, else "useful".
    """
    draft = draft_rule(word, conditions, sense)
    with transaction.atomic():
        lock_words([word.pk])
        sources = locked(sources)
        if Sense.objects.filter(pk=sense.pk, merged_into__isnull=False).exists():
            raise ConflictError(f"The sense {sense} has just been merged into another.")
        for source in sources:
            if source.superseded_by_id:
                raise ConflictError(replacement_notice(source))
        result = stored(draft)
        replaced = [source for source in sources if source != result]
        if sources and not replaced:
            raise InputError("This is the rule as it already is. Change a condition or the sense.")
        change: State = {"verdict": asdict(_verdict(user, [result, *replaced], marks))}
        if result not in sources and not result.author_id:
            change |= {"author_id": user.pk, "kind": Kind.DECISIVE.value}
        if sources and all(source.kind == Kind.EVIDENCE for source in sources):
            # A rule that is in use already is in effect one more source, and keeps its kind.
            change["kind"] = result.kind if result.status == Status.ACCEPTED else Kind.EVIDENCE.value
        if result.rank is None and (ranks := [source.rank for source in replaced if source.rank is not None]):
            change["rank"] = min(ranks)
        if result.superseded_by_id:
            # Editing a rule back into one that it came from brings that one back.
            if successors(result)[-1] not in replaced:
                raise ConflictError(f"{replacement_notice(result)} Restore it from that rule's card to use it again.")
            change["superseded_by_id"] = None
        action = (Event.Action.WRITE, Event.Action.EDIT, Event.Action.MERGE)[min(len(sources), 2)]
        event = record(result, user, action, change)
        for source in replaced:
            record(source, user, Event.Action.SUPERSEDE, {"superseded_by_id": result.pk}, cause=event)
    result.refresh_from_db()
    return result


def _verdict(user: User, rules: Sequence[Rule], marks: Marks | None) -> Marks:
    if marks:
        return Marks(marks.useful, marks.unexpected, marks.comment or "")
    for rule in rules:
        own = rule.verdicts.filter(user=user).values(*VERDICT_FIELDS).first()
        if own and (own["useful"] or own["unexpected"]):
            return Marks(**own)
    comment = rules[0].verdicts.filter(user=user).values_list("comment", flat=True).first()
    return Marks(useful=True, unexpected=False, comment=comment or "")


def replacement_notice(rule: Rule) -> str:
    event = rule.events.filter(action=Event.Action.SUPERSEDE).select_related("actor").latest("pk")
    return f"{event.actor} has replaced “{rule}” with “{successors(rule)[-1]}”."


def merge_rules(*, rules: Sequence[Rule], user: User, keep: Rule | None = None) -> Rule:
    """Merge into the rule to `keep`, or else into the one rule that means the same as all of them."""
    rules = list(dict.fromkeys([*rules, *([keep] if keep else [])]))
    if not 2 <= len(rules) <= MAX_SOURCES:
        raise InputError(f"Choose between 2 and {MAX_SOURCES} rules to merge.")
    if len({rule.sense_id for rule in rules}) > 1:
        raise InputError("Only rules of the same word and sense can be merged.")
    conditions = keep.tests if keep else merged([rule.tests for rule in rules])
    if not conditions:
        raise NoEquivalentError("No single rule means the same as these on new text. Choose the one to keep.")
    return write_rule(word=rules[0].word, conditions=conditions, sense=rules[0].sense, user=user, sources=rules)


@transaction.atomic
def restore_rules(*, rules: Sequence[Rule], user: User) -> None:
    """Bring superseded rules back, with the verdicts that they had. The rules that replaced them log it too."""
    first, results = None, set()
    for rule in locked(rules):
        if rule.sense.merged_into_id:
            raise InputError(f"The sense {rule.sense} has been merged into another. A manager can undo that.")
        if rule.superseded_by_id:
            results.add(rule.superseded_by_id)
            event = record(rule, user, Event.Action.RESTORE, {"superseded_by_id": None}, cause=first)
            first = first or event
    if not first:
        raise ConflictError("There is nothing to restore: no such rule is superseded any more.")
    for result in Rule.objects.filter(pk__in=results).select_related("corpus", "word").order_by("pk"):
        record(result, user, Event.Action.RESTORE, {}, cause=first)
        if not result.superseded_by_id and not result.sources.exists():
            _take_back(result, first)


def _take_back(result: Rule, cause: Event) -> None:
    """Remove what edits and merges gave a rule that now replaces nothing, apart from what has changed since."""
    taken = result.events.filter(action=Event.Action.RESTORE, cause__undone_by=None, after__has_key="verdict")
    since = taken.aggregate(last=Max("pk"))["last"] or 0
    given = result.events.filter(action__in=[Event.Action.EDIT, Event.Action.MERGE], undone_by=None, pk__gt=since)
    for event in given.select_related("actor").order_by("-pk"):
        names = event.after.keys() - changed_since(event, result) - {"superseded_by_id", "decision"}
        if "verdict" not in names or result.verdicts.exclude(user=event.actor).exists():
            # Whoever has judged the rule since judged it with its kind and place.
            names &= {"verdict"}
        if names:
            # A verdict is always recorded under its owner's name.
            record(result, event.actor, Event.Action.RESTORE, {name: event.before[name] for name in names}, cause=cause)
