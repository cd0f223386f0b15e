"""Senseval's scoring: an answer earns the share of its weight that lies on right senses."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

Grain = Literal["fine", "coarse", "mixed"]
GRAINS: tuple[Grain, ...] = get_args(Grain)
SenseMap = Mapping[str, Sequence[tuple[str, int]]]


@dataclass(frozen=True)
class Score:
    correct: float = 0.0
    attempted: int = 0
    total: int = 0

    @classmethod
    def sum(cls, scores: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*((each.correct, each.attempted, each.total) for each in scores), strict=True)))

    @property
    def precision(self) -> float | None:
        return self.correct / self.attempted if self.attempted else None

    @property
    def recall(self) -> float | None:
        """Also called accuracy: an instance that was not attempted counts as wrong."""
        return self.correct / self.total if self.total else None

    def as_json(self) -> dict[str, float | None]:
        return {**vars(self), "precision": self.precision, "recall": self.recall}


def credit(
    answer: Mapping[str, float], right: Collection[str], grain: Grain = "fine", sense_map: SenseMap | None = None
) -> float:
    """What one answer earns, from 0 to 1. A sense that the map lacks has no parent."""
    if grain == "fine":
        return sum(share for sense, share in answer.items() if sense in right)
    worth = _coarse if grain == "coarse" else _mixed
    return sum(share * worth(sense, right, sense_map or {}) for sense, share in answer.items())


def score[Id](
    answers: Mapping[Id, Mapping[str, float]],
    key: Mapping[Id, Collection[str]],
    grain: Grain = "fine",
    sense_map: SenseMap | None = None,
) -> Score:
    """The score over the key's instances."""
    credits = [credit(answers[each], right, grain, sense_map) for each, right in key.items() if answers.get(each)]
    return Score(round(math.fsum(credits), 9), len(credits), len(key))


def _lineage(sense: str, sense_map: SenseMap) -> list[str]:
    return [sense, *(parent for parent, _ in sense_map.get(sense, ()))]


def _coarse(sense: str, right: Collection[str], sense_map: SenseMap) -> float:
    return float(_lineage(sense, sense_map)[-1] in {_lineage(each, sense_map)[-1] for each in right})


def _mixed(sense: str, right: Collection[str], sense_map: SenseMap) -> float:
    """All for a right sense or one below it; for one above, the chance of reaching a right one by guessing downward."""
    if any(each in right for each in _lineage(sense, sense_map)):
        return 1.0
    worth = 0.0
    for each in set(right):
        chance = 1.0
        for parent, children in sense_map.get(each, ()):
            chance /= children
            if parent in right:
                break
            if parent == sense:
                worth += chance
    return min(worth, 1.0)
