"""The paper's study of one word: a tree for each setting, value filter and pruning, and a rule for each branch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.features import SETTINGS
from corpus.table import UNKNOWN, Column, Rows, Table, to_flags, to_rows
from corpus.tokens import fold
from rules.engine.c45 import Data, Tree, grow
from rules.engine.conditions import MAX_VALUE_LENGTH, Condition, Conditions
from rules.engine.counts import Counts
from rules.engine.findings import Findings, GrownTree, Source, first_sense_counts, known_and_unknown, sample_of
from rules.engine.outline import Step, pack
from rules.engine.plan import Plan
from rules.engine.selection import Thresholds, passes_filter


class Branch(NamedTuple):
    conditions: Conditions
    sense: str
    known: Counts
    unknown: Counts
    selected: bool


class _Feature(NamedTuple):
    """A feature as a tree sees it, after the value filter."""

    name: str
    values: list[str]
    #: For each instance that the tree learns from, an index into `values`, or UNKNOWN.
    codes: NDArray[np.int32]
    known: Rows


class Lesson:
    """The instances that a word's trees learn from: those in the training split whose first sense is not rare."""

    def __init__(self, table: Table, min_sense_count: int = 1) -> None:
        self.table = table
        counts, vocabulary = first_sense_counts(table), table.senses.vocabulary
        # A tie between senses goes to the first, so the more frequent one is put first.
        kept = sorted(np.flatnonzero(counts >= min_sense_count).tolist(), key=lambda at: (-counts[at], vocabulary[at]))
        self.senses = [vocabulary[code] for code in kept]
        labels = _renumbered(table.senses.first_codes(), kept, len(vocabulary))
        self.flags = to_flags(table.tagged("train"), len(table)) & (labels != UNKNOWN)
        self.labels = labels[self.flags]
        self.rows = to_rows(self.flags)
        self._features: dict[tuple[str, int], _Feature] = {}

    @cached_property
    def majority_error(self) -> tuple[int, int]:
        right = max((self.table.senses.having(sense) & self.rows).bit_count() for sense in self.senses)
        return len(self.labels) - right, len(self.labels)

    def features(self, names: Iterable[str], min_count: int) -> list[_Feature]:
        """Those of the named features that some instance has."""
        present = [name for name in names if self.table.columns[name].known & self.rows]
        for name in present:
            if (name, min_count) not in self._features:
                self._features[name, min_count] = self._filtered(name, min_count)
        return [self._features[name, min_count] for name in present]

    def data(self, features: Sequence[_Feature]) -> Data:
        return Data([feature.codes for feature in features], [len(feature.values) for feature in features], self.labels)

    def _filtered(self, name: str, min_count: int) -> _Feature:
        """A value is kept for every sense or for none: blanking it by an instance's own sense would leak the label."""
        column = self.table.columns[name]
        codes, senses = column.first_codes(), len(self.senses)
        own = codes[self.flags].astype(np.int64)
        pairs, counts = np.unique((own * senses + self.labels)[own != UNKNOWN], return_counts=True)
        frequent = set((pairs[counts >= min_count] // senses).tolist())
        kept = sorted(
            (at for at in frequent if _can_be_tested(column.vocabulary[at])), key=column.vocabulary.__getitem__
        )
        codes = _renumbered(codes, kept, len(column.vocabulary))
        return _Feature(name, [column.vocabulary[at] for at in kept], codes[self.flags], to_rows(codes != UNKNOWN))


def _renumbered(codes: NDArray[np.int32], kept: list[int], size: int) -> NDArray[np.int32]:
    """Each code's place in `kept`, or UNKNOWN."""
    places = np.full(size + 1, UNKNOWN, np.int32)
    places[kept] = range(len(kept))
    return places[codes]


def _can_be_tested(value: str) -> bool:
    """Whether a canonical condition can name the value. It cannot name white space, for one."""
    return 0 < len(value) <= MAX_VALUE_LENGTH and fold(value.strip()) == value


@dataclass
class _Reader:
    """Reads the branches of trees that share a value filter. Settings overlap, so most branches come several times."""

    lesson: Lesson
    thresholds: Thresholds

    def __post_init__(self) -> None:
        self._conditions: dict[tuple[str, str], Condition] = {}
        self._tests: dict[Condition, tuple[Rows, Rows]] = {}
        self._branches: dict[tuple[Conditions, str], Branch] = {}

    def read(self, tree: Tree, features: Sequence[_Feature]) -> tuple[list[Step], list[Branch]]:
        """The tree's nodes, and those of its branches that are right on some instance with known values."""
        steps, branches, senses = list[Step](), [], self.lesson.senses
        of_sense = [self.lesson.table.senses.having(sense) for sense in senses]
        # For each node above the current one: its number, the feature that it tests, and the rows known to reach it.
        above: list[tuple[int, _Feature, Rows]] = []
        path: list[Condition] = []
        for depth, code, attribute, label, weight, errors in tree.walk():
            parent, value, feature, reached = None, None, None, self.lesson.rows
            if depth:
                parent, tested, reached = above[depth - 1]
                value = tested.values[code]
                condition = self._conditions.get((tested.name, value)) or self._new_condition(tested, value)
                path[depth - 1 :] = [condition]
                reached &= self._tests[condition][0]
            if attribute >= 0:
                above[depth:] = [(len(steps), features[attribute], reached)]
                feature = features[attribute].name
            elif depth and reached & of_sense[label]:
                branches.append(self._branch(tuple(sorted(path)), senses[label]))
            steps.append(Step(parent, value, feature, senses[label], round(weight, 2), round(errors, 2)))
        return steps, branches

    def _new_condition(self, feature: _Feature, value: str) -> Condition:
        condition = self._conditions[feature.name, value] = Condition(feature.name, "in", (value,))
        self._tests[condition] = self.lesson.table.columns[feature.name].having(value), feature.known
        return condition

    def _branch(self, conditions: Conditions, sense: str) -> Branch:
        if branch := self._branches.get((conditions, sense)):
            return branch
        lesson, tests = self.lesson, map(self._tests.__getitem__, conditions)
        known, unknown = known_and_unknown(tests, lesson.table.senses.having(sense), lesson.rows)
        selected = passes_filter(known, lesson.majority_error, self.thresholds)
        branch = self._branches[conditions, sense] = Branch(conditions, sense, known, unknown, selected)
        return branch


def study(table: Table, plan: Plan) -> Findings:
    """The table must have the plan's features. With fewer than two senses left there is no tree."""
    findings = Findings(sample_of(table, plan.min_sense_count), thresholds=plan.thresholds)
    if findings.sample.senses < 2:
        return findings
    for variant, steps, branches in _trees(Lesson(table, plan.min_sense_count), plan):
        leaves, selected = sum(not step.feature for step in steps[1:]), sum(branch.selected for branch in branches)
        findings.trees.append(GrownTree(*variant, leaves, selected, pack(steps)))
        for conditions, sense, known, unknown, passed in branches:
            findings.rules.setdefault((conditions, sense), []).append(Source(known, unknown, passed, *variant))
    return findings


def _trees(lesson: Lesson, plan: Plan) -> Iterator[tuple[tuple[str, int, float], list[Step], list[Branch]]]:
    for min_count in plan.min_counts:
        reader = _Reader(lesson, plan.thresholds)
        for setting in plan.feature_settings:
            if features := lesson.features(SETTINGS[setting], min_count):
                grown = grow(lesson.data(features))
                for confidence in plan.confidences:
                    yield (setting, min_count, confidence), *reader.read(grown.pruned(confidence), features)


def tree_answers(
    train: Table,
    columns: Mapping[str, Column],
    size: int,
    *,
    features: Sequence[str] = SETTINGS["S4"],
    min_count: int = 1,
    confidence: float = 0.25,
) -> list[str]:
    """The senses that one tree, grown on a table's training split, gives to `size` other instances.

    A value that the tree did not learn from is unknown. The features must have one value an instance.
    """
    lesson = Lesson(train)
    used = lesson.features(features, min_count)
    asked = np.empty((len(used), size), np.int32)
    for row, feature in zip(asked, used, strict=True):
        column, places = columns[feature.name], {value: code for code, value in enumerate(feature.values)}
        row[:] = np.array([*(places.get(value, UNKNOWN) for value in column.vocabulary), UNKNOWN])[column.first_codes()]
    return [lesson.senses[label] for label in grow(lesson.data(used)).pruned(confidence).classify(asked)]
