"""The paper's four classifiers and their vote. Each gives, for every test instance, a share for every sense.

The constants were chosen by cross-validation on the training sets of Senseval-3 English and SemEval-2007 Chinese.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.decomposition import KernelPCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from evaluation.classifiers.boosting import boosting
from evaluation.classifiers.examples import Examples, Shares

Model = Callable[[Examples], Shares]

BAYES_SMOOTHING = 0.1
#: Naive Bayes counts the same evidence many times. Dividing its log-odds by this changes no answer of its own.
BAYES_TEMPERATURE = 8
MAXENT_C = 100
CONTEXTUAL_C = 10
BAYES_POWER = 0.3
NEIGHBOURS = 30
#: Decomposing a kernel takes cubic time, so it is done on at most this many instances.
LANDMARKS = 1000


def naive_bayes(examples: Examples) -> Shares:
    train, test = examples.scaled(examples.weights)
    model = MultinomialNB(alpha=BAYES_SMOOTHING * examples.weights).fit(*examples.labelled(train))
    return softmax(model.predict_joint_log_proba(test) / BAYES_TEMPERATURE, axis=1)


def maxent(examples: Examples) -> Shares:
    # A value's scale acts as the variance of its weight's prior: wide where its senses differ from the word's.
    counts = examples.train.T @ examples.shares + 2 * examples.priors
    given = counts / counts.sum(axis=1, keepdims=True)
    divergence = (given * np.log(given / examples.priors)).sum(axis=1)
    train, test = map(normalize, examples.scaled(np.sqrt(examples.weights * (divergence + 1e-4))))
    if train.shape[0] <= LANDMARKS:
        # The best weights lie in the span of the instances, which has far fewer dimensions than there are values.
        lengths, axes = np.linalg.eigh((train @ train.T).toarray())
        basis = axes[:, lengths > 1e-8] / np.sqrt(lengths[lengths > 1e-8])
        train, test = train @ train.T @ basis, test @ train.T @ basis
    return logistic_regression(examples, train, test, MAXENT_C)


def logistic_regression(examples: Examples, train: Any, test: Any, c: float) -> Shares:
    # The first filter is for words with nearly as many senses as instances.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = LogisticRegression(alpha=1 / c).fit(*examples.labelled(train))
    return _discounted(model.predict_proba(test), examples, 0.5)


def kpca(examples: Examples) -> Shares:
    """Nearest neighbours by cosine, among the whitened principal components of a quadratic kernel."""
    size = len(examples.shares)
    rarity = np.log((size + 1) / examples.train.getnnz(axis=0))
    train, test = map(normalize, examples.scaled(np.sqrt(examples.weights * rarity)))
    landmarks = train[np.random.default_rng(0).permutation(size)[:LANDMARKS]]
    if (landmarks @ landmarks[0].T).min() > 1 - 1e-9:
        # Instances that are all alike have no components.
        return np.tile(examples.priors, (test.shape[0], 1))
    analysis = KernelPCA(kernel="poly", degree=2, gamma=1, eigen_solver="dense").fit(landmarks)

    def project(matrix: Any) -> NDArray[np.float32]:
        parts = (analysis.transform(matrix[at : at + LANDMARKS]) for at in range(0, matrix.shape[0], LANDMARKS))
        return np.vstack([normalize(part / np.sqrt(analysis.eigenvalues_ + 0.1)).astype(np.float32) for part in parts])

    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, size), algorithm="brute").fit(project(train))
    distances, nearest = search.kneighbors(project(test))
    cosines = np.maximum(1 - distances**2 / 2, 1e-9)
    return _discounted(np.einsum("tn,tns->ts", cosines, examples.shares[nearest]), examples, 0.25)


def _discounted(scores: NDArray[np.float64], examples: Examples, power: float) -> Shares:
    """With few examples these models lean too far to the common senses, so part of the prior is divided out."""
    return normalize(scores / examples.priors**power, "l1")


def vote(opinions: list[Shares]) -> Shares:
    """A majority vote. The mean of the voters' shares, being less than one vote, only breaks ties."""
    ballots = sum(np.eye(shares.shape[1])[shares.argmax(axis=1)] for shares in opinions)
    return normalize(ballots + np.mean(opinions, axis=0) / 2, "l1")


def ensemble(examples: Examples) -> Shares:
    return vote([model(examples) for model in (naive_bayes, maxent, boosting, kpca)])


def contextual(train: NDArray[np.float32], test: NDArray[np.float32], examples: Examples) -> Shares:
    """Logistic regression on an encoder's vectors, multiplied by naive Bayes on the sparse features."""
    centre = train.mean(axis=0)
    dense = logistic_regression(examples, normalize(train - centre), normalize(test - centre), CONTEXTUAL_C)
    return normalize(dense * naive_bayes(examples) ** BAYES_POWER, "l1")


MODELS: dict[str, Model] = {
    "naive-bayes": naive_bayes,
    "maxent": maxent,
    "boosting": boosting,
    "kpca": kpca,
    "ensemble": ensemble,
}


def classify(model: Model, examples: Examples) -> list[str]:
    """A sense for each test instance. There must be at least one of those, and one training instance."""
    if len(examples.senses) == 1:
        return examples.senses * examples.test.shape[0]
    return examples.choose(model(examples))
