"""Folds variants under the simplest rule that covers them, so that one card stands for the group."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from corpus.features import FEATURES
from corpus.table import Rows, Table
from rules.engine.conditions import Conditions, match
from rules.engine.counts import Counts

#: A variant has at least this percentage of its right sentences in common with its head.
OVERLAP_PERCENT = 80


@dataclass(frozen=True, eq=False)
class MatchedRule:
    """A rule with the training rows where it holds, and those of them where it is right."""

    id: int
    conditions: Conditions
    sense: str
    matched: Rows
    right: Rows
    counts: Counts

    @classmethod
    def on(cls, table: Table, id: int, conditions: Conditions, sense: str) -> Self:
        train, of_sense = table.tagged("train"), table.senses.having(sense)
        matched = match(conditions, table.columns, train)
        return cls(id, conditions, sense, matched, matched & of_sense, Counts.of(matched, of_sense, train))

    @cached_property
    def complexity(self) -> tuple[int, int, int, int, int]:
        """Fewer conditions are simpler. At equal length, a rule about words is easier to read than one about tags."""
        tags = sum(FEATURES[test.feature].source == "part of speech" for test in self.conditions)
        searches = sum(not test.feature.startswith("bw") for test in self.conditions)
        return len(self.conditions), tags, self.counts.wrong - self.counts.right, searches, self.id

    def refines(self, head: MatchedRule) -> bool:
        return self.counts.right * head.counts.covered > head.counts.right * self.counts.covered


def possible_heads(rules: Iterable[MatchedRule]) -> dict[int, list[int]]:
    """For each rule, simplest first, the simpler rules that it is a variant of."""
    simpler: dict[str, list[MatchedRule]] = defaultdict(list)
    heads = {}
    for rule in sorted(rules, key=lambda rule: rule.complexity):
        needed = max(1, -(-OVERLAP_PERCENT * rule.counts.right // 100))
        heads[rule.id] = [
            other.id
            for other in simpler[rule.sense]
            if other.counts.right >= needed and (rule.right & other.right).bit_count() >= needed
        ]
        simpler[rule.sense].append(rule)
    return heads


def fold(
    heads: Mapping[int, list[int]], *, judged: Collection[int], accepted: Collection[int], rejected: Collection[int]
) -> dict[int, list[int]]:
    """Each card's rule with its variants, given the `possible_heads` of every rule that is up for review.

    A rule that someone has judged keeps a card of its own, where the others find it. A rejected rule has no variants.
    """
    cards: dict[int, list[int]] = {}
    for rule, candidates in heads.items():
        usable = [] if rule in judged else [head for head in candidates if head in cards and head not in rejected]
        if usable:
            cards[next((head for head in usable if head in accepted), usable[0])].append(rule)
        else:
            cards[rule] = []
    return cards
