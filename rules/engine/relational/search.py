"""Chooses rules one at a time, each the one that most lowers the log-loss of those before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.table import to_flags
from rules.engine.conditions import Condition, Conditions, canonical, match
from rules.engine.relational.atoms import Atoms
from rules.engine.relational.lessons import Lessons
from rules.engine.ruleset import Entry
from rules.engine.weights import MIN_WEIGHT, Fit, fit_weights, softmax, totals_of

MAX_CONDITIONS = 3
MAX_VALUES = 5
#: Each value of a rule must be right on this many real instances.
MIN_RIGHT = 2
#: And on this share of those that it matches, as well as on more than its sense's share.
MIN_PRECISION = 0.25
#: The penalty on squared weights, as a share of the instances and at most.
RIDGE_SHARE, MAX_RIDGE = 0.015, 15.0
#: The share by which another value, and another condition, must raise a rule's gain.
VALUE_COST, CONDITION_COST = 0.03, 0.15
#: The search ends when no rule gains this much, in twice the nats saved.
MIN_GAIN = 0.1
#: Atoms with the same value that overlap this much (Jaccard) say the same thing.
SAME = 0.8
#: How many pairs of a feature and a sense are grown into rules at each step, and from how many of their values.
_SEEDS, _SEED_VALUES = 6, 20
_FIRST_WEIGHT = 0.5

Vector = NDArray[np.float32]


class _Draft(NamedTuple):
    gain: float
    sense: int
    #: The atoms of each condition.
    tests: list[list[int]]
    #: 1 for each row that it matches.
    cover: Vector


class _Slopes(NamedTuple):
    """The first and second derivatives of each row's log-likelihood by one sense's total, or by each's."""

    first: Vector
    second: Vector


