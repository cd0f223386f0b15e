"""Every measure of a rule, as a function of its contingency table.

In the formulas a, b, c and d are right, wrong, missed and rest; B = a + b, H = a + c and n is their total.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma, log, sqrt
from typing import ClassVar

from rules.engine.counts import Counts

#: The normal quantile of a 95% interval.
Z = 1.96

Formula = Callable[[int, int, int, int], float]


@dataclass(frozen=True, slots=True)
class Measure:
    key: str
    label: str
    meaning: str
    formula: str
    compute: Formula
    higher_is_better: bool = True
    #: Or a template would call the measure, fail, and show nothing for its label.
    do_not_call_in_templates: ClassVar[bool] = True

    def __call__(self, counts: Counts) -> float | None:
        """None when the measure is undefined on these counts. It may be infinite."""
        try:
            return self.compute(*counts)
        except ZeroDivisionError:
            return None


def wilson_interval(right: int, covered: int) -> tuple[float, float] | None:
    """The 95% interval of a precision of `right` in `covered`, or None when nothing is covered."""
    if not covered:
        return None
    return _wilson(right, covered - right), 1 - _wilson(covered - right, right)


def chance_of_drop(first: Counts, second: Counts) -> float:
    """Fisher's exact test, one-sided: how likely the second sample's errors, or more, are at one shared precision."""

    def log_ways(total: int, chosen: int) -> float:
        return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)

    right, wrong, drawn = first.right + second.right, first.wrong + second.wrong, second.covered
    in_all = log_ways(right + wrong, drawn)
    errors = range(second.wrong, min(wrong, drawn) + 1)
    return sum(math.exp(log_ways(wrong, count) + log_ways(right, drawn - count) - in_all) for count in errors)


def all_measures(counts: Counts) -> dict[str, float | None]:
    """Every measure by key, fit for JSON: an undefined or infinite one is None."""
    return {key: None if (value := measure(counts)) == math.inf else value for key, measure in MEASURES.items()}


def show(value: float | None) -> str:
    """A measure's value as people read it."""
    if value is None:
        return "–"
    if value == math.inf:
        return "∞"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _unbounded(top: float, bottom: float) -> float:
    return math.inf if top and not bottom else top / bottom


def _excess(a: int, b: int, c: int, d: int) -> int:
    """n·a − B·H, kept as an integer so that independence gives exactly 0."""
    return a * d - b * c


def _margins(a: int, b: int, c: int, d: int) -> int:
    return (a + b) * (a + c) * (c + d) * (b + d)


def _surprise(a: int, b: int, c: int, d: int) -> float:
    """a·ln(a·n / (B·H)), which tends to 0 with a."""
    precision = a / (a + b)
    return a * log(precision * (a + b + c + d) / (a + c)) if a else 0.0


def _divergence(a: int, b: int, c: int, d: int) -> float:
    """B times the divergence, in nats, of the covered instances' senses from those of all instances."""
    return max(0.0, _surprise(a, b, c, d) + _surprise(b, a, d, c))


def _information_gain(a: int, b: int, c: int, d: int) -> float:
    uncovered = _divergence(c, d, a, b) if c + d else 0.0
    return (_divergence(a, b, c, d) + uncovered) / (a + b + c + d) / log(2)


def _wilson(right: int, wrong: int) -> float:
    covered = right + wrong
    spread = Z * sqrt(right * wrong / covered + Z * Z / 4)
    return (right + Z * Z / 2 - spread) / (covered + Z * Z) if right else 0.0


def _fisher(a: int, b: int, c: int, d: int) -> float:
    if not a + b + c + d:
        raise ZeroDivisionError
    if not a or not d:
        return 1.0
    # Summing away from the mean makes the terms shrink, so that a few of them are enough for any counts.
    return _upper_tail(a, b, c, d) if a * d > b * c else 1 - _upper_tail(b + 1, a - 1, d - 1, c + 1)


def _upper_tail(a: int, b: int, c: int, d: int) -> float:
    margins = sum(lgamma(total + 1) for total in (a + b, c + d, a + c, b + d))
    first = math.exp(margins - sum(lgamma(count + 1) for count in (a, b, c, d, a + b + c + d)))
    term = total = 1.0
    for step in range(min(b, c)):
        term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
        total += term
        if term < total * 1e-16:
            break
    return min(1.0, first * total)


