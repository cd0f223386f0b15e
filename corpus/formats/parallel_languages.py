"""Tells from its words whether each side of a parallel text is in its language."""

from collections.abc import Iterator, Sequence

lazy import simplemma

from corpus.tagging.languages import UNSPACED
from corpus.tagging.text import WORD

Sides = tuple[Sequence[str], Sequence[str]]

_SAMPLE_WORDS = 500
#: A `lean` this far from 0 is not chance.
CLEAR = 0.4
#: A dictionary knows about 0.9 of the words of a text in its language, and up to 0.6 in a related one.
_FLUENT = 0.75
#: With fewer of its words known than this, a text is in doubt even if no other language is recognised in it.
_DOUBTFUL = 0.5
#: By how much another language must do better, and how many words more, which may be names.
_MARGIN, _STRAY_WORDS = 0.25, 3
#: The languages that a text is compared with. Each dictionary takes about a second to load.
_RIVALS = ("zh", "en", "es", "pt", "fr", "it", "de")


def is_unspaced(text: str) -> bool:
    """The scripts without spaces all lie beyond the Latin, Greek, Cyrillic and Indic ones."""
    return any(character >= "\u0e00" and character.isalpha() for character in text)


def _words(texts: Sequence[str]) -> list[str]:
    words = [word for text in texts for word in WORD.findall(text[:200]) if not word.isdigit()]
    return words[:: len(words) // _SAMPLE_WORDS + 1]


def _share_in(language: str, words: list[str]) -> float | None:
    """None if there is no way to tell."""
    if not words:
        return None
    if language in UNSPACED:
        return sum(map(is_unspaced, words)) / len(words)
    try:
        return sum(simplemma.is_known(word, language) for word in words) / len(words)
    except ValueError:
        return None


def lean(texts: Sides, languages: tuple[str, str]) -> float:
    """From 2, if the texts are plainly in the two languages in that order, through 0 to -2 for the other order."""
    sides = [_words(side) for side in texts]
    if not all(sides):
        return 0
    first, second = ([_share_in(language, words) or 0 for language in languages] for words in sides)
    return first[0] + second[1] - first[1] - second[0]


def _foreign(words: list[str], language: str, other: str) -> bool:
    """Few known words prove nothing, as in a text full of terms. Another language must know them."""
    own = _share_in(language, words)
    if own is None or (needed := max(own + _MARGIN + _STRAY_WORDS / len(words), _FLUENT)) > 1:
        return False
    return any((_share_in(rival, words) or 0) >= needed for rival in (other, *_RIVALS))


def language_fault(texts: Sides, names: tuple[str, str], languages: tuple[str, str]) -> str:
    """Why the named texts are plainly not sentences and their translations in these languages, or ""."""
    copies = [one.split() == other.split() for one, other in zip(*texts, strict=True) if one.strip()]
    if sum(copies) > 0.9 * len(copies):
        return f"{names[0]} and {names[1]} are the same text"
    if lean(texts, languages) < -CLEAR:
        return f"{names[0]} seems to be in {languages[1]} and {names[1]} in {languages[0]}"
    for side, name, language, other in zip(texts, names, languages, languages[::-1], strict=True):
        if _foreign(_words(side), language, other):
            return f"{name} does not seem to be in {language}: it has “{max(side[:5], key=len)[:60]}”"
    return ""


def language_doubts(texts: Sides, names: tuple[str, str], languages: tuple[str, str]) -> Iterator[str]:
    for side, name, language in zip(texts, names, languages, strict=True):
        words = _words(side)
        if (share := _share_in(language, words)) is not None and share + _STRAY_WORDS / len(words) < _DOUBTFUL:
            yield f"Only {share:.0%} of the words in {name} are known in {language}. Check its language and encoding"
