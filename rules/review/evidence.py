"""The sentences that speak for and against a rule."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from corpus import concordance
from corpus.columns import load_table
from corpus.features import FEATURES
from corpus.models import Instance, Word
from corpus.table import Rows, to_indices
from corpus.tokens import Tokens
from rules.engine.assembly import senses_of
from rules.engine.conditions import Conditions, features_of, match
from rules.engine.counts import Counts
from rules.engine.measures import chance_of_drop

GROUPS = {"wrong": "Wrong", "right": "Right", "missed": "Missed", "dev": "Held out"}

#: The overview shows at most this many wrong and missed sentences, and fills the rest with right ones.
OVERVIEW_LINES, OVERVIEW_WRONG, OVERVIEW_MISSED = 10, 4, 2
#: A rule has collapsed when its held-out precision is this much lower, and lower beyond chance.
COLLAPSE, CHANCE = 0.2, 0.05


class Evidence:
    def __init__(self, word: Word, conditions: Conditions, sense: str) -> None:
        self.word, self.conditions, self.sense = word, conditions, sense
        self.table = load_table(word, features_of(conditions))
        self._train, self._dev = self.table.tagged("train"), self.table.tagged("dev")
        self._of_sense = self.table.senses.having(sense)
        self._matched = match(conditions, self.table.columns, self._train | self._dev)
        #: The training rows where the conditions hold.
        self.matched = self._matched & self._train

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(self._matched, self._of_sense, self._train)

    @cached_property
    def held_out(self) -> Counts | None:
        return Counts.of(self._matched, self._of_sense, self._dev) if self._dev else None

    @property
    def collapses(self) -> bool:
        train, dev = self.counts, self.held_out
        if not dev or not dev.covered or not train.covered:
            return False
        return dev.right / dev.covered <= train.right / train.covered - COLLAPSE and chance_of_drop(train, dev) < CHANCE

    @property
    def gives_most_frequent_sense(self) -> bool:
        return any(sense.label == self.sense for sense in senses_of(self.table, self._train)[:1])

    def group(self, name: str) -> Rows:
        return {
            "wrong": self.matched & ~self._of_sense,
            "right": self.matched & self._of_sense,
            "missed": self._train & self._of_sense & ~self.matched,
            "dev": self._matched & self._dev,
        }[name]

    def shared_with(self, other: Conditions) -> Rows:
        """The training rows where these other conditions hold too."""
        return match(other, load_table(self.word, features_of(other)).columns, self.matched)

    def group_of(self, row: int) -> str:
        return next(name for name in GROUPS if self.group(name) >> row & 1)

    def ordered(self, rows: Rows, order: str = "corpus") -> list[int]:
        """Row numbers in one of the concordance's orders, those of another sense first."""
        parts = (rows & ~self._of_sense, rows & self._of_sense & self._matched, rows & self._of_sense & ~self._matched)
        return [row for part in parts if part for row in concordance.ordered_rows(self.word, part, order)]

    def lines(self, rows: Sequence[int]) -> list[concordance.Line]:
        lines = concordance.lines(self.word, rows, self._cues)
        return [replace(line, outside=self._tested_outside(line.instance)) for line in lines]

    def overview(self) -> list[tuple[str, list[concordance.Line]]]:
        """A few lines of each training group that has any, spread over the corpus."""
        wrong, missed = _spread(self.group("wrong"), OVERVIEW_WRONG), _spread(self.group("missed"), OVERVIEW_MISSED)
        right = _spread(self.group("right"), OVERVIEW_LINES - len(wrong) - len(missed))
        lines = iter(self.lines([*wrong, *right, *missed]))
        parts = {"wrong": wrong, "right": right, "missed": missed}
        return [(name, [next(lines) for _ in rows]) for name, rows in parts.items() if rows]

    def _cues(self, tokens: Tokens, target: int) -> set[int]:
        """Positions of the words that a condition asks for."""
        wanted = (test for test in self.conditions if test.op == "in")
        return {position for name, _, values in wanted for position in FEATURES[name].locate(tokens, target, values)}

    def _tested_outside(self, instance: Instance) -> list[str]:
        """The words around the sentence that meet a condition which none of its own words meets."""
        tokens, words = instance.sentence.tokens(), list[str]()
        for name, op, values in self.conditions:
            feature = FEATURES[name]
            if op == "in" and (found := feature.outside(tokens, values)):
                words += () if feature.locate(tokens, instance.position, values) else found
        return words


def _spread(rows: Rows, most: int) -> list[int]:
    indices = to_indices(rows)
    count = min(most, len(indices))
    return [indices[step * len(indices) // count] for step in range(count)]
