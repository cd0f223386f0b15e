"""What a learner finds on one word."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from corpus.table import Rows, Table, to_flags
from rules.engine.conditions import Conditions, holds
from rules.engine.counts import Counts
from rules.engine.selection import Thresholds


class Sample(NamedTuple):
    """The training instances before and after rare senses were dropped. An instance counts under its first sense."""

    initial_instances: int
    initial_senses: int
    instances: int
    senses: int
    #: The instances of the most frequent sense.
    majority: int


class Source(NamedTuple):
    """One branch, or one place in a list of weighted rules."""

    known: Counts
    unknown: Counts
    selected: bool = False
    setting: str = ""
    min_count: int | None = None
    confidence: float | None = None
    weight: float | None = None
    order: int | None = None


class GrownTree(NamedTuple):
    setting: str
    min_count: int
    confidence: float
    branches: int
    selected: int
    structure: bytes


@dataclass
class Findings:
    sample: Sample
    #: The sources of each rule, by its canonical conditions and sense label.
    rules: dict[tuple[Conditions, str], list[Source]] = field(default_factory=dict)
    trees: list[GrownTree] = field(default_factory=list)
    #: For the evidence test. None when the learner has made its own choice, and all its rules are for review.
    thresholds: Thresholds | None = None


def first_sense_counts(table: Table) -> np.ndarray:
    """For each sense of the vocabulary, the training instances that have it first."""
    firsts = table.senses.first_codes()[to_flags(table.tagged("train"), len(table))]
    return np.bincount(firsts, minlength=len(table.senses.vocabulary))


def sample_of(table: Table, min_sense_count: int = 1) -> Sample:
    counts = [count for count in first_sense_counts(table).tolist() if count]
    kept = [count for count in counts if count >= min_sense_count]
    return Sample(sum(counts), len(counts), sum(kept), len(kept), max(kept, default=0))


def known_and_unknown(tests: Iterable[tuple[Rows, Rows]], sense: Rows, rows: Rows) -> tuple[Counts, Counts]:
    """A rule's table over the rows where every test is known, and over the others, where an unknown test is met.

    Each test is the rows where it holds and the rows where it is known.
    """
    met = all_known = rows
    for holding, known in tests:
        met &= holding | (rows ^ known)
        all_known &= known
    return Counts.of(met, sense, all_known), Counts.of(met, sense, rows ^ all_known)


def weighted(table: Table, rules: Iterable[tuple[Conditions, str, float]]) -> Findings:
    """Findings from a list of rules in order, each with its canonical conditions, sense label and weight."""
    findings, train = Findings(sample_of(table)), table.tagged("train")
    for order, (conditions, sense, weight) in enumerate(rules, 1):
        columns = [table.columns[condition.feature] for condition in conditions]
        tests = [(holds(test, column), column.known) for test, column in zip(conditions, columns, strict=True)]
        tables = known_and_unknown(tests, table.senses.having(sense), train)
        findings.rules[conditions, sense] = [Source(*tables, weight=weight, order=order)]
    return findings
