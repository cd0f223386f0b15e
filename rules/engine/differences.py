"""How one rule set differs from another."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

#: For each word, its rules' texts in order, each with its weight or None if it is decisive.
Listing = Mapping[str, Mapping[str, float | None]]
CHANGES = ("added", "removed", "moved", "reweighted", "changed kind")
#: Weights are fitted afresh for each release, and a difference below this is only rounding.
SAME_WEIGHT = 0.005


class Difference(NamedTuple):
    word: str
    change: str
    rule: str
    #: A decisive rule's place, or an evidence rule's weight, in words. Empty where the rule is absent.
    before: str
    after: str


def differences(old: Listing, new: Listing) -> Iterator[Difference]:
    for word in sorted(old.keys() | new.keys()):
        before, after = old.get(word, {}), new.get(word, {})
        old_places, new_places = _places(before), _places(after)
        moved = _moved([rule for rule in new_places if rule in old_places], old_places)
        for rule in {**after, **before}:
            if change := "moved" if rule in moved else _change(rule, before, after):
                yield Difference(word, change, rule, _role(rule, before, old_places), _role(rule, after, new_places))


def _change(rule: str, before: Mapping[str, float | None], after: Mapping[str, float | None]) -> str:
    if rule not in before or rule not in after:
        return "added" if rule in after else "removed"
    old, new = before[rule], after[rule]
    if old is None or new is None:
        return "" if old == new else "changed kind"
    return "reweighted" if abs(old - new) >= SAME_WEIGHT else ""


def _places(rules: Mapping[str, float | None]) -> dict[str, int]:
    return {rule: place for place, rule in enumerate((rule for rule in rules if rules[rule] is None), 1)}


def _moved(rules: Sequence[str], old_places: Mapping[str, int]) -> set[str]:
    """The fewest rules whose moving explains the new order: all but a longest subsequence in the old order."""
    ends: list[str] = []
    previous: dict[str, str | None] = {}
    for rule in rules:
        length = bisect_left(ends, old_places[rule], key=old_places.__getitem__)
        previous[rule] = ends[length - 1] if length else None
        ends[length : length + 1] = [rule]
    moved, stayed = set(rules), ends[-1] if ends else None
    while stayed is not None:
        moved.remove(stayed)
        stayed = previous[stayed]
    return moved


def _role(rule: str, rules: Mapping[str, float | None], places: Mapping[str, int]) -> str:
    if rule in places:
        return f"place {places[rule]}"
    return f"weight {rules[rule]:.2f}" if rule in rules else ""
