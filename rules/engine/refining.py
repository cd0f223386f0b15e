"""Suggests small changes to a rule: a condition to drop, or one to add that removes errors."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from corpus.table import Rows, Table
from rules.engine.conditions import Condition, canonical
from rules.engine.folding import MatchedRule

#: A condition is worth dropping if precision falls by no more than this.
PRECISION_SLACK = 0.05
#: Nearly any word of a lone wrong sentence would rule it out, so negating one says nothing.
LEAST_EXCLUDED = 2


class Suggestion(NamedTuple):
    change: Literal["drop", "add"]
    condition: Condition
    rule: MatchedRule


def simplifications(rule: MatchedRule, table: Table) -> list[Suggestion]:
    if len(rule.conditions) < 2:
        return []
    floor = rule.counts.right / (rule.counts.covered or 1) - PRECISION_SLACK
    found = []
    for condition in rule.conditions:
        shorter = MatchedRule.on(table, 0, tuple(test for test in rule.conditions if test != condition), rule.sense)
        if shorter.counts.right >= max(1, floor * shorter.counts.covered):
            found.append(Suggestion("drop", condition, shorter))
    return sorted(found, key=lambda suggestion: suggestion.rule.complexity)


def refinements(rule: MatchedRule, table: Table, most: int = 5) -> list[Suggestion]:
    """Conditions on the table's columns that remove more wrong sentences than right ones, best first."""
    candidates = sorted(_best_tests(rule, table), key=lambda scored: (-scored[0], scored[1].op, scored[1]))
    found: dict[Rows, Suggestion] = {}
    for _, condition in candidates:
        refined = MatchedRule.on(table, 0, canonical([*rule.conditions, condition]), rule.sense)
        found.setdefault(refined.matched, Suggestion("add", condition, refined))
        if len(found) == most:
            break
    return list(found.values())


def _best_tests(rule: MatchedRule, table: Table) -> Iterator[tuple[int, Condition]]:
    """Each column's best test of each kind, with the errors that it removes less the right sentences that it loses."""
    wrong, counts = rule.matched & ~rule.right, rule.counts
    for name, column in table.columns.items():
        if not column.vocabulary:
            continue
        right_with, wrong_with = column.frequencies(rule.right), column.frequencies(wrong)
        right_without = (rule.right & column.known).bit_count() - right_with
        wrong_without = (wrong & column.known).bit_count() - wrong_with
        op: Literal["in", "not_in"]
        for op, right_kept, wrong_kept in (("in", right_with, wrong_with), ("not_in", right_without, wrong_without)):
            gains = (counts.wrong - wrong_kept) - (counts.right - right_kept)
            # A refinement keeps most of what the rule gets right, and tests a value that the rule meets.
            gains[(2 * right_kept <= counts.right) | (right_with + wrong_with == 0)] = 0
            if op == "not_in":
                gains[wrong_with < LEAST_EXCLUDED] = 0
            best = int(np.argmax(gains))
            if gains[best] > 0:
                yield int(gains[best]), Condition(name, op, (column.vocabulary[best],))
