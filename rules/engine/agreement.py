"""Agreement between any number of raters on a yes-or-no question, where each item may have different raters."""

from collections.abc import Iterable
from typing import NamedTuple


class Agreement(NamedTuple):
    """Each figure is None where it is undefined."""

    #: The mean share of agreeing pairs of raters on an item.
    percent: float | None
    #: Krippendorff's alpha for nominal data.
    alpha: float | None
    #: Gwet's AC1, which stays meaningful when nearly every answer is the same.
    ac1: float | None


def agreement(items: Iterable[tuple[int, int]]) -> Agreement:
    """`items` gives each item's numbers of yes and no answers. Items with fewer than two answers are left out."""
    rated = [(yes, no) for yes, no in items if yes + no > 1]
    if not rated:
        return Agreement(None, None, None)
    observed = 1 - sum(2 * yes * no / ((yes + no) * (yes + no - 1)) for yes, no in rated) / len(rated)

    all_yes, all_no = map(sum, zip(*rated, strict=True))
    mismatches = sum(yes * no / (yes + no - 1) for yes, no in rated)
    alpha = 1 - (all_yes + all_no - 1) * mismatches / (all_yes * all_no) if all_yes and all_no else None

    share = sum(yes / (yes + no) for yes, no in rated) / len(rated)
    chance = 2 * share * (1 - share)
    return Agreement(observed, alpha, (observed - chance) / (1 - chance))
