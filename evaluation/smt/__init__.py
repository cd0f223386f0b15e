"""A word-based statistical MT system, trained from parallel text. Importing this package loads numba."""

from evaluation.smt.baseline import Occurrence, Translation, Translator, Variant, coverage, translate_targets
from evaluation.smt.examples import Example, tagged_examples

__all__ = [
    "Example",
    "Occurrence",
    "Translation",
    "Translator",
    "Variant",
    "coverage",
    "tagged_examples",
    "translate_targets",
]
