"""Senseval's scoring: an answer earns the share of its weight that lies on right senses."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeVar

Grain = Literal["fine", "coarse", "mixed"]
SenseMap = Mapping[str, Sequence[tuple[str, int]]]
_Id = TypeVar("_Id")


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


def credit(answer: Mapping[str, float], right: Collection[str]) -> float:
    return sum(share for sense, share in answer.items() if sense in right)


def score(
    answers: Mapping[_Id, Mapping[str, float]],
    key: Mapping[_Id, Collection[str]],
    grain: Grain = "fine",
    sense_map: SenseMap | None = None,
) -> Score:
    """The score over the key's instances. A sense that the map lacks has no parent."""
    attempts = [(answers[instance], right) for instance, right in key.items() if answers.get(instance)]
    if grain == "fine":
        return Score(sum(credit(*attempt) for attempt in attempts), len(attempts), len(key))
    worth = _coarse if grain == "coarse" else _mixed
    correct = sum(
        share * worth(sense, right, sense_map or {}) for answer, right in attempts for sense, share in answer.items()
    )
    return Score(correct, len(attempts), len(key))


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
