import json
import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from rules.engine.counts import Counts
from rules.engine.measures import MEASURES, all_measures, show, wilson_interval
from rules.engine.selection import Thresholds, passes_evidence, passes_filter

# The known tables of the paper's Figure 1 (get up → levantar) and Figure 2 (come to → vir).
GET_UP, COME_TO = Counts(10, 1, 4, 139), Counts(17, 9, 39, 32)
tables = st.builds(Counts, *[st.integers(0, 40)] * 4)


def entropy(*counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


def textbook(a, b, c, d):
    """Each measure as it is usually written, for a table with no empty cell."""
    n, body, head, no_body, no_head = a + b + c + d, a + b, a + c, c + d, b + d
    divergence = a * math.log(a * n / (body * head)) + b * math.log(b * n / (body * no_head))
    chance = body * head + no_body * no_head
    return {
        "accuracy": a / body,
        "error": b / body,
        "negative_reliability": d / no_body,
        "sensitivity": a / head,
        "specificity": d / no_head,
        "coverage": body / n,
        "support": a / n,
        "novelty": a / n - body * head / n**2,
        "satisfaction": (no_head / n - b / body) / (no_head / n),
        "relative_accuracy": a / body - head / n,
        "relative_negative_reliability": d / no_body - no_head / n,
        "relative_sensitivity": a / head - body / n,
        "relative_specificity": d / no_head - no_body / n,
        "lift": a / body / (head / n),
        "conviction": no_head / n / (b / body),
        "laplace": (a + 1) / (body + 2),
        "cosine": math.sqrt(a / body * a / head),
        "jaccard": a / (n - d),
        "kulczynski": (a / body + a / head) / 2,
        "phi": (a * d - b * c) / math.sqrt(body * head * no_body * no_head),
        "chi_squared": n * (a * d - b * c) ** 2 / (body * head * no_body * no_head),
        "odds_ratio": a / b / (c / d),
        "yule_q": (a * d / (b * c) - 1) / (a * d / (b * c) + 1),
        "yule_y": (math.sqrt(a * d / (b * c)) - 1) / (math.sqrt(a * d / (b * c)) + 1),
        "relative_risk": a / body / (c / no_body),
        "kappa": (n * (a + d) - chance) / (n**2 - chance),
        "gini_gain": (a**2 + b**2) / (n * body) + (c**2 + d**2) / (n * no_body) - (head**2 + no_head**2) / n**2,
        "j_measure": divergence / n,
        "sebag_schoenauer": a / b,
        "m_estimate": (a + 2 * head / n) / (body + 2),
        "youden_j": a / head - b / no_head,
        "foil_gain": a * (math.log2(a / body) - math.log2(head / n)),
        "likelihood_ratio": 2 * divergence,
        "information_gain": entropy(head, no_head) - body / n * entropy(a, b) - no_body / n * entropy(c, d),
        "fisher": fisher_exact([[a, b], [c, d]], alternative="greater").pvalue,
        "wilson": (a + 1.96**2 / 2 - 1.96 * math.sqrt(a * b / body + 1.96**2 / 4)) / (body + 1.96**2),
    }


@given(st.builds(Counts, *[st.integers(1, 300)] * 4))
def test_every_measure_agrees_with_its_textbook_form(counts):
    assert all_measures(counts) == pytest.approx(textbook(*counts), abs=1e-9)


@pytest.mark.parametrize(
    ("counts", "printed", "novelty"),
    [(GET_UP, (0.0649, 0.0065, 0.9026, 0.0260), 0.05844), (COME_TO, (0.1753, 0.0928, 0.3299, 0.4021), 0.02051)],
)
def test_measures_match_the_papers_figures(counts, printed, novelty):
    right, wrong, rest, missed = printed
    expected = {
        "support": right,
        "coverage": right + wrong,
        "error": wrong / (right + wrong),
        "negative_reliability": rest / (rest + missed),
        "novelty": novelty,
    }
    assert {key: MEASURES[key](counts) for key in expected} == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("cells", range(16))
def test_empty_cells_never_crash_and_stay_valid_json(cells):
    counts = Counts(*(3 * (cells >> cell & 1) for cell in range(4)))
    assert json.loads(json.dumps(all_measures(counts), allow_nan=False)).keys() == MEASURES.keys()


def test_undefined_is_none_and_infinite_is_kept_apart():
    assert MEASURES["error"](Counts(0, 0, 3, 4)) is None
    assert MEASURES["odds_ratio"](Counts(0, 0, 3, 4)) is None
    assert MEASURES["odds_ratio"](Counts(5, 0, 3, 4)) == math.inf
    assert all_measures(Counts(5, 0, 3, 4))["odds_ratio"] is None
    assert [show(value) for value in (None, math.inf, 0.90909, 12345.6)] == ["–", "∞", "0.909", "12,346"]


@pytest.mark.parametrize("counts", [(50_300, 49_700, 50_000, 50_000), (49_700, 50_300, 50_000, 50_000), (4, 0, 0, 9)])
def test_fisher_holds_for_large_and_extreme_counts(counts):
    expected = fisher_exact([counts[:2], counts[2:]], alternative="greater").pvalue
    assert MEASURES["fisher"](Counts(*counts)) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(("right", "covered"), [(0, 7), (19, 20), (7, 7)])
def test_wilson_interval(right, covered):
    expected = binomtest(right, covered).proportion_ci(method="wilson")
    assert wilson_interval(right, covered) == pytest.approx(tuple(expected), abs=1e-4)
    assert wilson_interval(0, 0) is None


def test_the_papers_figures_pass_its_filter():
    assert passes_filter(GET_UP, (124, 157), Thresholds())
    assert not passes_filter(GET_UP, (124, 157), Thresholds(min_criteria=3))
    assert passes_filter(COME_TO, (91, 183), Thresholds())
    assert not passes_filter(COME_TO, (91, 183), Thresholds(max_error=0.3))


def test_a_rule_exactly_at_a_threshold_passes_but_error_must_be_below():
    # Novelty is 5/100 − 10·40/100² = 0.01 exactly, which floats put a little to one side.
    counts, strict = Counts(5, 5, 35, 55), Thresholds(min_criteria=3)
    assert passes_filter(counts, (51, 100), strict)
    assert not passes_filter(counts, (50, 100), strict)
    assert not passes_filter(Counts(0, 0, 35, 55), (1, 1), Thresholds(min_criteria=0))


@given(tables, st.integers(0, 10))
def test_the_evidence_test_is_the_wilson_bound(counts, tenths):
    bound = MEASURES["wilson"](counts)
    expected = counts.right >= 5 and bound > max(tenths / 10, Fraction(counts.right + counts.missed, counts.total))
    assert passes_evidence(counts, Thresholds(min_bound=tenths / 10)) == expected
