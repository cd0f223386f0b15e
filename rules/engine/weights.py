"""Fits the weights of evidence rules and the senses' priors, as a multinomial logistic regression."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: How firmly a prior is held at the logarithm of its sense's frequency.
PRIOR_RIDGE = 1.0
#: A rule is evidence for its sense, never against it.
MIN_WEIGHT = 0.01
_TOLERANCE = 1e-3


class Fit(NamedTuple):
    priors: Floats
    weights: Floats


def softmax(totals: Floats) -> Floats:
    """Probabilities from totals of shape (senses, rows)."""
    powers = np.exp(totals - totals.max(axis=0))
    return powers / powers.sum(axis=0)


def totals_of(fit: Fit, matches: Floats, senses: NDArray[np.intp]) -> Floats:
    return (np.eye(len(fit.priors))[:, senses] * fit.weights) @ matches + fit.priors[:, None]


def fit_weights(
    matches: Floats,
    senses: NDArray[np.intp],
    credit: Floats,
    stiffness: Floats | float,
    anchors: Floats | float = 0.0,
    *,
    start: Fit | None = None,
    steps: int = 50,
) -> Fit:
    """Newton's method, with the weights kept at or above `MIN_WEIGHT`.

    `matches` (rules, rows) flags where each rule holds, and `senses` numbers each rule's sense. `credit` (senses,
    rows) is how many instances of each sense a row stands for. A weight is drawn towards its anchor by a squared
    penalty of that `stiffness`. `start` only saves steps: the optimum is unique.
    """
    count, sizes = len(credit), credit.sum(axis=0)
    frequencies = credit.sum(axis=1) + 0.5
    # A prior is the weight of a rule that always holds.
    design = np.vstack([np.ones((count, len(sizes))), matches])
    owners = np.concatenate([np.arange(count), senses])
    centre = np.concatenate([np.log(frequencies / frequencies.sum()), np.broadcast_to(anchors, len(senses))])
    ridge = np.concatenate([np.full(count, PRIOR_RIDGE), np.broadcast_to(stiffness, len(senses))])
    floor = np.repeat([-np.inf, MIN_WEIGHT], [count, len(senses)])
    membership, same_sense = np.eye(count)[:, owners], owners[:, None] == owners

    def evaluate(values: Floats) -> tuple[float, Floats]:
        probabilities = softmax((membership * values) @ design)
        return ridge @ (values - centre) ** 2 / 2 - (credit * np.log(probabilities + 1e-300)).sum(), probabilities

    values = np.maximum(centre if start is None else np.concatenate(start), floor)
    loss, probabilities = evaluate(values)
    for _ in range(steps):
        gradient = (design @ (probabilities * sizes - credit).T)[np.arange(len(owners)), owners]
        gradient += ridge * (values - centre)
        expected = design * probabilities[owners]
        hessian = (expected * sizes) @ design.T * same_sense - (expected * sizes) @ expected.T + np.diag(ridge)
        free = (values > floor + _TOLERANCE) | (gradient < 0)
        step = np.where(free, 0, values - floor)
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        while (tried := evaluate(moved := np.maximum(values - step, floor)))[0] > loss and abs(step).max() > 1e-6:
            step /= 2
        settled = abs(moved - values).max() < _TOLERANCE
        values, (loss, probabilities) = moved, tried
        if settled:
            break
    return Fit(values[:count], values[count:])
