"""Exports of a corpus's current rules or of a release, for the page, the API and the command."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

from corpus.columns import load_table
from corpus.models import Corpus
from corpus.table import Table
from rules.exports import FORMATS
from rules.exports.base import Caveat, Contents, Format
from rules.models.releases import Release
from rules.services.rulesets import current_parts
from wsdreview.batches import joined
from wsdreview.errors import InputError
lazy from rules.engine.document import from_document

#: Each `--status`, as a person reads it.
STATUSES = {"all": "All rules", "selected": "Selected and accepted rules", "accepted": "Accepted rules"}
_NOT_APPLIED = "Only selected and accepted rules are applied, so the file leaves out those of any other status."


@dataclass(frozen=True)
class Export:
    format: Format
    filename: str
    chunks: Iterable[str]
    #: How many rules the rule set applies, whether or not the format can express them.
    applied: int
    notes: list[str]
    caveats: list[Caveat]

    @property
    def left_out(self) -> int:
        return sum(caveat.left_out for caveat in self.caveats)


def export_rules(
    *, corpus: Corpus, format: str, status: str = "all", release: Release | None = None, facts: bool = True
) -> Export:
    """The release, or else the current rules of that status. The file is written as its chunks are read."""
    if release and status == "accepted" and release.status != status:
        raise InputError(f"Release {release.number} also has rules that were only selected, and goes out whole.")
    kind = FORMATS[format]
    filename = f"{corpus.name}-{release.number if release else status}{kind.suffix}"
    if release and format == "json":
        # The published bytes, which its digest is of.
        return Export(kind, filename, [release.document], release.rule_count, [], [])
    contents = _contents(corpus, status, release, facts)
    chunks, caveats = kind.write(contents)
    notes = [*kind.notes, *([_NOT_APPLIED] if kind.program and not release and status == "all" else [])]
    applied = sum(len(word.rules) for word in contents.rule_set.words.values())
    return Export(kind, filename, joined(chunks), applied, notes, caveats)


def _contents(corpus: Corpus, status: str, release: Release | None, facts: bool) -> Contents:
    training = partial(_training, corpus) if facts else None
    if not release:
        return Contents(*current_parts(corpus, status), training)
    head = json.loads(release.document)
    rule_set, rules = from_document(head), head.pop("rules")
    return Contents(rule_set, head, rules, training)


def _training(corpus: Corpus, name: str, features: Collection[str]) -> Table | None:
    if not (word := corpus.words.visible().filter(name=name).first()):
        return None
    table = load_table(word, features, store=False)
    return table.take(table.tagged("train"))
