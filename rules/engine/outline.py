"""A tree as it is stored and shown: its nodes by name, each before its children."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from rules.engine.conditions import Conditions


class Step(NamedTuple):
    """A node. Only those that instances reach are kept."""

    #: The number of the node above, and the value of its feature that leads here. The root has None for both.
    parent: int | None
    value: str | None
    #: The feature that it tests, or None in a leaf.
    feature: str | None
    sense: str
    #: Instances, with fractions of those that had an unknown value, and how many of them have another sense.
    weight: float
    errors: float


def pack(steps: Iterable[Step]) -> bytes:
    return zlib.compress(json.dumps(list(steps), ensure_ascii=False, separators=(",", ":")).encode(), 1)


@dataclass
class Outline:
    steps: list[Step]

    @classmethod
    def unpack(cls, structure: bytes | memoryview) -> Self:
        return cls(list(map(Step._make, json.loads(zlib.decompress(structure)))))

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        below: dict[int | None, list[int]] = {}
        for number, step in enumerate(self.steps):
            below.setdefault(step.parent, []).append(number)
        return below

    def path(self, conditions: Conditions) -> list[int]:
        """The nodes from the root to the leaf of the branch with these conditions."""
        wanted = {condition.feature: condition.values[0] for condition in conditions}
        path = [0]
        while feature := self.steps[path[-1]].feature:
            path.append(next(child for child in self.children[path[-1]] if self.steps[child].value == wanted[feature]))
        return path