class Search:
    def __init__(self, atoms: Atoms, lessons: Lessons, labels: list[str]) -> None:
        self.atoms, self.lessons, self.labels = atoms, lessons, labels
        self.sizes = lessons.credit.sum(axis=0)
        self.ridge = min(RIDGE_SHARE * self.sizes.sum(), MAX_RIDGE)
        self.present = atoms.matrix(lessons.columns, len(self.sizes)).toarray()
        self.real = self.present[:, : lessons.real]
        self.gold = (lessons.credit[:, : lessons.real] > 0).astype(np.float32)
        #: Of shape (atoms, senses): whether the atom may still lead a rule for the sense.
        self.allowed = self._supported(self.real)
        self.forbidden: set[tuple[Conditions, str]] = set()
        self.numbers = {atom: number for number, atom in enumerate(zip(atoms.features, atoms.values, strict=True))}
        self.values = np.array(atoms.values, object)
        # The model so far.
        self.rules: list[Entry] = []
        self.matches = np.zeros((0, len(self.sizes)))
        self.fit = Fit(np.zeros(len(labels)), np.zeros(0))

    def _supported(self, covers: Vector) -> NDArray[np.bool_]:
        """A reviewer sees only real instances, so these must bear a rule out, whatever the teacher thinks."""
        right = covers @ self.gold.T
        least = np.maximum(self.gold.mean(axis=1), MIN_PRECISION)
        return (right >= MIN_RIGHT) & (right > covers.sum(axis=1, keepdims=True) * least + 1e-3)

    def forbid(self, conditions: Conditions, sense: str) -> None:
        """Never give this rule, nor its values again in another set or through a window that finds the same rows."""
        self.forbidden.add((conditions, sense))
        if len(conditions) > 1 or conditions[0].op != "in" or sense not in self.labels:
            return
        for value in conditions[0].values:
            if (number := self.numbers.get((conditions[0].feature, value))) is not None:
                alike, own = np.flatnonzero(self.values == value), self.real[number]
                shared = self.real[alike] @ own
                same = shared >= SAME * (self.real[alike].sum(axis=1) + own.sum() - shared)
                self.allowed[alike[same], self.labels.index(sense)] = False

    def run(self, background: Sequence[Entry], max_rules: int) -> list[Entry]:
        """The new rules, the heaviest first."""
        size, kept = len(self.sizes), len(background)
        for rule in background:
            self._add(rule, to_flags(match(rule.conditions, self.lessons.columns, (1 << size) - 1), size))
        self._refit(steps=50)
        while len(self.rules) < kept + max_rules and self._add_best():
            self._refit()
        self._refit(steps=50)
        found = sorted(zip(self.rules[kept:], self.fit.weights[kept:].tolist(), strict=True), key=lambda pair: -pair[1])
        return [rule._replace(weight=round(weight, 3)) for rule, weight in found if weight > 2 * MIN_WEIGHT]

    def _add_best(self) -> bool:
        chances = softmax(totals_of(self.fit, self.matches, self._senses()))
        first, second = self.lessons.credit - chances * self.sizes, chances * (1 - chances) * self.sizes
        slopes = _Slopes(first.astype(np.float32), second.astype(np.float32))
        while draft := self._best(slopes):
            rule = Entry(self._conditions(draft), self.labels[draft.sense])
            if rule[:2] not in self.forbidden:
                self.forbid(rule.conditions, rule.sense)
                self._add(rule, draft.cover)
                return True
            self.allowed[draft.tests[0], draft.sense] = False
        return False

    def _add(self, rule: Entry, cover: np.ndarray) -> None:
        self.rules.append(rule)
        self.matches = np.vstack([self.matches, cover])
        self.fit = Fit(self.fit.priors, np.append(self.fit.weights, _FIRST_WEIGHT))

    def _senses(self) -> NDArray[np.intp]:
        return np.array([self.labels.index(rule.sense) for rule in self.rules], np.intp)

    def _refit(self, steps: int = 1) -> None:
        """After one more rule, one Newton step is close enough to choose the next."""
        self.fit = fit_weights(
            self.matches, self._senses(), self.lessons.credit, self.ridge, start=self.fit, steps=steps
        )

    def _gain(self, first: Vector, second: Vector) -> Vector:
        """What one Newton step on a new rule's weight would gain. A weight cannot be negative."""
        return np.maximum(first, 0) ** 2 / (second + self.ridge)

    def _best(self, slopes: _Slopes) -> _Draft | None:
        gains = self._gain(self.present @ slopes.first.T, self.present @ slopes.second.T) * self.allowed
        spans = list(self.atoms.by_feature.values())
        # Cubes rank a feature by its few best values together.
        promise = np.add.reduceat(gains**3, [span.start for span in spans], axis=0)
        drafts = []
        for seed in np.argsort(-promise, axis=None, kind="stable")[:_SEEDS].tolist():
            span, sense = spans[seed // len(self.labels)], seed % len(self.labels)
            best = span.start + np.argsort(-gains[span.start : span.stop, sense], kind="stable")[:_SEED_VALUES]
            if len(best := best[gains[best, sense] > 0]):
                drafts.append(self._value_set(best, sense, _Slopes(slopes.first[sense], slopes.second[sense])))
        draft = max(drafts, key=lambda draft: draft.gain, default=None)
        if draft is None or draft.gain < MIN_GAIN:
            return None
        return self._narrowed(draft, _Slopes(slopes.first[draft.sense], slopes.second[draft.sense]))

    def _value_set(self, atoms: NDArray[np.intp], sense: int, slopes: _Slopes) -> _Draft:
        draft = _Draft(0.0, sense, [[]], np.zeros_like(slopes.first))
        for _ in range(MAX_VALUES):
            covers = np.maximum(self.present[atoms], draft.cover)
            gains = self._gain(covers @ slopes.first, covers @ slopes.second)
            gains *= self._supported(covers[:, : self.lessons.real])[:, sense]
            best = gains.argmax()
            if gains[best] <= draft.gain * (1 + VALUE_COST):
                break
            draft = _Draft(float(gains[best]), sense, [[*draft.tests[0], int(atoms[best])]], covers[best])
        return draft

    def _narrowed(self, draft: _Draft, slopes: _Slopes) -> _Draft:
        """The rule with the further conditions, each on another feature, that pay for themselves."""
        real, gold = self.lessons.real, self.gold[draft.sense]
        while len(draft.tests) < MAX_CONDITIONS:
            gains = self._gain(
                self.present @ (slopes.first * draft.cover), self.present @ (slopes.second * draft.cover)
            )
            right, covered = self.real @ (gold * draft.cover[:real]), self.real @ draft.cover[:real]
            precision = gold @ draft.cover[:real] / draft.cover[:real].sum()
            gains *= (right >= MIN_RIGHT) & (right > covered * precision + 1e-3)
            for test in draft.tests:
                span = self.atoms.by_feature[self.atoms.features[test[0]]]
                gains[span.start : span.stop] = 0
            best = int(gains.argmax())
            if gains[best] < draft.gain * (1 + CONDITION_COST) + 1:
                break
            cover = draft.cover * self.present[best]
            # A value that the new condition leaves with no real instance would only puzzle a reader.
            values = [atom for atom in draft.tests[0] if self.real[atom] @ (gold * cover[:real])]
            tests = [values, *draft.tests[1:], [best]]
            draft = _Draft(float(gains[best]), draft.sense, tests, cover * self.present[values].max(axis=0))
        return draft

    def _conditions(self, draft: _Draft) -> Conditions:
        return canonical(
            Condition(self.atoms.features[test[0]], "in", tuple(self.atoms.values[atom] for atom in test))
            for test in draft.tests
        )
