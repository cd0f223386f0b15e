"""Which words of a parsed sentence may carry a target's translation."""

from corpus.tagsets import WordClass
from corpus.tokens import Tokens

_COMPLEMENTS = {"obj", "acomp", "attr", "oprd"}
#: How far after its verb a particle stands when it is given this relation: give the book *back*.
_REACH = {"advmod": 3, "prep": 1}
#: A verb form that only marks the future when an infinitive with "to" follows it. It has no sense to translate.
_FUTURES = {"en": {"going", "gon", "gonna"}}


def is_tense_marker(tokens: Tokens, position: int, language: str) -> bool:
    if tokens.form_values[position] not in _FUTURES.get(language, ()):
        return False
    if tokens.form_values[position] != "going":
        return True
    following = position + 1
    if tokens.form_values[following : following + 1] != ["to"]:
        return False
    # A particle here is the infinitive's "to"; in "going to town" it is a preposition.
    return tokens.classes[following] != WordClass.PREPOSITION


def particles(tokens: Tokens, verb: int) -> list[int]:
    """The particles of a phrasal verb. Parsers also call them adverbs (come back) and prepositions (look like)."""
    return [
        index
        for index in tokens.dependents(verb)
        if tokens.relation_values[index] == "prt" or 0 < index - verb <= _REACH.get(tokens.relation_values[index], 0)
    ]


def complements(tokens: Tokens, verb: int) -> list[int]:
    """The words that may give a light verb its meaning: take a *walk*, get *married*, make *sure*."""
    if not tokens.heads:  # Without a parse, the next word is the best guess.
        return [verb + 1] if verb + 1 < len(tokens.forms) else []
    if tokens.relation_values[verb] in ("auxpass", "aux:pass"):
        return [tokens.heads[verb]]
    return [
        index
        for index in tokens.dependents(verb)
        if tokens.relation_values[index] in _COMPLEMENTS
        or (index == verb + 1 and tokens.relation_values[index] in ("xcomp", "ccomp", "advcl"))
    ]


def around(tokens: Tokens, position: int) -> list[int]:
    """The verb and particles of the phrasal verb that holds this token, or else only the token."""
    head = tokens.heads[position]
    if head >= 0 and tokens.classes[head] == WordClass.VERB and position in particles(tokens, head):
        return [head, position]
    return [position, *(index for index in tokens.dependents(position) if tokens.relation_values[index] == "prt")]
