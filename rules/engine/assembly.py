"""Makes a word's rule set from its rules and its training instances."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from corpus.table import Rows, Table, to_flags
from rules.engine.conditions import match
from rules.engine.counts import Counts
from rules.engine.measures import MEASURES
from rules.engine.ruleset import Decisions, Entry, SenseEntry, WordRules, to_matrix
from rules.engine.weights import Floats, fit_weights

#: The penalty on a squared weight, which keeps a rule that is right three times in three from outweighing all others.
STIFFNESS = 1.0
#: A learned weight knows what the teacher knew, so a refit is held near it, and more firmly.
LEARNED_STIFFNESS = 10.0
#: The learner fits softened labels, and true ones call for weights this much larger.
SCALE = 1.5
_DECIMALS = 3


class Ranked(NamedTuple):
    entry: Entry
    #: The place that managers gave the rule, if any.
    rank: int | None = None


class Score(NamedTuple):
    """How a rule set does on some instances. A fallback is an answer, but is not covered."""

    instances: int
    right: int
    covered: int
    covered_right: int

    @classmethod
    def of(cls, decisions: Decisions, table: Table, rows: Rows) -> Self:
        right, covered = decisions.right(table.senses), rows & ~decisions.fallback
        return cls(*(part.bit_count() for part in (rows, right, covered, covered & right)))

    @property
    def accuracy(self) -> float | None:
        return self.right / self.instances if self.instances else None

    @property
    def coverage(self) -> float | None:
        return self.covered / self.instances if self.instances else None

    @property
    def precision(self) -> float | None:
        return self.covered_right / self.covered if self.covered else None


def held_out(table: Table) -> tuple[str, Rows]:
    """The split to show reviewers figures on, with its rows: dev, or train when there is none."""
    split = "dev" if table.tagged("dev") else "train"
    return split, table.tagged(split)


def in_order(rules: Iterable[Ranked], table: Table, train: Rows) -> list[Entry]:
    """Decisive rules by managers' rank, lower bound on precision and number of conditions; then the evidence."""

    def place(ranked: Ranked) -> tuple[object, ...]:
        rule, rank = ranked
        if rule.weight is not None:
            return (2, -rule.weight, rule[:2])
        counts = Counts.of(match(rule.conditions, table.columns, train), table.senses.having(rule.sense), train)
        return (rank is None, rank or 0, -(MEASURES["wilson"](counts) or 0), -len(rule.conditions), rule[:2])

    return [ranked.entry for ranked in sorted(rules, key=place)]


def senses_of(table: Table, train: Rows, rules: Iterable[Entry] = ()) -> tuple[SenseEntry, ...]:
    """The senses of the training rows and the rules, the most frequent first."""
    counts = dict(zip(table.senses.vocabulary, table.senses.frequencies(train).tolist(), strict=True))
    labels = {label for label, count in counts.items() if count} | {rule.sense for rule in rules}
    senses = [SenseEntry(label, instances=counts.get(label, 0)) for label in labels]
    return tuple(sorted(senses, key=lambda sense: (-sense.instances, sense.label)))


def credit_of(table: Table, labels: Sequence[str]) -> Floats:
    """Each row's one unit of credit, shared among its senses, of shape (senses, rows)."""
    flags = to_matrix([table.senses.having(label) for label in labels], len(table))
    return flags / np.maximum(table.senses.sizes, 1)


def undecided(rules: Iterable[Entry], table: Table, rows: Rows) -> Rows:
    """Those of `rows` that no decisive rule matches."""
    for rule in rules:
        if rule.weight is None:
            rows ^= match(rule.conditions, table.columns, rows)
    return rows


def assemble(name: str, table: Table, train: Rows, rules: Sequence[Entry], lemma: str = "", pos: str = "") -> WordRules:
    """A word's rule set, with priors and weights fitted to the training rows that its decisive rules leave.

    `rules` are in order. An evidence rule comes with the weight that the learner gave it, or with 0.
    """
    word = WordRules(name, lemma, pos, senses_of(table, train, rules), tuple(rules))
    labels = [sense.label for sense in word.senses]
    evidence = [rule for rule in word.rules if rule.weight is not None]
    if len(labels) == 1 and not evidence:  # As for most words of running text. There is nothing to fit.
        return word
    rows = undecided(word.rules, table, train) if evidence else train
    flags = to_flags(rows, len(table))
    matched = to_matrix([match(rule.conditions, table.columns, rows) for rule in evidence], len(table))
    matches, credit = _pooled(matched[:, flags], credit_of(table, labels)[:, flags])
    senses = np.array([labels.index(rule.sense) for rule in evidence], np.intp)
    learned = np.array([rule.weight for rule in evidence], float)
    fit = fit_weights(matches, senses, credit, np.where(learned > 0, LEARNED_STIFFNESS, STIFFNESS), learned * SCALE)
    priors, weights = fit.priors.round(_DECIMALS).tolist(), iter(fit.weights.round(_DECIMALS).tolist())
    return replace(
        word,
        senses=tuple(sense._replace(prior=prior) for sense, prior in zip(word.senses, priors, strict=True)),
        rules=tuple(rule if rule.weight is None else rule._replace(weight=next(weights)) for rule in word.rules),
    )


def _pooled(matches: np.ndarray, credit: Floats) -> tuple[Floats, Floats]:
    """One column for each pattern of matches, with the credit of all the rows that have it."""
    packed = np.vstack([np.packbits(matches, axis=0), np.zeros((1, matches.shape[1]), np.uint8)])
    patterns = np.ascontiguousarray(packed.T).view(f"V{len(packed)}").ravel()
    _, first, pattern_of_row = np.unique(patterns, return_index=True, return_inverse=True)
    pooled = np.array([np.bincount(pattern_of_row, shares, len(first)) for shares in credit], float)
    return matches[:, first].astype(float), pooled
