"""Conditions as sums of runs of adjacent tokens.

An .lrx rule is one run, with no "not". But the weights of matching rules add, so a sum of runs, some of them
subtracted, can come to 1 where a condition holds and to 0 elsewhere: "is not x" is "any token" minus "x".
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial, reduce
from itertools import combinations

from corpus.features.paper import WINDOW
from corpus.tagsets import WORD_CLASSES
from rules.engine.conditions import Condition, Conditions
from rules.exports.base import Inexpressible
from rules.exports.lrx.tokens import ANY, INSIDE, SENTENCE_ENDS, Dialect, Match, Token, both, other_than
from rules.exports.places import CONTENT, PLACES, Content, First, Run, Window, unavailable

#: Tokens by their offset from the target, in order.
Tokens = tuple[tuple[int, Token], ...]
#: How many times each run counts.
Sum = dict[Tokens, int]

MAX_RUNS = 100
#: How many tokens away "the first noun after" and its like are looked for.
REACH = 10
_ALWAYS: Sum = {(): 1}
_TO: Token = frozenset([Match("to", "pr")])
_TOO_MANY = f"It would take more than {MAX_RUNS} .lrx rules."


def run(tokens: Mapping[int, Token]) -> Sum:
    return {tuple(sorted(tokens.items())): 1} if all(tokens.values()) else {}


def plus(sums: Iterable[Sum]) -> Sum:
    total: Sum = {}
    for one in sums:
        for tokens, count in one.items():
            total[tokens] = total.get(tokens, 0) + count
        if len(total) > MAX_RUNS:
            raise Inexpressible(_TOO_MANY)
    return {tokens: count for tokens, count in total.items() if count}


def minus(one: Sum, other: Sum) -> Sum:
    return plus([one, {tokens: -count for tokens, count in other.items()}])


def times(one: Sum, other: Sum) -> Sum:
    def products() -> Iterator[Sum]:
        for first, count in one.items():
            for second, other_count in other.items():
                tokens = dict(first)
                tokens |= {at: both(tokens.get(at, ANY), token) for at, token in second}
                yield dict.fromkeys(run(tokens), count * other_count)

    return plus(products())


def sum_of(conditions: Conditions, target: Token, dialect: Dialect) -> Sum:
    """Whole runs, with no gap, that stay inside the target's sentence."""
    total = reduce(times, [_condition(condition, dialect) for condition in conditions], run({0: target}))
    return plus(dict.fromkeys(_filled(dict(tokens)), count) for tokens, count in total.items())


def _filled(tokens: dict[int, Token]) -> Sum:
    last = max(tokens)
    for at in range(min(tokens), last + 1):
        if at and (at < last):
            token = tokens.get(at, ANY)
            tokens[at] = INSIDE if token == ANY else frozenset(m for m in token if m.lemma not in SENTENCE_ENDS)
    return run(tokens)


def _condition(condition: Condition, dialect: Dialect) -> Sum:
    name, op, values = condition
    place = PLACES.get(name)
    if isinstance(place, Window):
        return _window(place, dialect.token("lemma", values), op)
    if place is None or place.layer in ("form", "relation"):
        raise unavailable(name, "Apertium")
    if isinstance(place, Run):
        parts = map(place.parts, values)
        if len(place.offsets) == 1:
            found = run({place.offsets[0]: dialect.token(place.layer, values)})
        else:
            found = plus(run({at: dialect.token(place.layer, [part]) for at, part in one.items()}) for one in parts)
        return found if op == "in" else minus(run(dict.fromkeys(place.offsets, ANY)), found)
    if dialect.tagset not in WORD_CLASSES:
        raise Inexpressible("The corpus's tags cannot be mapped to Apertium's.")
    search = partial(_first, place, dialect) if isinstance(place, First) else partial(_content, place, dialect)
    found = search(dialect.token(place.layer, values))
    return found if op == "in" else minus(search(ANY), found)


def _window(place: Window, wanted: Token, op: str) -> Sum:
    if place.left is None or place.right is None:
        raise Inexpressible(_TOO_MANY)
    offsets = [at for at in range(-place.left, place.right + 1) if at]
    none = reduce(times, (minus(_ALWAYS, run({at: wanted})) for at in offsets))
    return minus(_ALWAYS, none) if op == "in" else none


def _first(place: First, dialect: Dialect, wanted: Token) -> Sum:
    sought = dialect.classes(place.classes)
    passed, found, step = other_than(sought), both(sought, wanted), place.step
    distances = range(step, step * (REACH + 1), step)
    return plus(run({**dict.fromkeys(range(step, at, step), passed), at: found}) for at in distances)


def _content(place: Content, dialect: Dialect, wanted: Token) -> Sum:
    classes = dialect.classes(CONTENT)
    content, other = classes | _TO, other_than(classes)
    sums = []
    for *earlier, last in combinations(range(place.step, place.step * (WINDOW + 1), place.step), place.nth):
        skipped = [at for at in range(place.step, last, place.step) if at not in earlier]
        gaps = (minus(run({at: other}), run({at: _TO})) for at in skipped)
        sums.append(reduce(times, gaps, run({**dict.fromkeys(earlier, content), last: both(content, wanted)})))
    return plus(sums)


def differences(conditions: Conditions) -> str:
    """How the runs may differ from the conditions, beyond what holds for every rule."""
    places = [PLACES[condition.feature] for condition in conditions]
    reasons = []
    if any(isinstance(place, First | Content) or place.layer == "tag" for place in places):
        reasons.append("It tests the nearest of Apertium's tags, where a verb's particle is an adverb.")
    if any(isinstance(place, First) for place in places):
        reasons.append(f"It looks no further than {REACH} tokens.")
    return " ".join(reasons)
