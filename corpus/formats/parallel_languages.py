"""Tells which side of a parallel text is which, from a name or from the text."""

import re
from collections.abc import Sequence
from functools import lru_cache

from corpus.tagging import language_code
from corpus.tagging.languages import UNSPACED
from corpus.tagging.text import WORD
from wsdreview.errors import InputError

_SAMPLE_WORDS = 500
#: A `lean` this far from 0 is not chance.
CLEAR = 0.4


@lru_cache(maxsize=256)
def code_or_blank(name: str) -> str:
    try:
        return language_code(name.partition("(")[0])
    except InputError:
        return ""


def file_language(name: str, languages: tuple[str, str]) -> tuple[str, str] | None:
    """("news..txt", "en") for news.eng.txt: the name without its last mention of either language, and that language."""
    for part in reversed(list(re.finditer(r"([^\W\d_]+)(?:[-_][A-Z]{2}(?![A-Za-z]))?", name))):
        if (language := code_or_blank(part[1])) in languages:
            return name[: part.start()] + name[part.end() :], language
    return None


def _share_in(language: str, words: list[str]) -> float:
    if language in UNSPACED:
        # Their scripts all lie beyond the Latin, Greek, Cyrillic and Indic ones.
        return sum(max(word) >= "\u0e00" for word in words) / len(words)
    import simplemma

    try:
        return sum(simplemma.is_known(word, language) for word in words) / len(words)
    except ValueError:
        return 0


def lean(first: Sequence[str], second: Sequence[str], languages: tuple[str, str]) -> float:
    """From 2, if the texts are plainly in the two languages in that order, through 0 to -2 for the other order."""
    sides = [WORD.findall(" ".join(text[:200] for text in texts))[:_SAMPLE_WORDS] for texts in (first, second)]
    if not all(sides):
        return 0
    straight = _share_in(languages[0], sides[0]) + _share_in(languages[1], sides[1])
    return straight - _share_in(languages[1], sides[0]) - _share_in(languages[0], sides[1])
