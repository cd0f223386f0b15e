"""Weights under which adding up, which is all that lrx-proc does, chooses as the rule set does.

All are whole numbers small enough for a double to add exactly.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corpus.features import FEATURES
from rules.engine.ruleset import Entry, SenseEntry

#: A word's decisive rules are compared in pairs, so their number is bounded.
MAX_DECISIVE = 500
_EXACT = 2**52
#: lrx-comp replaces a weight this low by 1.
_LOWEST = 1 - 2**31
#: Priors and weights are published to three decimals.
_SCALE = 1000


class Weights(NamedTuple):
    #: What each sense starts with. It is above zero whatever evidence is against the sense.
    senses: list[int]
    evidence: list[int]
    #: For as many of the decisive rules, from the first, as can be kept in order.
    decisive: list[int]


def weigh(
    senses: Sequence[SenseEntry], evidence: Sequence[Entry], decisive: Sequence[Entry], times: Mapping[Entry, list[int]]
) -> Weights:
    """`times` has, for each rule, what its weight is multiplied by in each of its runs."""
    # The last digit, in base `size`, gives a tie to the earlier sense.
    size = len(senses)
    weights = [round((rule.weight or 0) * _SCALE) * size for rule in evidence]
    priors = [round(sense.prior * _SCALE) * size if evidence else 0 for sense in senses]
    lowest = min(priors) + sum(weight for weight in weights if weight < 0)
    starts = [prior - lowest + size - number for number, prior in enumerate(priors)]
    highest = max(starts) + sum(weight for weight in weights if weight > 0)

    rivals = _rivals(decisive[:MAX_DECISIVE])

    def too_large(count: int) -> bool:
        pairs = zip(decisive, _outweighing(decisive[:count], rivals, highest), strict=False)
        terms = [weight * factor for rule, weight in pairs for factor in times[rule]]
        return sum(map(abs, terms)) > _EXACT or min(terms, default=0) <= _LOWEST

    count = len(rivals)
    if too_large(count):
        count = bisect_left(range(1, count), True, key=too_large)
    return Weights(starts, weights, _outweighing(decisive[:count], rivals, highest))


def _rivals(rules: Sequence[Entry]) -> list[list[int]]:
    """For each rule, the later ones of another sense that could match together with it."""
    required = [
        {name: set(values) for name, op, values in rule.conditions if op == "in" and not FEATURES[name].many}
        for rule in rules
    ]
    return [
        [
            later
            for later in range(number + 1, len(rules))
            if rules[later].sense != rules[number].sense
            and all(own[name] & required[later][name] for name in own.keys() & required[later].keys())
        ]
        for number, own in enumerate(required)
    ]


def _outweighing(rules: Sequence[Entry], rivals: list[list[int]], highest: int) -> list[int]:
    """Each rule outweighs all that another sense could get from later rules and from evidence."""
    weights = [0] * len(rules)
    for number in reversed(range(len(rules))):
        against: Counter[str] = Counter()
        for later in rivals[number]:
            if later < len(rules):
                against[rules[later].sense] += weights[later]
        weights[number] = highest + max(against.values(), default=0)
    return weights
