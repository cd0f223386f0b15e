"""Reads glosses from CC-CEDICT or a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpus.formats.rows import heading, read_rows
from corpus.formats.sources import Source, lines_of, refusal

_CEDICT_LINE = re.compile(r"(\S++) ++(\S++) ++\[[^\]]*+\]++ *+/(.*)/")
_NOT_A_TRANSLATION = re.compile(r"CL:|\[|^(surname|classifier for|see|used) ")
_HEADINGS = {
    **dict.fromkeys(["word", "lemma"], "word"),
    **dict.fromkeys(["sense", "label"], "sense"),
    **dict.fromkeys(["gloss", "glosses", "translation", "translations"], "gloss"),
}


class Entry(NamedTuple):
    """Synonyms that translate a word. `sense` is "" where the file does not say which sense they belong to."""

    line: int
    word: str
    sense: str
    glosses: list[str]


def read_glosses(source: Source) -> Iterator[Entry]:
    text = source.text()
    first = next(
        (line.strip() for line in lines_of(text, source.name) if line.strip() and not line.startswith("#")), ""
    )
    return _cedict(source.name, text) if _CEDICT_LINE.fullmatch(first) else _table(source)


def _synonyms(text: str) -> list[str]:
    return [gloss for part in re.split("[;|]", text) if (gloss := " ".join(part.split()))]


def _cedict(file: str, text: str) -> Iterator[Entry]:
    for number, line in enumerate(map(str.strip, lines_of(text, file)), 1):
        if not line or line.startswith("#"):
            continue
        if not (entry := _CEDICT_LINE.fullmatch(line)):
            raise refusal(file, number, "expected a CC-CEDICT entry: traditional simplified [pinyin] /gloss/gloss/")
        for definition in re.sub(r"\([^()]*\)", "", entry[3]).split("/"):
            glosses = [gloss.removeprefix("to ") for gloss in _synonyms(definition)]
            if glosses and not _NOT_A_TRANSLATION.search(definition):
                yield from (Entry(number, word, "", glosses) for word in dict.fromkeys(entry.group(1, 2)))


def _table(source: Source) -> Iterator[Entry]:
    roles: list[str | None] = []
    for row in read_rows(source, _HEADINGS):
        named = [_HEADINGS.get(heading(cell)) for cell in row.cells]
        if {"word", "gloss"} <= set(named) and (not roles or named == roles):
            roles = named
        elif roles:
            if any(row.cells[len(roles) :]):
                raise refusal(source.name, row.line, "the row has more cells than the header. Quote the glosses")
            cells = list(zip(roles, row.cells, strict=False))
            word, sense = (next((cell for role, cell in cells if role == name), "") for name in ("word", "sense"))
            glosses = _synonyms(";".join(cell for role, cell in cells if role == "gloss"))
            if glosses and not word:
                raise refusal(source.name, row.line, "the row has a gloss but no word")
            if glosses:
                yield Entry(row.line, word, sense, glosses)
    if not roles:
        raise refusal(source.name, None, "expected CC-CEDICT, or a table with the columns word, sense and gloss")
