"""Finds a target's arguments in a parse, whether in spaCy's English scheme or in Universal Dependencies.

The first hangs a noun under its preposition, and the second a preposition under its noun.
"""

from collections.abc import Callable

from corpus.tokens import Tokens

Finder = Callable[[Tokens, int], list[int]]

_PREPOSITIONS = {"prep", "agent", "iobj"}


def dependents(*relations: str) -> Finder:
    def find(tokens: Tokens, target: int) -> list[int]:
        return [index for index in tokens.dependents(target) if tokens.relation_values[index] in relations]

    return find


_objects_of_preposition = dependents("pobj", "pcomp")
_case_markers = dependents("case")


def prepositional_phrases(tokens: Tokens, target: int) -> list[tuple[int, int]]:
    """The preposition and its object in each phrase that hangs on the target."""
    phrases = []
    for index in tokens.dependents(target):
        relation = tokens.relation_values[index]
        if relation in _PREPOSITIONS:
            phrases += [(index, noun) for noun in _objects_of_preposition(tokens, index)]
        elif relation.startswith(("obl", "nmod")) and relation != "nmod:poss":
            phrases += [(marker, index) for marker in _case_markers(tokens, index)]
    return phrases


def prepositions(tokens: Tokens, target: int) -> list[int]:
    stranded = dependents("prep")(tokens, target)
    return sorted({*stranded, *(preposition for preposition, _ in prepositional_phrases(tokens, target))})


def prepositional_objects(tokens: Tokens, target: int) -> list[int]:
    return [noun for _, noun in prepositional_phrases(tokens, target)]


def head(tokens: Tokens, target: int) -> int | None:
    return tokens.heads[target] if tokens.heads and tokens.heads[target] >= 0 else None


def governor(tokens: Tokens, target: int) -> int | None:
    """The head, looking past a preposition: "sit" for "bank" in "sit on the bank"."""
    above = head(tokens, target)
    return head(tokens, above) if above is not None and tokens.relation_values[target] == "pobj" else above


def own_preposition(tokens: Tokens, target: int) -> int | None:
    """The preposition whose object the target is."""
    if tokens.relation_values[target] == "pobj":
        return head(tokens, target)
    return next(iter(_case_markers(tokens, target)), None)
