"""Conditions in plain words."""

from corpus.features import FEATURES
from rules.engine.conditions import Condition


def clause(condition: Condition) -> tuple[str, str, list[str]]:
    """A condition as subject, verb and values: ("the next word", "is", ["back"])."""
    feature = FEATURES[condition.feature]
    verbs = ("include", "do not include") if feature.many else ("is", "is not")
    return feature.phrase, verbs[condition.op == "not_in"], list(condition.values)


def describe(conditions: tuple[Condition, ...]) -> str:
    return " and ".join(
        f"{subject} {verb} " + " or ".join(f"“{value}”" for value in values)
        for subject, verb, values in map(clause, conditions)
    )
