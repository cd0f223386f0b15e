"""Finds the definition behind a WordNet sense key, such as come%2:38:00::, in WordNet's database files."""

import re
from functools import cache, cached_property
from pathlib import Path

from corpus.features.wordnet import CLASSES, folder, synset_offsets

#: Lemma, type, lexicographer file, the lemma's number in that file, and a satellite adjective's head word.
SENSE_KEY = re.compile(r"([^%\s]+)%([1-5]):([0-9]{2}):([0-9]{2}):([^:]*):([0-9]{2})?")
_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


def definition(label: str) -> str:
    """Without its examples. It is empty for any other label, and where WordNet is not installed."""
    return _part(Path(folder()), _PARTS[key[2]]).definition(key) if (key := SENSE_KEY.fullmatch(label)) else ""


class _Synset:
    def __init__(self, line: str) -> None:
        head, _, gloss = line.partition("|")
        self.definition = re.split(r'[;:] +"', gloss, maxsplit=1)[0].strip(" ;\r\n")
        self._fields = head.split()
        self.file = self._fields[1]

    @cached_property
    def words(self) -> list[tuple[str, int]]:
        """Each lemma, without a marker such as (p), with its number."""
        listed = self._fields[4 : 4 + 2 * int(self._fields[3], 16)]
        pairs = zip(listed[::2], listed[1::2], strict=True)
        return [(word.lower().partition("(")[0], int(number, 16)) for word, number in pairs]

    @property
    def head(self) -> int | None:
        """The offset of the synset that this is a satellite of."""
        return int(self._fields[self._fields.index("&") + 1]) if self._fields[2] == "s" else None


class _Part:
    """One part of speech. Debian packs the index of sense keys apart, so a key is matched to its lemma's synsets."""

    def __init__(self, index: Path, data: Path) -> None:
        self._index = index.read_bytes().splitlines() if index.is_file() and data.is_file() else []
        self._data = data.read_bytes() if self._index else b""

    def definition(self, key: re.Match[str]) -> str:
        lemma, _, file, number, head, head_number = key.groups()
        for synset in map(self._synset, synset_offsets(self._index, lemma)):
            if synset.file == file and (lemma, int(number)) in synset.words:
                own_head = self._synset(synset.head).words[0] if synset.head else ("", 0)
                if own_head == (head.partition("(")[0], int(head_number or 0)):
                    return synset.definition
        # SemCor keeps some keys of older WordNets, such as its commonest for "come back".
        kind = f" ({CLASSES[int(file)]})" if int(file) in CLASSES else ""
        return f"{lemma.replace('_', ' ')}{kind}, a sense that this WordNet lacks" if self._index else ""

    def _synset(self, offset: int) -> _Synset:
        return _Synset(self._data[offset : self._data.find(b"\n", offset)].decode())


@cache
def _part(place: Path, name: str) -> _Part:
    return _Part(place / f"index.{name}", place / f"data.{name}")
