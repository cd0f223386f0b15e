"""Conditions in plain words."""

from corpus.features import FEATURES
from rules.engine.conditions import Condition


def verbs(feature: str) -> tuple[str, str]:
    """How "in" and "not_in" read after the feature's phrase."""
    return ("include", "do not include") if FEATURES[feature].many else ("is", "is not")


def clause(condition: Condition) -> tuple[str, str, list[str]]:
    """A condition as subject, verb and values: ("the next word", "is", ["back"])."""
    feature, op, values = condition
    return FEATURES[feature].phrase, verbs(feature)[op == "not_in"], list(values)


def describe(conditions: tuple[Condition, ...]) -> str:
    return " and ".join(
        f"{subject} {verb} " + " or ".join(f"“{value}”" for value in values)
        for subject, verb, values in map(clause, conditions)
    )
