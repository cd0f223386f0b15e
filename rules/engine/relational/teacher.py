"""The classifier that the rules imitate: logistic regression and naive Bayes over every atom, added together."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from rules.engine.weights import Floats, softmax

RIDGE = 3.0
#: Naive Bayes counts the same evidence many times over, so it gets a small say.
BAYES_SHARE = 0.15
BAYES_SMOOTHING = 1.0
#: Softer labels tell the rules about the runner-up senses too.
TEMPERATURE = 2.0
#: How many atoms rules may be built from.
POOL = 800
_STEPS = 25


class Teacher(NamedTuple):
    #: Of shape (senses, atoms).
    weights: Floats
    biases: Floats

    @classmethod
    def trained(cls, present: sparse.csr_array, credit: Floats) -> Self:
        """`present` is (atoms, rows) and `credit` is (senses, rows)."""
        counts = credit @ present.T + BAYES_SMOOTHING
        likelihoods = np.log(counts / counts.sum(axis=1, keepdims=True))
        priors = np.log(credit.sum(axis=1) + 0.5)
        weights = _logistic_regression(present, credit)
        return cls(weights + BAYES_SHARE * likelihoods, BAYES_SHARE * priors)

    def label(self, present: sparse.csr_array) -> Floats:
        return softmax((self.weights @ present + self.biases[:, None]) / TEMPERATURE)

    def best_atoms(self, present: sparse.csr_array, credit: Floats) -> NDArray[np.intp]:
        """The atoms that move the teacher's answers most, in their own order."""
        shares, frequency = credit.mean(axis=1)[:, None], present.mean(axis=1)
        lead = np.maximum(self.weights - (shares * self.weights).sum(axis=0), 0)
        importance = (lead**2 * np.sqrt(shares)).max(axis=0) * frequency * (1 - frequency)
        return np.sort(np.argsort(-importance, kind="stable")[:POOL])


def _logistic_regression(present: sparse.csr_array, credit: Floats) -> Floats:
    """There is no intercept: the atoms that nearly always hold, such as the target's own tag, serve as one."""
    by_atom, shape = present.astype(float), (present.shape[0], len(credit))
    by_row = by_atom.T.tocsr()

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        probabilities = softmax((by_row @ flat.reshape(shape)).T)
        loss = RIDGE * flat @ flat / 2 - (credit * np.log(probabilities + 1e-300)).sum()
        return loss, (by_atom @ (probabilities - credit).T).ravel() + RIDGE * flat

    options = {"maxiter": _STEPS, "maxcor": 4, "ftol": 1e-4}
    found = optimize.minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape).T
