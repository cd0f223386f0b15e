"""The systems that an evaluation can run, by the names that pages, the API and commands use."""

from dataclasses import dataclass
from functools import partial

from evaluation.systems import learners, parallel
from evaluation.systems.base import Runner, word_by_word

__all__ = ["PAPER_EXPERIMENT", "SYSTEMS", "VARIANTS", "System"]


@dataclass(frozen=True)
class System:
    label: str
    description: str
    run: Runner
    #: Whether people have shaped it. They saw the training and dev sentences, so only a test split can score it.
    reviewed: bool = False
    #: Whether it learns from parallel text, once for all words.
    parallel: bool = False


def _classifier(name: str) -> Runner:
    return word_by_word(partial(learners.classifier, name))


SYSTEMS = {
    "mfs": System("Most frequent sense", "The baseline.", word_by_word(learners.most_frequent)),
    "tree": System("C4.5 tree", "One pruned tree a word.", word_by_word(learners.tree)),
    "rules": System("Relational learner", "Weighted rules, without review.", word_by_word(learners.relational)),
    "reviewed": System(
        "Relational learner with reviewed rules",
        "Adds the accepted rules and leaves out the rejected.",
        word_by_word(partial(learners.relational, reviewed=True)),
        reviewed=True,
    ),
    "release": System("Release", "A published rule set.", word_by_word(learners.release), reviewed=True),
    "naive-bayes": System("Naive Bayes", "The quickest classifier.", _classifier("naive-bayes")),
    "maxent": System("Maximum entropy", "Logistic regression.", _classifier("maxent")),
    "boosting": System("Boosting", "AdaBoost.MH over single features.", _classifier("boosting")),
    "kpca": System("Kernel PCA", "Nearest neighbours among kernel components.", _classifier("kpca")),
    "ensemble": System("Ensemble", "The majority vote of those four.", _classifier("ensemble")),
    "contextual": System(
        "Contextual", "Over a pretrained encoder: the most accurate, and slow.", word_by_word(learners.contextual)
    ),
    "unsupervised": System(
        "Unsupervised", "A classifier that sees no tagged sense.", parallel.unsupervised, parallel=True
    ),
    "smt": System("SMT", "Word-based statistical translation.", parallel.smt, parallel=True),
}

VARIANTS = {"plain": "SMT", "augmented": "SMT with added training", "restricted": "SMT with restricted candidates"}

#: The systems of Carpuat and Wu's tables. Their SMT system runs in each of its variants.
PAPER_EXPERIMENT = ["mfs", "smt", "unsupervised", "naive-bayes", "kpca", "boosting", "maxent", "ensemble"]
