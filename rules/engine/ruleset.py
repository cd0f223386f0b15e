"""A rule set, and how it chooses a sense.

1. The first decisive rule that matches decides.
2. Otherwise the weights of the matching evidence rules add to the senses' priors, and the highest total wins.
3. If nothing matches, the answer is the most frequent sense, marked as a fallback.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.table import Column, Rows, extract, to_rows
from corpus.tokens import Tokens
from rules.engine.conditions import Conditions, features_of, match
from rules.engine.notation import write_rule


class Entry(NamedTuple):
    """A rule in a rule set. It is decisive when it has no weight."""

    conditions: Conditions
    sense: str
    weight: float | None = None
    id: int | None = None

    @property
    def text(self) -> str:
        return write_rule(self.conditions, self.sense)


class SenseEntry(NamedTuple):
    label: str
    #: The sense's total before any evidence, on the scale of the weights (natural logarithms of odds).
    prior: float = 0.0
    instances: int = 0
    gloss: str = ""
    translations: tuple[str, ...] = ()


class Choice(NamedTuple):
    sense: str
    #: The decisive rule, or else all the evidence that was weighed: the winner's first, the heaviest first.
    rules: list[Entry]

    @property
    def fallback(self) -> bool:
        return not self.rules


class Decisions(NamedTuple):
    """A word's rules applied to rows of a table."""

    #: The rows that got each sense.
    senses: dict[str, Rows]
    #: For each rule, the rows whose answer it took part in.
    used: list[Rows]
    fallback: Rows

    def right(self, gold: Column) -> Rows:
        """The rows that got one of their own senses."""
        return sum(rows & gold.having(sense) for sense, rows in self.senses.items())


def to_matrix(row_sets: Sequence[Rows], size: int) -> NDArray[np.uint8]:
    """Sets of rows as flags, of shape (sets, size)."""
    width = (size + 7) // 8
    packed = np.frombuffer(b"".join(rows.to_bytes(width, "little") for rows in row_sets), np.uint8)
    return np.unpackbits(packed.reshape(len(row_sets), width), axis=1, count=size, bitorder="little")


@dataclass(frozen=True)
class WordRules:
    name: str
    lemma: str
    pos: str
    #: The most frequent first. A tie between totals goes to the earlier sense.
    senses: tuple[SenseEntry, ...]
    #: Decisive rules are tried in this order.
    rules: tuple[Entry, ...]
    #: Forms that the word had in training although they were given another lemma, as “better” for good.
    aliases: tuple[str, ...] = ()

    @property
    def most_frequent(self) -> str:
        return self.senses[0].label

    @cached_property
    def glosses(self) -> dict[str, str]:
        return {sense.label: sense.gloss for sense in self.senses if sense.gloss}

    @cached_property
    def features(self) -> set[str]:
        return features_of(*(rule.conditions for rule in self.rules))

    def decide(self, columns: Mapping[str, Column], rows: Rows) -> Decisions:
        senses = dict.fromkeys((sense.label for sense in self.senses), 0)
        used, undecided = [0] * len(self.rules), rows
        for number, rule in enumerate(self.rules):
            if rule.weight is None:
                used[number] = match(rule.conditions, columns, undecided)
                senses[rule.sense] |= used[number]
                undecided ^= used[number]
        weighed = 0
        for number, rule in enumerate(self.rules):
            if rule.weight is not None:
                used[number] = match(rule.conditions, columns, undecided)
                weighed |= used[number]
        if weighed:
            winners = self._totals(used, weighed.bit_length()).argmax(axis=0)
            for number, label in enumerate(senses):
                senses[label] |= to_rows(winners == number) & weighed
        senses[self.most_frequent] |= undecided ^ weighed
        return Decisions(senses, used, undecided ^ weighed)

    def _totals(self, used: list[Rows], size: int) -> NDArray[np.float64]:
        """Each sense's prior plus its evidence, of shape (senses, size)."""
        evidence = [(rule, rows) for rule, rows in zip(self.rules, used, strict=True) if rule.weight is not None]
        weights = np.array([[rule.weight if rule.sense == s.label else 0 for rule, _ in evidence] for s in self.senses])
        totals = weights @ to_matrix([rows for _, rows in evidence], size)
        # Rounding makes a tie a tie, in whatever order the terms were added.
        return (totals + np.array([[sense.prior] for sense in self.senses])).round(9)

    def choose(self, columns: Mapping[str, Column], size: int) -> list[Choice]:
        """The choice for each of the first `size` rows."""
        decisions = self.decide(columns, (1 << size) - 1)
        labels = list(decisions.senses)
        choices = [Choice(labels[n], []) for n in to_matrix([*decisions.senses.values()], size).argmax(axis=0).tolist()]
        ranked = sorted(zip(self.rules, decisions.used, strict=True), key=lambda pair: -(pair[0].weight or 0))
        for for_the_winner in (True, False):
            part = [rows & (decisions.senses[r.sense] ^ (0 if for_the_winner else -1)) for r, rows in ranked]
            numbers, rows = np.nonzero(to_matrix(part, size))
            for number, row in zip(numbers.tolist(), rows.tolist(), strict=True):
                choices[row].rules.append(ranked[number][0])
        return choices

    def apply(self, instances: Sequence[tuple[Tokens, int]]) -> list[Choice]:
        """The choice for each (tagged sentence, target position)."""
        return self.choose(extract(instances, self.features), len(instances))


@dataclass(frozen=True)
class RuleSet:
    language: str
    tagset: str
    words: dict[str, WordRules]
    #: The version of WordNet that the rules' classes come from, or None if they test none.
    wordnet: str | None = None
    #: How the corpus splits words such as "del", which raw text must follow for windows to agree.
    contractions: Mapping[str, Sequence[str]] = field(default_factory=dict)
