"""Undoes crosswise links in fixed phrases.

The HMM prefers links that keep the order. Where "lower tract" is nearly always "trato inferior", it learns
lower → trato and tract → inferior, and is sure of them.
The pairs that hold one word without the other tell the truth.
"""

from functools import cache

from corpus.alignment.aligner import Links
from corpus.alignment.bitext import Bitext

#: How far apart the phrase's words may be in the sentence, and in the translation.
_SOURCE_REACH, _TARGET_REACH = 2, 4
#: How much better the exchanged links must be. Chance alone makes a small difference.
_MARGIN = 1.1
_LINKED = 0.3
#: In how many pairs the four words must meet to be a fixed phrase.
_FIXED = 5


class Crossings:
    def __init__(self, bitext: Bitext) -> None:
        self._source, self._target = bitext.source.lemmas, bitext.target.lemmas
        self._with_source = cache(lambda lemma: frozenset(self._source.holding([lemma])))
        self._with_target = cache(lambda lemma: frozenset(self._target.holding([lemma])))
        self._dice = cache(self._association)

    def _association(self, source: str, target: str) -> float:
        """Dice's coefficient over the pairs that hold each lemma."""
        one, other = self._with_source(source), self._with_target(target)
        return 2 * len(one & other) / (len(one) + len(other))

    def _together(self, sources: tuple[str, str], targets: tuple[str, str]) -> int:
        return len(frozenset.intersection(*map(self._with_source, sources), *map(self._with_target, targets)))

    def uncrossed(self, pair: int, links: Links, row: int, column: int) -> int:
        """The link's column, or a neighbouring word's if the two words are better off with each other's translation."""
        source, target, agreed = self._source[pair], self._target[pair], links.agreed
        best, best_gain = column, _MARGIN
        for near in range(max(row - _SOURCE_REACH, 0), min(row + _SOURCE_REACH + 1, len(source))):
            other = int(agreed[near].argmax())
            crossed = near != row and agreed[near, other] > _LINKED and 0 < abs(other - column) <= _TARGET_REACH
            if crossed and self._together((source[row], source[near]), (target[column], target[other])) >= _FIXED:
                kept = self._dice(source[row], target[column]) * self._dice(source[near], target[other])
                exchanged = self._dice(source[row], target[other]) * self._dice(source[near], target[column])
                if exchanged / kept > best_gain:
                    best, best_gain = other, exchanged / kept
        return best
