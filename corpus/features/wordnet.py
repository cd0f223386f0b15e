"""Reads the classes of English nouns and verbs from WordNet's database files."""

import os
import re
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from wsdreview.errors import InputError

PartOfSpeech = Literal["noun", "verb"]

#: Where Debian's `wordnet-base` puts the files. WSDREVIEW_WORDNET names another folder.
DEFAULT_FOLDER = "/usr/share/wordnet"
_FILES = ("index.noun", "data.noun", "index.verb", "data.verb")

# The lexicographer files in order of their numbers, which start at 3 for nouns and verbs.
_NOUN_CLASSES = (
    "tops act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
_VERB_CLASSES = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
CLASSES = dict(enumerate(f"{_NOUN_CLASSES} {_VERB_CLASSES}".split(), 3))
#: Nearly every noun is one of these, so they would tell a reader nothing.
_TOO_GENERAL = {"entity", "physical entity", "abstraction", "whole", "object", "psychological feature"}


class WordNet:
    """Answers for a lemma's first sense, which is its commonest."""

    def __init__(self, place: Path) -> None:
        self._folder = place
        self._index = {pos: (place / f"index.{pos}").read_bytes().splitlines() for pos in ("noun", "verb")}
        stated = re.search(rb"WordNet (\d[\d.]*)", b" ".join(self._index["noun"][:40]))
        self.version = stated[1].decode() if stated else "unknown"
        self._synset = lru_cache(50_000)(self._read_synset)

    def word_class(self, lemma: str, pos: PartOfSpeech) -> str | None:
        """One of about forty broad classes, such as "food" or "motion"."""
        offset = self._first_sense(lemma, pos)
        if offset is None:
            return None
        word_class, name, _ = self._synset(offset, pos)
        # "Person" and "food" themselves are filed under "tops", not with their own kinds.
        return name if word_class == "tops" else word_class

    def kinds(self, lemma: str) -> list[str] | None:
        """The noun's concept and all that it is a kind of, the nearest first."""
        offset = self._first_sense(lemma, "noun")
        if offset is None:
            return None
        chain = [offset]
        for offset in chain:
            chain.extend(parent for parent in self._synset(offset, "noun")[2] if parent not in chain)
        names = dict.fromkeys(self._synset(offset, "noun")[1] for offset in chain)
        return [name for name in names if name not in _TOO_GENERAL]

    def _first_sense(self, lemma: str, pos: PartOfSpeech) -> int | None:
        return next(iter(synset_offsets(self._index[pos], lemma.replace(" ", "_"))), None)

    def _read_synset(self, offset: int, pos: PartOfSpeech) -> tuple[str, str, list[int]]:
        """A synset's class, first name and parents."""
        with (self._folder / f"data.{pos}").open("rb") as file:
            file.seek(offset)
            fields = file.readline().decode().partition("|")[0].split()
        parents = [int(fields[at + 1]) for at, field in enumerate(fields) if field in ("@", "@i")]
        return CLASSES[int(fields[1])], fields[4].replace("_", " ").lower(), parents


def synset_offsets(index: list[bytes], lemma: str) -> list[int]:
    """Where the lemma's synsets start in a data file, the commonest first. `index` has the lines of its index file."""
    start = lemma.encode(errors="replace") + b" "
    at = bisect_left(index, start)
    if not lemma or at == len(index) or not index[at].startswith(start):
        return []
    fields = index[at].split()
    return [int(offset) for offset in fields[-int(fields[2]) :]]


def folder() -> str:
    return os.environ.get("WSDREVIEW_WORDNET") or DEFAULT_FOLDER


def installed() -> bool:
    return all(Path(folder(), name).is_file() for name in _FILES)


def load() -> WordNet:
    """Raises when WordNet is absent: treating its classes as unknown would change a rule's answers unnoticed."""
    return _open(folder())


@cache
def _open(place: str) -> WordNet:
    if not installed():
        raise InputError(
            f"WordNet classes need WordNet's database files, and {place} does not have them. "
            "Install Debian's wordnet-base, or set WSDREVIEW_WORDNET to the “dict” folder of WordNet 3.0."
        )
    return WordNet(Path(place))
