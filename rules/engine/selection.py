"""The two tests that select a rule for review. They compare integers, so a rule exactly at a threshold is not lost."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from rules.engine.counts import Counts
from rules.engine.measures import Z

#: A numerator and a denominator.
Ratio = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    #: A rule's error must be below this. None stands for the error of always answering the majority sense.
    max_error: float | None = None
    min_novelty: float = 0.01
    min_coverage: float = 0.1
    min_support: float = 0.05
    #: How many of novelty, coverage and support must reach their thresholds.
    min_criteria: int = 2
    min_right: int = 5
    #: The Wilson lower bound on precision must be above this.
    min_bound: float = 0.4


def passes_filter(known: Counts, majority_error: Ratio, thresholds: Thresholds) -> bool:
    """The paper's filter. `majority_error` is over all the instances that the rule's tree learnt from."""
    right, wrong, missed, rest = known
    total = right + wrong + missed + rest
    max_error = majority_error if thresholds.max_error is None else _as_typed(thresholds.max_error)
    if _reaches(wrong, right + wrong, max_error):
        return False
    criteria = (
        _reaches(abs(right * rest - wrong * missed), total * total, _as_typed(thresholds.min_novelty))
        + _reaches(right + wrong, total, _as_typed(thresholds.min_coverage))
        + _reaches(right, total, _as_typed(thresholds.min_support))
    )
    return criteria >= thresholds.min_criteria


def passes_evidence(counts: Counts, thresholds: Thresholds) -> bool:
    """The evidence test, on a rule's plain counts."""
    return (
        counts.right >= thresholds.min_right
        and _bound_exceeds(counts, _as_typed(thresholds.min_bound))
        and _bound_exceeds(counts, (counts.right + counts.missed, counts.total))
    )


@lru_cache(maxsize=256)
def _as_typed(number: float) -> Ratio:
    """0.1 as one tenth, not as the nearest float."""
    return Fraction(str(number)).as_integer_ratio()


def _reaches(part: int, whole: int, threshold: Ratio) -> bool:
    return part * threshold[1] >= threshold[0] * whole


def _bound_exceeds(counts: Counts, share: Ratio) -> bool:
    """The Wilson interval holds the shares that the score test accepts, so this is that test, with no square root."""
    (top, bottom), (z_top, z_bottom) = share, _as_typed(Z)
    surplus = counts.right * bottom - counts.covered * top
    return surplus > 0 and (surplus * z_bottom) ** 2 > z_top**2 * counts.covered * top * (bottom - top)
