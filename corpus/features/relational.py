"""Features beyond the paper's, for the relational learner and the classifiers."""

from corpus.features.base import Feature

RELATIONAL_FEATURES: list[Feature] = []
