"""The options of the paper's study. The defaults are the paper's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from corpus.features import SETTINGS
from rules.engine.selection import Thresholds


@dataclass(frozen=True, kw_only=True)
class Plan:
    feature_settings: Sequence[str] = tuple(SETTINGS)
    #: The paper's N: a value is unknown unless it occurs this often with some one sense.
    min_counts: Sequence[int] = (1, 3)
    #: The paper calls a confidence of 1 "unpruned".
    confidences: Sequence[float] = (0.25, 1.0)
    min_sense_count: int = 3
    thresholds: Thresholds = field(default_factory=Thresholds)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """From one flat mapping of the plan's fields and the thresholds."""
        rest = dict(options)
        thresholds = {limit.name: rest.pop(limit.name) for limit in fields(Thresholds) if limit.name in rest}
        return cls(**rest, thresholds=Thresholds(**thresholds))

    @property
    def features(self) -> set[str]:
        return {name for setting in self.feature_settings for name in SETTINGS[setting]}
