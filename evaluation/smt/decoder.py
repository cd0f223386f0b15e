"""A greedy word-based decoder (Germann, 2003): gloss the sentence, then make changes while any improves it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from evaluation.smt.language_model import LanguageModel
from evaluation.smt.lexicon import Option, Phrase

#: The cost of each source position that the translation jumps over.
DISTORTION = 0.7
#: The language model alone would rather say nothing, so each word earns this share of what a typical word costs.
WORD_BONUS = 0.8
#: The longest run of words that changes places with its neighbour.
MAX_SEGMENT = 2
_MAX_PASSES = 10


class Unit(NamedTuple):
    """Part of a translation."""

    #: The position of the source word that it translates, or None for an inserted word.
    origin: int | None
    words: Phrase
    ids: tuple[int, ...]
    score: float


class Change(NamedTuple):
    """Replace the units from some place up to `end`."""

    end: int
    units: list[Unit]


class _Outside(NamedTuple):
    """What the score of a run of units needs from one side of it: two words, and the nearest source position."""

    ids: list[int]
    origin: int


class Decoder:
    def __init__(self, model: LanguageModel, spontaneous: Sequence[Option] = ()) -> None:
        self._model = model
        self._insertions = [self._unit(None, option) for option in spontaneous]

    def _unit(self, origin: int | None, option: Option) -> Unit:
        score = option.score + WORD_BONUS * self._model.word_entropy * len(option.words)
        return Unit(origin, option.words, self._model.encode(option.words), score)

    def translate(self, options: Sequence[Sequence[Option]]) -> list[Unit]:
        """`options` has at least one translation for each source word, best first."""
        choices = [[self._unit(origin, option) for option in listed] for origin, listed in enumerate(options)]
        units = [listed[0] for listed in choices]
        for _ in range(_MAX_PASSES):
            improved, place = False, 0
            while place < len(units):
                improved |= self._improve(units, place, choices)
                place += 1
            if not improved:
                break
        return units

    def _changes(self, units: list[Unit], place: int, choices: list[list[Unit]]) -> Iterator[Change]:
        unit = units[place]
        if unit.origin is None:
            yield Change(place + 1, [])
        for other in self._insertions if unit.origin is None else choices[unit.origin]:
            yield Change(place + 1, [other])
        # One inserted word in a row is enough for an article or a preposition, and it bounds the search.
        if unit.words and unit.origin is not None and (not place or units[place - 1].origin is not None):
            for inserted in self._insertions:
                yield Change(place + 1, [inserted, unit])
        for middle in range(place + 1, place + MAX_SEGMENT + 1):
            for end in range(middle + 1, min(middle + MAX_SEGMENT, len(units)) + 1):
                yield Change(end, units[middle:end] + units[place:middle])

    def _improve(self, units: list[Unit], place: int, choices: list[list[Unit]]) -> bool:
        """Make the best change that starts at this place, if any is a gain."""
        before = self._outside(units, range(place - 1, -1, -1), -1)
        best, best_gain = None, 1e-9
        known: dict[int, tuple[_Outside, float]] = {}
        for change in self._changes(units, place, choices):
            if change.end not in known:
                after = self._outside(units, range(change.end, len(units)), len(choices))
                known[change.end] = after, self._score(before, units[place : change.end], after)
            after, present = known[change.end]
            if (gain := self._score(before, change.units, after) - present) > best_gain:
                best, best_gain = change, gain
        if best:
            units[place : best.end] = best.units
        return best is not None

    def _outside(self, units: list[Unit], outward: range, edge_origin: int) -> _Outside:
        ids: list[int] = []
        for place in outward:
            ids += units[place].ids[:: outward.step]
            if len(ids) >= 2:
                break
        ids += [self._model.edge] * (1 if outward.step > 0 else 2)
        origins = (origin for place in outward if (origin := units[place].origin) is not None)
        return _Outside(ids[:2][:: outward.step], next(origins, edge_origin))

    def _score(self, before: _Outside, units: list[Unit], after: _Outside) -> float:
        """The part of the sentence's score that depends on these units."""
        ids, origins, score = [*before.ids], [before.origin], 0.0
        for unit in units:
            ids += unit.ids
            score += unit.score
            if unit.origin is not None:
                origins.append(unit.origin)
        jumped = sum(abs(origin - previous - 1) for previous, origin in pairwise([*origins, after.origin]))
        return score + self._model.continuation(ids + after.ids) - DISTORTION * jumped
