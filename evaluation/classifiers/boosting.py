"""Real AdaBoost.MH over one-feature stumps (Schapire and Singer, 1999).

scikit-learn's AdaBoost is SAMME, whose stump can favour only two senses and which takes no instance with several.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from evaluation.classifiers.examples import Examples, Shares

ROUNDS = 200
SHRINKAGE = 0.2
#: In starting weights of one instance and sense. It keeps a rare value from casting a large vote.
SMOOTHING = 5

#: The last axis has a weight for each sense over the instances that have it, then over those that don't.
_Weights = NDArray[np.float64]


def boosting(examples: Examples) -> Shares:
    repeated = examples.train.getnnz(axis=0) >= min(2, len(examples.shares))
    train, test = (matrix[:, repeated].T.tocsr() for matrix in (examples.train, examples.test))
    signs = np.where(examples.shares > 0, 1.0, -1.0)
    weights = np.hstack([signs > 0, signs < 0]) / signs.size
    totals = np.zeros((test.shape[1], len(examples.senses)))
    for _ in range(ROUNDS):
        present = train @ weights
        absent = np.maximum(weights.sum(axis=0) - present, 0)
        best = int((_impurity(present) + _impurity(absent)).argmin())
        votes = SHRINKAGE * _votes(np.stack([absent[best], present[best]]) + SMOOTHING / signs.size)
        totals += votes[_has(test, best)]
        weights *= np.tile(np.exp(-signs * votes[_has(train, best)]), 2)
        weights /= weights.sum()
    return softmax(2 * totals, axis=1)


def _impurity(weights: _Weights) -> NDArray[np.float64]:
    right, wrong = np.hsplit(weights, 2)
    return np.sqrt(right * wrong).sum(axis=1)


def _votes(weights: _Weights) -> NDArray[np.float64]:
    right, wrong = np.hsplit(weights, 2)
    return np.log(right / wrong) / 2


def _has(values: sparse.csr_matrix, value: int) -> NDArray[np.intp]:
    """For each instance, 1 if it has the value and else 0."""
    flags = np.zeros(values.shape[1], np.intp)
    flags[values.indices[values.indptr[value] : values.indptr[value + 1]]] = 1
    return flags
