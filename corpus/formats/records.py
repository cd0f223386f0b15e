"""What every reader yields and every writer takes: a sentence with the targets in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from corpus.tokens import Span, Tokens, fold
from wsdreview.errors import Problem

SPLITS = ("train", "dev", "test")

_NAME = re.compile(r"(.+)(?:\.(?i:([nvarjs]|adj|adv|noun|verb))|-([nva]))", re.DOTALL)
_POS = {"j": "a", "s": "a", "adj": "a", "adv": "r", "noun": "n", "verb": "v"}
#: The letter that a word's name takes for a Universal Dependencies tag.
POS_LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}


class Lexeme(NamedTuple):
    name: str
    lemma: str
    #: One of n, v, a and r, or "".
    pos: str

    def matches(self, wanted: Lexeme) -> bool:
        """`come` is any part of speech of come, and `come.v` is also a `come` whose source gave none."""
        same_pos = self.pos == wanted.pos or not (self.pos and wanted.pos)
        return self.lemma == wanted.lemma and same_pos


@lru_cache(maxsize=50_000)
def lexeme(name: str) -> Lexeme:
    """The lemma and part of speech in a name such as `come.v`, `hard-a` or `中医`."""
    if not (match := _NAME.fullmatch(name)):
        return Lexeme(name, fold(name), "")
    pos = (match[2] or match[3]).lower()
    return Lexeme(name, fold(match[1]), _POS.get(pos, pos))


def named(lemma: str, pos: str) -> Lexeme:
    return lexeme(f"{fold(lemma)}.{pos}" if pos else fold(lemma))


def split_names(text: str) -> list[str]:
    """The names in "come.v, get", whether commas, semicolons or new lines part them."""
    return [name.strip() for name in re.split(r"[,;，、\n]", text) if name.strip()]


def parse_words(words: str | Iterable[str]) -> list[Lexeme]:
    """The words of "come.v, get.v", or of a list of such texts."""
    names = split_names(words if isinstance(words, str) else ",".join(words))
    return [lexeme(name) for name in dict.fromkeys(map(fold, names))]


@dataclass(slots=True)
class Target:
    word: Lexeme
    senses: list[str] = field(default_factory=list)
    #: Index of its token, in a sentence that has tokens.
    position: int | None = None
    #: Where it is in the text, in a sentence that has no tokens yet. With neither, it is still to be found.
    span: Span | None = None
    id: str = ""
    split: str = ""
    confidence: float | None = None
    #: Filled only for export.
    features: Mapping[str, object] | None = None


@dataclass(slots=True)
class Passage:
    """`tokens.forms` is empty while the sentence is raw text."""

    tokens: Tokens
    targets: list[Target]
    translation: str = ""
    before: str = ""
    after: str = ""
    line: int | None = None
    sheet: str = ""

    def problem(self, file: str, reason: str) -> Problem:
        return placed(file, self.line, self.sheet, reason)


def placed(file: str, line: int | None, sheet: str, reason: str) -> Problem:
    return Problem(file, line, f"{reason} (sheet {sheet})" if sheet else reason)


Item = Passage | Problem


@dataclass
class Hints:
    """What a reader is told about a file, and what it finds out."""

    #: The corpus's tagset, for a file that offers two.
    tagset: str = ""
    #: For a table: each role's column, by heading or by number from 1.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: Set by the reader: the language that the file declares, a table's headings, and the heading of each role.
    language: str = ""
    headings: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    #: What the reader has left out of the file.
    notes: list[str] = field(default_factory=list)


def with_neighbours(document: Iterable[Passage]) -> Iterator[Passage]:
    """The sentences of one running text, each with the one before and the one after as its context."""
    for passage, following in pairwise(chain(document, [None])):
        assert passage is not None
        if following:
            passage.after, following.before = following.tokens.text, passage.tokens.text
        yield passage


def split_senses(text: str) -> list[str]:
    """The senses of "vir|chegar". A bar inside a sense is written \\|."""
    return [part.strip().replace("\\|", "|") for part in re.split(r"(?<!\\)\|", text) if part.strip()]


def loosely(label: str) -> str:
    """What two spellings of one sense, as people type them, have in common."""
    return label.casefold().rstrip(".")


def join_senses(senses: list[str]) -> str:
    return " | ".join(sense.replace("|", "\\|") for sense in senses)
