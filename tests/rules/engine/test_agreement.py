from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine.agreement import agreement


def test_two_raters_with_a_skewed_table():
    """118 both yes, 7 split: the coefficients part ways, as worked out from their definitions."""
    figures = agreement([(2, 0)] * 118 + [(1, 1)] * 7)
    assert figures.percent == pytest.approx(0.944)
    assert figures.alpha == pytest.approx(1 - 249 * 7 / (243 * 7))
    assert figures.ac1 == pytest.approx(0.9408, abs=1e-4)


def test_undefined_figures_are_none():
    assert agreement([(1, 0)]) == (None, None, None)
    assert agreement([(2, 0), (3, 0)]) == (1, None, 1)


@given(st.lists(st.lists(st.booleans(), min_size=2, max_size=5), min_size=1, max_size=12))
def test_matches_counting_every_pair(items):
    def disagreement(answers):
        pairs = list(permutations(answers, 2))
        return sum(one != other for one, other in pairs) / len(pairs)

    pooled = [answer for item in items for answer in item]
    figures = agreement((sum(item), len(item) - sum(item)) for item in items)
    percent = 1 - sum(map(disagreement, items)) / len(items)
    assert figures.percent == pytest.approx(percent)
    if len(set(pooled)) == 2:
        observed = sum(len(item) * disagreement(item) for item in items) / len(pooled)
        assert figures.alpha == pytest.approx(1 - observed / disagreement(pooled))
    shares = [sum(item.count(answer) / len(item) for item in items) / len(items) for answer in (True, False)]
    chance = sum(share * (1 - share) for share in shares)
    assert figures.ac1 == pytest.approx((percent - chance) / (1 - chance))
