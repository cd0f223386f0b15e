"""Corrects or confirms an instance's tag, and describes senses."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from django.db import transaction

from corpus.columns import current_senses
from corpus.models import Change, Instance, Sense
from corpus.services.changes import lock, record
from wsdreview.accounts.models import User
from wsdreview.errors import ConflictError, InputError

MAX_LABEL = 200
MAX_LABELS = 50
MAX_GLOSS = 2000


class Labelled(Protocol):
    @property
    def label(self) -> str: ...


def labels_of(sense_ids: Iterable[int], senses: Mapping[int, Labelled]) -> list[str]:
    """The labels that a tag shows after merges. `senses` is the word's `current_senses`."""
    return list(dict.fromkeys(senses[pk].label for pk in sense_ids))


@transaction.atomic
def retag(*, instance: Instance, senses: Sequence[str], seen: Sequence[str] | None, actor: User) -> Change | None:
    """Tag the instance with these labels: none untags it, and its present ones confirm an automatic tag.

    `seen` is the labels that the caller saw on it, or None to overwrite whatever is there.
    Returns None if there was nothing to change.
    """
    lock(instance)
    word, wanted = instance.word, _clean_labels(senses)
    present = labels_of(instance.sense_ids, current_senses(word))
    if wanted == present:
        if instance.confidence is None:
            return None
        fields = {"sense_ids": instance.sense_ids, "confidence": None}
        summary = f"confirmed {_shown(present)}"
        return record(instance, fields, actor=actor, action=Change.Action.CONFIRM, summary=summary)
    if seen is not None and list(seen) != present:
        raise ConflictError(f"Someone has changed this tag to {_shown(present)} since you saw it.")
    ids = [word.senses.get_or_create(label=label)[0].pk for label in wanted]
    summary = f"changed {_shown(present)} to {_shown(wanted)}"
    return record(
        instance, {"sense_ids": ids, "confidence": None}, actor=actor, action=Change.Action.RETAG, summary=summary
    )


@transaction.atomic
def describe_sense(
    *,
    sense: Sense,
    actor: User,
    label: str | None = None,
    gloss: str | None = None,
    translations: Sequence[str] | None = None,
) -> Change | None:
    """Change the parts that are given. Instances, rules and verdicts hold the sense's id, so they follow."""
    lock(sense)
    given: dict[str, Any] = {}
    if label is not None:
        if not (labels := _clean_labels([label])):
            raise InputError("A sense needs a label.")
        given["label"] = labels[0]
    if gloss is not None:
        given["gloss"] = _clean(gloss, "A gloss", MAX_GLOSS)
    if translations is not None:
        given["translations"] = _clean_labels(translations)
    fields = {name: value for name, value in given.items() if value != getattr(sense, name)}
    if not fields:
        return None
    return record(sense, fields, actor=actor, action=Change.Action.DESCRIBE, summary=_described(sense, fields))


def _described(sense: Sense, fields: Mapping[str, Any]) -> str:
    parts = [f"renamed “{sense.label}” to “{fields['label']}”"] if "label" in fields else []
    if others := [name for name in fields if name != "label"]:
        parts.append(f"changed the {' and '.join(others)} of “{fields.get('label', sense.label)}”")
    return ", and ".join(parts)


def _clean(text: str, what: str, limit: int) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > limit:
        raise InputError(f"{what} may have at most {limit:,} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{what} cannot hold control characters.")
    return text


def _clean_labels(labels: Sequence[str]) -> list[str]:
    if len(labels) > MAX_LABELS:
        raise InputError(f"Give at most {MAX_LABELS} labels.")
    return list(dict.fromkeys(filter(None, (_clean(label, "A label", MAX_LABEL) for label in labels))))


def _shown(labels: Sequence[str]) -> str:
    return ", ".join(f"“{label}”" for label in labels) or "no sense"
