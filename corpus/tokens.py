"""A sentence with its token columns: what readers and taggers produce and features are read from."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from corpus.tagsets import WORD_CLASSES, WordClass

Span = tuple[int, int]

# spaCy's English labels and Universal Dependencies name the same relations differently.
RELATION_NAMES = {"dobj": "obj", "nsubjpass": "nsubj:pass", "compound:prt": "prt", "dative": "iobj"}
ROUGH_TOKEN = re.compile(r"\w+|\S")
_INVISIBLE = re.compile(r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")


def fold(text: str) -> str:
    """The spelling under which text is a feature value: lower case, with composed accents."""
    # Python lowers the Turkish İ to an i with a second dot.
    return unicodedata.normalize("NFC", text.replace("İ", "i").lower())


def visible(text: str) -> str:
    """Without the soft hyphens, zero-width spaces and direction marks that come with pasted text."""
    return _INVISIBLE.sub("", text)


class _Folded(dict[str, str]):
    """Words and tags recur, and sharing their folded spellings saves time and memory. `lru_cache` is slower."""

    def __missing__(self, text: str) -> str:
        if len(self) >= 50_000:
            self.clear()
        self[text] = folded = fold(text)
        return folded


_fold_entry = _Folded().__getitem__


def text_key(text: str) -> str:
    """What copies of a sentence share, whatever their case, spacing and punctuation. Splits keep them together."""
    return re.sub(r"\W+", "", fold(text))


@dataclass
class Tokens:
    """Every column is as long as `forms`, or empty when the sentence lacks it. An unknown entry is ""."""

    text: str
    forms: list[str]
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    #: Index of each token's head, or -1 for a root.
    heads: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    #: A key of `WORD_CLASSES`, or "" for tags of another tagset.
    tagset: str = ""
    #: The distinct folded lemmas of the text around the sentence, where the source gives any.
    context: list[str] = field(default_factory=list)

    def _folded(self, column: list[str]) -> list[str]:
        return list(map(_fold_entry, column)) or [""] * len(self.forms)

    @cached_property
    def form_values(self) -> list[str]:
        return self._folded(self.forms)

    @cached_property
    def lemma_values(self) -> list[str]:
        return self._folded(self.lemmas)

    @cached_property
    def tag_values(self) -> list[str]:
        return self._folded(self.tags)

    def tag_value(self, position: int) -> str:
        """One of `tag_values`, without folding the others."""
        return _fold_entry(self.tags[position]) if self.tags else ""

    @cached_property
    def relation_values(self) -> list[str]:
        return [RELATION_NAMES.get(relation, relation) for relation in self._folded(self.relations)]

    @cached_property
    def classes(self) -> list[WordClass | None]:
        by_tag = WORD_CLASSES.get(self.tagset, {})
        return [
            WordClass.PARTICLE if relation == "prt" else by_tag.get(tag)
            for tag, relation in zip(self.tag_values, self.relation_values, strict=True)
        ]

    def dependents(self, position: int) -> list[int]:
        return [index for index, head in enumerate(self.heads) if head == position]

    @property
    def spell_text(self) -> bool:
        """Whether the forms, end to end, are the text."""
        return "".join(self.text.split()) == "".join("".join(self.forms).split())

    def spans(self) -> list[Span]:
        """Where each token is in the text. That of one which the text lacks, as "do" lacks "de", is empty."""
        text, forms = self.text, self.forms
        if self.spell_text:
            return _found(text, forms, 0, len(text))
        # Whole words that agree are matched first, so that a missing token is not found inside a later word.
        words, spans = list(ROUGH_TOKEN.finditer(text)), []
        bounds = [*(word.start() for word in words), len(text)]
        for _, first, last, start, stop in SequenceMatcher(None, forms, [word[0] for word in words]).get_opcodes():
            spans += _found(text, forms[first:last], bounds[start], bounds[stop])
        return spans

    def spaces(self) -> list[bool]:
        """Whether white space follows each token in the text. A token that the text lacks counts as spaced."""
        return [start == end or self.text[end : end + 1].isspace() for start, end in self.spans()]


def _found(text: str, forms: list[str], at: int, end: int) -> list[Span]:
    spans = []
    for form in forms:
        start = text.find(form, at, end)
        at = at if start < 0 else start + len(form)
        spans.append((at if start < 0 else start, at))
    return spans
