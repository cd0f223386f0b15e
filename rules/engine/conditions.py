"""Conditions, and the one matcher that decides where they hold."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from corpus.features import get_feature
from corpus.table import Column, Rows
from corpus.tokens import fold
from wsdreview.errors import InputError

MAX_CONDITIONS = 60
MAX_VALUES = 200
MAX_VALUE_LENGTH = 300


class Condition(NamedTuple):
    """`in` holds when the feature has any of the values and `not_in` when it has none. Neither holds when unknown."""

    feature: str
    op: Literal["in", "not_in"]
    values: tuple[str, ...]


Conditions = tuple[Condition, ...]


def holds(condition: Condition, column: Column) -> Rows:
    rows = 0
    for value in condition.values:
        rows |= column.having(value)
    return rows if condition.op == "in" else column.known & ~rows


def match(conditions: Iterable[Condition], columns: Mapping[str, Column], rows: Rows) -> Rows:
    """Those of `rows` where every condition holds."""
    for condition in conditions:
        rows &= holds(condition, columns[condition.feature])
    return rows


def features_of(*rules: Iterable[Condition]) -> set[str]:
    return {condition.feature for conditions in rules for condition in conditions}


def canonical(conditions: Iterable[Condition]) -> Conditions:
    """The one spelling of conditions that a person gave, so that equal rules are one rule.

    Aliases are resolved, values folded and sorted, and tests of the same feature joined where one test says the same.
    """
    wanted: dict[str, list[set[str]]] = {}
    banned: dict[str, set[str]] = {}
    for number, condition in enumerate(conditions, 1):
        if number > MAX_CONDITIONS:
            raise InputError(f"A rule has at most {MAX_CONDITIONS} conditions.")
        name, values = get_feature(condition.feature).name, _clean_values(condition)
        if condition.op == "in":
            wanted.setdefault(name, []).append(values)
        else:
            banned.setdefault(name, set()).update(values)
    joined: set[Condition] = set()
    for name in wanted.keys() | banned.keys():
        joined.update(_join(name, wanted.get(name, []), banned.get(name, set())))
    if not joined:
        raise InputError("A rule needs at least one condition.")
    return tuple(sorted(joined))


def _clean_values(condition: Condition) -> set[str]:
    values = {fold(value.strip()) for value in condition.values} - {""}
    if not values:
        raise InputError(f"The condition on {condition.feature} needs a value.")
    if len(values) > MAX_VALUES or max(map(len, values)) > MAX_VALUE_LENGTH:
        raise InputError(f"A condition has at most {MAX_VALUES} values, of at most {MAX_VALUE_LENGTH} characters each.")
    return values


def _join(name: str, wanted: list[set[str]], banned: set[str]) -> list[Condition]:
    wanted = [values - banned for values in wanted]
    if wanted and not get_feature(name).many:
        wanted, banned = [set.intersection(*wanted)], set()
    if not all(wanted):
        raise InputError(f"The conditions on {name} contradict each other, so the rule could never match.")
    joined = [Condition(name, "in", tuple(sorted(values))) for values in wanted]
    return [*joined, Condition(name, "not_in", tuple(sorted(banned)))] if banned else joined


def to_json(conditions: Iterable[Condition]) -> list[dict[str, Any]]:
    return [{"feature": feature, "op": op, "values": list(values)} for feature, op, values in conditions]


def from_json(items: Iterable[Mapping[str, Any]]) -> Conditions:
    return tuple(Condition(item["feature"], item["op"], tuple(item["values"])) for item in items)
