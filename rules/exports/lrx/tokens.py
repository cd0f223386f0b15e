"""Apertium's tokens: how our lemmas, tags and word classes are spelt there."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from corpus.tagsets import WordClass
from rules.exports.base import Inexpressible


class Match(NamedTuple):
    """One `<match>`. A field that is None is not tested."""

    lemma: str | None = None
    #: The first tag, or "" for a word that the analyser does not know.
    tag: str | None = None
    #: The tags after the first. Two different patterns here never match the same token.
    rest: str | None = None


#: A token is any of some matches, no two of which overlap.
Token = frozenset[Match]

ANY: Token = frozenset([Match()])
SENTENCE_ENDS = {".", "?", "!"}


def tagged(patterns: str) -> Token:
    """From patterns such as "np n.*.pl". A first tag alone takes any others after it."""
    parts = (pattern.partition(".") for pattern in patterns.split())
    return frozenset(Match(None, tag, rest if dot else None) for tag, dot, rest in parts)


_VERBS = "vblex vbser vbhaver vbdo"
#: A wildcard would run on into the next sentence, so this lists all that may stand inside one.
INSIDE: Token = tagged(
    f"n np {_VERBS} vbmod vaux adj adv preadv pr post cnjsub cnjadv cnjcoo det detnt predet prn rel num ij part "
    "gen apos cm guio lpar rpar lquest lquot rquot quot mon percent abbr acr web sym punct"
) | {Match(None, ""), Match(";", "sent"), Match(":", "sent")}

_CLASSES = {
    WordClass.NOUN: "n np",
    WordClass.VERB: f"{_VERBS} vbmod vaux",
    WordClass.ADJECTIVE: "adj",
    WordClass.ADVERB: "adv preadv",
    WordClass.PREPOSITION: "pr",
    WordClass.PARTICLE: "part",
}
# Penn's modals are not verbs, and its IN covers subordinating conjunctions.
_PENN_CLASSES = _CLASSES | {WordClass.VERB: _VERBS, WordClass.PREPOSITION: "pr cnjsub cnjadv"}


def _verbs(*forms: str) -> str:
    return " ".join(f"{verb}.{form}" for verb in _VERBS.split() for form in forms)


_TAGS = {
    "penn": {
        **{
            "nn": "n.*.sg",
            "nns": "n.*.pl",
            "nnp": "np",
            "jj": "adj. adj.sint",
            "jjr": "adj.*.comp",
            "jjs": "adj.*.sup",
        },
        **{"vb": _verbs("inf"), "vbd": _verbs("past.*"), "vbg": _verbs("ger", "pprs"), "vbn": _verbs("pp")},
        **{"vbp": _verbs("pres"), "vbz": _verbs("pri.p3.sg"), "md": "vaux vbmod", "rb": "adv preadv"},
        **{"in": "pr cnjsub cnjadv", "cc": "cnjcoo", "cd": "num", "uh": "ij", "pos": "gen", ",": "cm"},
        **{"dt": "det.def.* det.ind.* det.dem.*", "prp$": "det.pos.*", "pdt": "predet"},
        "prp": "prn.subj.* prn.obj.* prn.ref.*",
    },
    "ud": {
        **{"noun": "n", "propn": "np", "verb": "vblex", "aux": "vbser vbhaver vbdo vbmod vaux", "adj": "adj"},
        **{"adv": "adv preadv", "adp": "pr", "sconj": "cnjsub cnjadv", "cconj": "cnjcoo", "num": "num", "intj": "ij"},
        **{"det": "det detnt predet", "pron": "prn rel"},
    },
}
# English personal pronouns share one lemma.
_PERSONS = {"i": "p1.*.sg", "we": "p1.*.pl", "you": "p2.*", "they": "p3.*.pl"}
_PERSONS |= {"he": "p3.m.sg", "she": "p3.f.sg", "it": "p3.nt.sg"}


class Dialect(NamedTuple):
    language: str
    tagset: str

    def classes(self, classes: Iterable[WordClass]) -> Token:
        return tagged(" ".join((_PENN_CLASSES if self.tagset == "penn" else _CLASSES)[name] for name in classes))

    def token(self, layer: str, values: Iterable[str]) -> Token:
        """A token that has any of the values."""
        return frozenset().union(*map(self._lemma if layer == "lemma" else self._tag, values))

    def _tag(self, value: str) -> Token:
        if (self.tagset, value) == ("penn", "."):
            return frozenset(Match(mark, "sent") for mark in SENTENCE_ENDS)
        if value not in _TAGS.get(self.tagset, {}):
            raise Inexpressible(f"Apertium has no tag that corresponds to “{value}”.")
        return tagged(_TAGS[self.tagset][value])

    def _lemma(self, value: str) -> Token:
        english = self.language.partition("-")[0] == "en"
        if english and value in _PERSONS:
            return frozenset(Match("prpers", "prn", f"{case}.{_PERSONS[value]}") for case in ("subj", "obj"))
        if english and value in ("me", "him", "us", "them", "prpers"):
            raise Inexpressible(f"Apertium does not have “{value}” as a lemma of its own.")
        return frozenset([Match(spelt(value, "<>\\"))])


def spelt(lemma: str, reserved: str) -> str:
    if lemma == "*" or not lemma.isprintable() or any(char in reserved for char in lemma):
        raise Inexpressible(f"lrx-comp cannot be made to take “{lemma}” as plain text.")
    return lemma


@lru_cache(10_000)
def both(one: Token, other: Token) -> Token:
    return frozenset(match for first in one for second in other if (match := _joined(first, second)))


def _joined(one: Match, other: Match) -> Match | None:
    fields: list[str | None] = []
    for first, second in zip(one, other, strict=True):
        if first is not None and second is not None and first != second:
            # A pronoun's person narrows a pattern for its case.
            general, narrow = sorted((first, second), key=len)
            if len(fields) < 2 or not (general.endswith(".*") and narrow.startswith(general[:-1])):
                return None
            first = narrow
        fields.append(second if first is None else first)
    return Match(*fields)


def other_than(token: Token) -> Token:
    """The tokens inside a sentence that have none of these first tags."""
    tags = {match.tag for match in token}
    return frozenset(match for match in INSIDE if match.tag not in tags)
