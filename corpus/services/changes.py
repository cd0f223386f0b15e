"""Applies a change to an instance or a sense together with its history, and undoes it."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from corpus.columns import relabelled
from corpus.models import Change, Corpus, Instance, Sense, Word
from corpus.services.storing import delete_unused_senses
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError

#: Counts are made from these fields, so changing one makes the word's columns stale.
_COUNTED = {"sense_ids", "label"}


def lock(subject: Instance | Sense) -> None:
    """Wait for any other change to the subject's word, then read the subject again."""
    word = Word.objects.select_for_update(no_key=True).get(pk=subject.word_id)
    subject.refresh_from_db()
    subject.word = word


def record(
    subject: Instance | Sense,
    fields: dict[str, Any],
    *,
    actor: User,
    action: Change.Action,
    summary: str,
    undoes: Change | None = None,
) -> Change:
    """Give a locked subject these values, inside the caller's transaction."""
    before = {name: getattr(subject, name) for name in fields}
    changed = {name for name in fields if fields[name] != before[name]}
    if "label" in changed and (other := subject.word.senses.filter(label=fields["label"]).first()):
        remedy = (
            "It is merged: undo that to free its label." if other.merged_into_id else "Merge the two senses instead."
        )
        raise InputError(f"{subject.word} already has a sense “{other.label}”. {remedy}")
    for name, value in fields.items():
        setattr(subject, name, value)
    subject.save(update_fields=list(fields))
    if changed & _COUNTED:
        relabelled(subject.word)
    return subject.changes.create(
        word=subject.word, actor=actor, action=action, before=before, after=fields, summary=summary, undoes=undoes
    )


def may_undo(change: Change, actor: User, corpus: Corpus) -> bool:
    """Managers undo any change, and annotators their own tags. `corpus` carries the actor's role."""
    return corpus.can_manage or (corpus.can_annotate and change.actor_id == actor.pk and change.sense_id is None)


@transaction.atomic
def undo_change(*, change: Change, actor: User, corpus: Corpus) -> Change:
    if not may_undo(change, actor, corpus):
        raise PermissionDenied("Only a manager can undo this change.")
    if change.action == Change.Action.UNDO:
        raise InputError("An undo cannot be undone. Make the change again instead.")
    subject = change.subject
    lock(subject)
    if Change.objects.filter(undoes=change).exists():
        raise ConflictError("This change has already been undone.")
    if any(getattr(subject, name) != value for name, value in change.after.items()):
        raise ConflictError("This has been changed again since. Undo the later change first.")
    summary = f"undid: {change.summary}"
    undoing = record(subject, change.before, actor=actor, action=Change.Action.UNDO, summary=summary, undoes=change)
    if given := change.after.get("sense_ids"):
        _forget_senses(subject.word, given)
    return undoing


def _forget_senses(word: Word, ids: list[int]) -> None:
    """Delete those of the senses that only an undone tag made, which would otherwise keep their labels taken."""
    standing = word.changes.filter(undoes=None, undone_by=None, before__has_key="sense_ids")
    restorable = {pk for before in standing.values_list("before", flat=True) for pk in before["sense_ids"]}
    bare = word.senses.filter(pk__in=set(ids) - restorable, gloss="", translations=[])
    delete_unused_senses([word.pk], set(bare.values_list("pk", flat=True)))
