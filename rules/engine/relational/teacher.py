"""The classifier that the rules imitate: logistic regression over every atom."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from rules.engine.weights import Floats, softmax

#: The prior variance of a sense's total on a typical instance. It is small, so labels tell of the runner-up senses too.
VARIANCE = 8.0
#: An atom's share of it is this power of how far its senses differ from the word's.
DIVERGENCE_POWER = 1.3
#: An atom's senses are smoothed with this many instances of the word's.
SMOOTHING = 2.0
_BIAS_SCALE = 0.3
#: How many atoms rules may be built from.
POOL = 300
_STEPS = 25


class Teacher(NamedTuple):
    #: Of shape (senses, atoms).
    weights: Floats
    biases: Floats

    @classmethod
    def trained(cls, present: sparse.csr_array, credit: Floats) -> Self:
        """`present` is (atoms, rows) and `credit` is (senses, rows)."""
        scales = np.sqrt(_divergences(present, credit) ** DIVERGENCE_POWER)
        scales /= np.sqrt(scales**2 @ present).mean()
        # Scaling an atom sets the variance of its weight. The biases are the weights of an atom that always holds.
        scales = np.append(scales, _BIAS_SCALE) * np.sqrt(VARIANCE)
        with_bias = sparse.vstack([present, np.ones((1, present.shape[1]))], "csr")
        weights = _logistic_regression(sparse.diags_array(scales) @ with_bias, credit) * scales
        return cls(weights[:, :-1], weights[:, -1])

    def label(self, present: sparse.csr_array) -> Floats:
        return softmax(self.weights @ present + self.biases[:, None])

    def best_atoms(self, present: sparse.csr_array, credit: Floats) -> NDArray[np.intp]:
        """The atoms that move the teacher's answers most, in their own order."""
        shares, frequency = credit.mean(axis=1)[:, None], present.mean(axis=1)
        lead = np.maximum(self.weights - (shares * self.weights).sum(axis=0), 0)
        importance = (lead**2 * np.sqrt(shares)).max(axis=0) * frequency * (1 - frequency)
        return np.sort(np.argsort(-importance, kind="stable")[:POOL])


def _divergences(present: sparse.csr_array, credit: Floats) -> Floats:
    """For each atom, the Kullback-Leibler divergence of the senses where it holds from those of the word."""
    priors = credit.sum(axis=1) + 0.01
    priors /= priors.sum()
    counts = present @ credit.T + SMOOTHING * priors
    return special.rel_entr(counts / counts.sum(axis=1, keepdims=True), priors).sum(axis=1) + 1e-4


def _logistic_regression(by_atom: sparse.csr_array, credit: Floats) -> Floats:
    """Each weight has a standard normal prior."""
    by_row, shape = by_atom.T.tocsr(), (by_atom.shape[0], len(credit))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        probabilities = softmax((by_row @ flat.reshape(shape)).T)
        loss = flat @ flat / 2 - (credit * np.log(probabilities + 1e-300)).sum()
        return float(loss), (by_atom @ (probabilities - credit).T).ravel() + flat

    options = {"maxiter": _STEPS, "maxcor": 4, "ftol": 1e-4}
    found = optimize.minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape).T