# fmt: off
_ALL = [
    Measure("accuracy", "Precision", "How often the sense is right when the conditions hold.",
            "a / B", lambda a, b, c, d: a / (a + b)),
    Measure("error", "Error", "How often the sense is wrong when the conditions hold.",
            "b / B", lambda a, b, c, d: b / (a + b), higher_is_better=False),
    Measure("coverage", "Coverage", "The share of instances where the conditions hold.",
            "B / n", lambda a, b, c, d: (a + b) / (a + b + c + d)),
    Measure("support", "Support", "The share of instances that the rule gets right.",
            "a / n", lambda a, b, c, d: a / (a + b + c + d)),
    Measure("novelty", "Novelty", "Support beyond what chance would give, from −0.25 to 0.25.",
            "a/n − B·H/n²", lambda a, b, c, d: _excess(a, b, c, d) / (a + b + c + d) ** 2),
    Measure("wilson", "Lower bound on precision", "The low end of precision's 95% Wilson interval.",
            "(a + z²/2 − z·√(a·b/B + z²/4)) / (B + z²), z = 1.96", lambda a, b, c, d: _wilson(a, b)),
    Measure("sensitivity", "Sensitivity", "The share of the sense's instances that the rule finds (recall).",
            "a / H", lambda a, b, c, d: a / (a + c)),
    Measure("specificity", "Specificity", "The share of other senses' instances that the rule leaves alone.",
            "d / (b + d)", lambda a, b, c, d: d / (b + d)),
    Measure("negative_reliability", "Negative reliability", "How often the sense is absent when the conditions fail.",
            "d / (c + d)", lambda a, b, c, d: d / (c + d)),
    Measure("satisfaction", "Satisfaction", "The share of errors avoided, against always guessing the sense.",
            "1 − b·n / (B·(b + d))", lambda a, b, c, d: _excess(a, b, c, d) / ((a + b) * (b + d))),
    Measure("relative_accuracy", "Relative accuracy", "Precision beyond the sense's share of the word.",
            "a/B − H/n", lambda a, b, c, d: _excess(a, b, c, d) / ((a + b) * (a + b + c + d))),
    Measure("relative_negative_reliability", "Relative negative reliability", "Negative reliability beyond chance.",
            "d/(c + d) − (b + d)/n", lambda a, b, c, d: _excess(a, b, c, d) / ((c + d) * (a + b + c + d))),
    Measure("relative_sensitivity", "Relative sensitivity", "Sensitivity beyond chance.",
            "a/H − B/n", lambda a, b, c, d: _excess(a, b, c, d) / ((a + c) * (a + b + c + d))),
    Measure("relative_specificity", "Relative specificity", "Specificity beyond chance.",
            "d/(b + d) − (c + d)/n", lambda a, b, c, d: _excess(a, b, c, d) / ((b + d) * (a + b + c + d))),
    Measure("lift", "Lift", "How many times likelier the conditions make the sense.",
            "a·n / (B·H)", lambda a, b, c, d: a * (a + b + c + d) / ((a + b) * (a + c))),
    Measure("conviction", "Conviction", "How many times more errors chance would make.",
            "B·(b + d) / (n·b)", lambda a, b, c, d: _unbounded((a + b) * (b + d), (a + b + c + d) * b)),
    Measure("laplace", "Laplace", "Precision, drawn towards one half when there is little evidence.",
            "(a + 1) / (B + 2)", lambda a, b, c, d: (a + 1) / (a + b + 2)),
    Measure("m_estimate", "m-estimate", "Precision, drawn towards the sense's share when there is little evidence.",
            "(a + 2·H/n) / (B + 2)", lambda a, b, c, d: (a + 2 * (a + c) / (a + b + c + d)) / (a + b + 2)),
    Measure("cosine", "Cosine", "The geometric mean of precision and sensitivity.",
            "a / √(B·H)", lambda a, b, c, d: a / sqrt((a + b) * (a + c))),
    Measure("jaccard", "Jaccard", "The overlap of the covered instances and the sense's.",
            "a / (a + b + c)", lambda a, b, c, d: a / (a + b + c)),
    Measure("kulczynski", "Kulczynski", "The mean of precision and sensitivity.",
            "(a/B + a/H) / 2", lambda a, b, c, d: (a / (a + b) + a / (a + c)) / 2),
    Measure("phi", "Phi", "The correlation of conditions and sense, from −1 to 1.",
            "(a·d − b·c) / √(B·H·(c + d)·(b + d))", lambda *table: _excess(*table) / sqrt(_margins(*table))),
    Measure("chi_squared", "Chi-squared", "Evidence against independence; above 3.84 is significant at 5%.",
            "n·phi²", lambda *table: sum(table) * _excess(*table) ** 2 / _margins(*table)),
    Measure("odds_ratio", "Odds ratio", "The odds of the sense when the conditions hold, over when they don't.",
            "a·d / (b·c)", lambda a, b, c, d: _unbounded(a * d, b * c)),
    Measure("yule_q", "Yule's Q", "The odds ratio on a scale from −1 to 1.",
            "(a·d − b·c) / (a·d + b·c)", lambda a, b, c, d: (a * d - b * c) / (a * d + b * c)),
    Measure("yule_y", "Yule's Y", "The odds ratio's square root on a scale from −1 to 1.",
            "(√(a·d) − √(b·c)) / (√(a·d) + √(b·c))",
            lambda a, b, c, d: (sqrt(a * d) - sqrt(b * c)) / (sqrt(a * d) + sqrt(b * c))),
    Measure("relative_risk", "Relative risk", "The sense's rate when the conditions hold, over when they don't.",
            "(a/B) / (c/(c + d))", lambda a, b, c, d: _unbounded(a / (a + b), c / (c + d))),
    Measure("kappa", "Kappa", "Agreement of conditions and sense beyond chance.",
            "2·(a·d − b·c) / (B·(b + d) + H·(c + d))",
            lambda a, b, c, d: 2 * _excess(a, b, c, d) / ((a + b) * (b + d) + (a + c) * (c + d))),
    Measure("gini_gain", "Gini gain", "The fall in Gini impurity from splitting on the conditions.",
            "2·(a·d − b·c)² / (n²·B·(c + d))",
            lambda a, b, c, d: 2 * _excess(a, b, c, d) ** 2 / ((a + b + c + d) ** 2 * (a + b) * (c + d))),
    Measure("information_gain", "Information gain", "The fall in entropy, in bits, from splitting on the conditions.",
            "ent(H, b + d) − B/n·ent(a, b) − (c + d)/n·ent(c, d)", _information_gain),
    Measure("j_measure", "J-measure", "The information, in nats, that the rule gives about the sense.",
            "a/n·ln(a·n/(B·H)) + b/n·ln(b·n/(B·(b + d)))", lambda *table: _divergence(*table) / sum(table)),
    Measure("likelihood_ratio", "Likelihood ratio", "CN2's test that the covered instances differ from the rest.",
            "2·n·J-measure", lambda *table: 2 * _divergence(*table)),
    Measure("foil_gain", "FOIL gain", "The bits saved on the instances that the rule gets right.",
            "a·log₂(a·n/(B·H))", lambda *table: _surprise(*table) / log(2)),
    Measure("sebag_schoenauer", "Sebag-Schoenauer", "Right instances for each wrong one.",
            "a / b", lambda a, b, c, d: _unbounded(a, b)),
    Measure("youden_j", "Youden's J", "Sensitivity less the rate of false alarms (RSS).",
            "a/H − b/(b + d)", lambda a, b, c, d: _excess(a, b, c, d) / ((a + c) * (b + d))),
    Measure("fisher", "Fisher's p", "The chance of being right this often by luck (exact test, one-sided).",
            "P(X ≥ a), X hypergeometric", _fisher, higher_is_better=False),
]
# fmt: on

MEASURES = {measure.key: measure for measure in _ALL}
#: The four that the paper's filter reads.
PAPER_MEASURES = ("error", "coverage", "support", "novelty")
