"""Merges of senses among a word's latest changes. The corpus app cannot ask for them itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django import template

from corpus.inventory import HISTORY_SHOWN
from corpus.models import Change, Word
from rules.models import Event
from wsdreview.accounts.models import User

register = template.Library()


@dataclass(frozen=True)
class Merge:
    """A merge or its undo, with the fields that a `Change` is shown by."""

    merge_id: int
    actor: User
    summary: str
    created: datetime


@register.filter
def with_merges(history: Iterable[tuple[Change, bool]], word: Word) -> list[tuple[Change | Merge, bool]]:
    """A history from `corpus.inventory`, with the word's merges in their places."""
    entries: list[tuple[Change | Merge, bool]] = list(history)
    labels = dict(word.senses.values_list("pk", "label"))
    events = Event.objects.filter(sense__in=labels, cause=None).select_related("actor", "sense", "undoes", "undone_by")
    for event in events.order_by("-pk")[:HISTORY_SHOWN]:
        merge = event.undoes or event
        into = labels.get(merge.after["merged_into_id"], "a sense since removed")
        summary = f"{'undid: ' * bool(event.undoes)}merged “{event.sense}” into “{into}”"
        standing = not event.undoes and not hasattr(event, "undone_by")
        entries.append((Merge(merge.pk, event.actor, summary, event.created), standing and word.corpus.can_manage))
    return sorted(entries, key=lambda entry: entry[0].created, reverse=True)[:HISTORY_SHOWN]
