"""How sure a score is, and whether two systems differ. Both take one credit, from 0 to 1, for each instance."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 10_000
# Credits are grouped to this many decimals, so that time depends on the distinct values and not on the instances.
_DECIMALS = 2


def bootstrap_interval(credits: ArrayLike) -> tuple[float, float]:
    """The 95% percentile interval of the mean over resampled instances."""
    exact = np.asarray(credits, float)
    _, groups, counts = np.unique(exact.round(_DECIMALS), return_inverse=True, return_counts=True)
    values = np.bincount(groups, exact) / counts
    drawn = np.random.default_rng(0).multinomial(len(exact), counts / len(exact), RESAMPLES)
    low, high = np.quantile(drawn @ values / len(exact), [0.025, 0.975])
    return float(low), float(high)


def paired_p_value(first: ArrayLike, second: ArrayLike) -> float:
    """Two-sided randomisation test: how often swapping the systems' answers at random gives as large a difference.

    For answers that are simply right or wrong, it estimates McNemar's exact test.
    """
    differences = np.subtract(first, second, dtype=float).round(_DECIMALS)
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    kept = np.random.default_rng(0).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    as_large = np.abs((2 * kept - counts) @ sizes) >= abs(differences.sum()) - 1e-9
    return float((as_large.sum() + 1) / (RESAMPLES + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised so that the chance of any false finding among them all stays below a chosen level."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)].tolist()


def confusions(answer: Mapping[str, float], right: Collection[str]) -> dict[tuple[str, str], float]:
    """One instance's shares of the cells (right sense, answer). The answer "" stands for none.

    An instance with several senses is filed under the one that was answered, or else under its first.
    """
    first = next(iter(right))
    return {(sense if sense in right else first, sense): share for sense, share in (answer or {"": 1.0}).items()}


def confusion_matrix(
    instances: Iterable[tuple[Mapping[str, float], Collection[str]]],
) -> Mapping[tuple[str, str], float]:
    cells: Counter[tuple[str, str]] = Counter()
    for answer, right in instances:
        cells.update(confusions(answer, right))
    return cells
