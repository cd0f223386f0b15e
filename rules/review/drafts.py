"""A rule that is being written: read from the editor's form, and compared with the rule that it came from."""

import csv
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import QueryDict

from corpus.columns import current_senses
from corpus.models import Sense, Word
from corpus.table import Rows
from rules.engine.conditions import Condition, Conditions, canonical
from rules.engine.notation import MAX_LENGTH, parse_rule, write_conditions, write_rule
from rules.models import Rule
from rules.models.rules import rule_key
from rules.review.evidence import Evidence
from rules.services.editing import find_sense
from wsdreview.errors import InputError


@dataclass
class Draft:
    word: Word
    conditions: Conditions
    sense: Sense
    source: Rule | None = None
    #: The label that the form gave, if its sense has since been renamed or merged.
    former_label: str = ""

    @property
    def text(self) -> str:
        return write_rule(self.conditions, self.sense.label)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.word, self.conditions, self.sense.label)

    @cached_property
    def before(self) -> Evidence | None:
        return Evidence(self.word, self.source.tests, self.source.sense.label) if self.source else None

    @property
    def gained(self) -> Rows:
        return self.evidence.matched & ~self.before.matched if self.before else self.evidence.matched

    @property
    def lost(self) -> Rows:
        return self.before.matched & ~self.evidence.matched if self.before else 0

    @cached_property
    def existing(self) -> Rule | None:
        """The stored rule that the draft equals."""
        return self.word.rules.visible().filter(key=rule_key(write_conditions(self.conditions), self.sense.pk)).first()


def read_draft(word: Word, form: QueryDict, source: Rule | None) -> Draft:
    """From the notation or from the rows of conditions, whichever the user last typed in."""
    label = None
    if form.get("typed_in") == "notation":
        conditions, label = parse_rule(form.get("notation", ""))
    else:
        rows = zip(form.getlist("feature"), form.getlist("op"), form.getlist("values"), strict=False)
        conditions = canonical(
            Condition(feature, "not_in" if op == "not_in" else "in", split_values(values))
            for feature, op, values in rows
            if values.strip()
        )
    label = label or form.get("sense", "")
    try:
        return Draft(word, conditions, find_sense(word, label), source)
    except InputError:
        if sense := _once_called(word, label):
            return Draft(word, conditions, sense, source, former_label=label)
        raise


def _once_called(word: Word, label: str) -> Sense | None:
    merged = word.senses.filter(label=label).values_list("pk", flat=True)
    renamed = word.changes.filter(sense__isnull=False, before__label=label).values_list("sense", flat=True)
    pk = merged.first() or renamed.first()
    return current_senses(word)[pk] if pk else None


def split_values(text: str) -> tuple[str, ...]:
    """Values as typed in one box: separated by commas, and in quotes if they hold one. A lone mark is itself."""
    text = " ".join(text.split())
    if len(text) > MAX_LENGTH:
        raise InputError(f"A rule has at most {MAX_LENGTH:,} characters.")
    return (text,) if len(text) < 2 else tuple(next(csv.reader([text], skipinitialspace=True)))


def join_values(values: tuple[str, ...]) -> str:
    def quoted(value: str) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow([value])
        return line.getvalue()

    return ", ".join(map(quoted, values))


def form_rows(conditions: Conditions) -> list[dict[str, Any]]:
    return [{"feature": feature, "op": op, "typed": join_values(values)} for feature, op, values in conditions]
