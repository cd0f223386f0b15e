"""How two rules of one sense relate, and what they merge into."""

from collections.abc import Sequence
from enum import Enum

from corpus.features import FEATURES
from rules.engine.conditions import Condition, Conditions, canonical
from rules.engine.folding import MatchedRule


class Relation(Enum):
    """What another rule is to a given one. The value is the reason shown to the reviewer."""

    GENERAL = "It is more general: it matches wherever this rule does, on any text."
    SPECIFIC = "It is a special case: this rule matches wherever it does, on any text."
    VALUE_SET = "It differs only in the values of one condition, so one rule can list them all."
    COINCIDES = "It matches the same sentences in this corpus, but the two can differ on new text."


def _entails(one: Condition, other: Condition) -> bool:
    if one.feature != other.feature:
        return False
    mine, theirs = set(one.values), set(other.values)
    if one.op == other.op:
        return mine <= theirs if one.op == "in" else mine >= theirs
    return one.op == "in" and not FEATURES[one.feature].many and mine.isdisjoint(theirs)


def subsumes(general: Conditions, specific: Conditions) -> bool:
    """Whether `general` holds wherever `specific` does, whatever the text."""
    return all(any(_entails(given, needed) for given in specific) for needed in general)


def value_set(rules: Sequence[Conditions]) -> Conditions | None:
    """The rule that holds exactly where any of these does, if they differ only in one condition's values."""
    shared = set(rules[0]).intersection(*rules)
    own = [set(conditions) - shared for conditions in rules]
    if any(len(rest) != 1 for rest in own):
        return None
    differing = [rest.pop() for rest in own]
    feature = differing[0].feature
    if any(test.feature != feature or test.op != "in" for test in differing):
        return None
    return canonical([*shared, Condition(feature, "in", tuple(value for test in differing for value in test.values))])


def merged(rules: Sequence[Conditions]) -> Conditions | None:
    """One rule that means the same as all of these together on any text, where there is one."""
    needed: list[Conditions] = []
    for rule in rules:
        if not any(subsumes(kept, rule) for kept in needed):
            needed = [*(kept for kept in needed if not subsumes(rule, kept)), rule]
    return needed[0] if len(needed) == 1 else value_set(needed)


def relation(rule: MatchedRule, other: MatchedRule) -> Relation | None:
    if rule.sense != other.sense:
        return None
    if subsumes(other.conditions, rule.conditions):
        return Relation.GENERAL
    if subsumes(rule.conditions, other.conditions):
        return Relation.SPECIFIC
    if value_set([rule.conditions, other.conditions]):
        return Relation.VALUE_SET
    return Relation.COINCIDES if rule.matched and rule.matched == other.matched else None
