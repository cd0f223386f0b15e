"""What a column of a parallel table holds, as its heading and its cells show."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from corpus.formats.parallel_languages import is_unspaced
from corpus.formats.parallel_locales import Locale, locale_or_none
from corpus.formats.rows import heading
from corpus.tagging.languages import language_name

#: The words that head the sentences, and the translations.
ROLES = ({"source", "original", "src"}, {"target", "translation", "translations", "translated", "tgt", "trg"})
#: These say only that a column is text. Alone, they head the sentences.
TEXT = {"sentence", "sentences", "text", "string", "segment"}
#: These head what is known about a text, as in source_lang.
_ABOUT = {"id", "lang", "language", "code", "url", "note", "notes", "comment", "comments", "author", "length", "score"}
_SCRIPTS = {"simplified": "Hans", "traditional": "Hant"}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDED = re.compile(r"[.!?…。！？؟।][\"'”’»)]*$")
_IDENTIFIER = re.compile(r"(?=.*[0-9/_])[!-~]+")
_HEADING_WORDS = 3


class Heading(NamedTuple):
    #: 0 for the sentences and 1 for the translations.
    role: int | None = None
    locale: Locale | None = None


def named_locale(cell: str, languages: tuple[str, str]) -> Locale | None:
    """Any three letters may be a code, so only the listed languages and those asked for are recognised."""
    if " " in cell or not (locale := locale_or_none(cell)):
        return None
    return locale if locale.language in languages or language_name(locale.language) != locale.language else None


def parse_heading(cell: str, languages: tuple[str, str]) -> Heading:
    """All its words count: "English text" and source_en name a language, and sentence_id names nothing."""
    cell, _, remark = cell.partition("(")
    words, remarks = heading(_CAMEL.sub(" ", cell[:80])).split(), heading(remark[:80]).split()
    if not words or _ENDED.search(cell) or (words != ["id"] and _ABOUT & {*words, *remarks}):
        return Heading()
    role = next((side for side in (1, 0) if ROLES[side] & set(words)), None)
    rest = [word for word in words if word not in TEXT | ROLES[0] | ROLES[1] and not word.isdigit()]
    if not rest:
        return Heading(role or 0, _locale(remarks, languages))
    locale = _locale(rest, languages) and _locale(rest + remarks[:1], languages)
    return Heading(role, locale) if locale else Heading()


def _locale(words: list[str], languages: tuple[str, str]) -> Locale | None:
    """From "pt br", "zh hans cn" or "brazilian portuguese"."""
    if not 0 < len(words) <= _HEADING_WORDS:
        return None
    if len(words) == 1 and len(words[0]) == 2:
        return locale_or_none(words[0])
    # Only a language's full name, which is longer than any code, may follow its variant.
    if len(words[-1]) > 3 and named_locale(words[-1], languages):
        words = words[::-1]
    subtags = [_SCRIPTS.get(word, word) for word in words[1:] if len(word) == 2 or word in (*_SCRIPTS, "hans", "hant")]
    return named_locale("-".join([words[0], *subtags]), languages)


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > len(cells) / 2


def is_worded(cells: Sequence[str]) -> bool:
    return mostly(lambda cell: any(map(str.isalpha, cell)), cells)


def is_labels(cells: Sequence[str], languages: tuple[str, str]) -> bool:
    """Whether the cells are ids, languages or one word over and over."""
    if len(cells) > 2 and len(set(cells[1:])) == 1 and cells[1] and not _is_prose(cells[1:]):
        return True
    return mostly(lambda cell: _IDENTIFIER.fullmatch(cell) or named_locale(cell, languages), cells)


def _is_prose(cells: Sequence[str]) -> bool:
    return mostly(lambda cell: " " in cell or _ENDED.search(cell) or is_unspaced(cell), cells)


def _is_varied(cells: Sequence[str]) -> bool:
    """Titles and categories recur. So do sentences that have many translations, but they end as sentences."""
    return len({re.sub(r"\d+", "", cell) for cell in cells}) > len(cells) / 2 or mostly(_ENDED.search, cells)


def likeliest(places: list[int], columns: Sequence[Sequence[str]], least: int) -> list[int]:
    """Those of the columns that are most like sentences, as long as that leaves `least` of them."""
    for test in (_is_varied, _is_prose):
        if len(passed := [at for at in places if test(columns[at])]) >= least:
            places = passed
    return places


def is_title(cell: str, below: Sequence[str]) -> bool:
    """Whether the cell is a few bare words above a column of sentences."""
    if not cell or _ENDED.search(cell) or len(cell.split()) > _HEADING_WORDS:
        return False
    return mostly(lambda other: _ENDED.search(other) or len(other) > 3 * len(cell), below)
