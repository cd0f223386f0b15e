"""The language of a file that does not declare one."""

import re
from collections import Counter

from corpus.tagging.text import WORD

_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]", "th": "[\u0e00-\u0e7f]"}
_SCRIPTS |= {"el": "[\u0370-\u03ff]", "he": "[\u0590-\u05ff]"}
# Frequent words that tell these languages from the others here.
_COMMON = {
    "en": "the and of to is was it you that with she they this have not what will are at his my",
    "pt": "não uma um do da os em com é ele ela você eu foi muito ao dos das meu isso",
    "es": "el los las y una del con es muy pero yo su al está lo ella fue",
    "fr": "le les et est une des du je pas il elle vous nous dans pour qui au avec",
    "de": "der die das und ist nicht ich ein eine zu mit den sie auf dem von",
    "it": "il di che è non per gli della sono ho nel anche questo più",
    "nl": "het een van ik niet dat zijn op voor hij met naar",
    "ru": "что он это как она был его все мы вы из",
}
_LANGUAGES = {language: set(words.split()) for language, words in _COMMON.items()}


def _ranking(text: str) -> tuple[list[tuple[str, int]], int]:
    words = Counter(WORD.findall(text.lower()))
    hits = Counter({language: sum(words[word] for word in common) for language, common in _LANGUAGES.items()})
    return hits.most_common(2), words.total()


def plain_language(text: str) -> str:
    """The language that the text leaves no doubt about, or ""."""
    letters = sum(map(str.isalpha, text))
    for language, script in _SCRIPTS.items():
        # Japanese is told by its kana, which may be few among its Chinese characters.
        if len(re.findall(script, text)) > letters * (0.1 if language == "ja" else 0.4):
            return language
    ((best, hits), (_, rival)), words = _ranking(text)
    return best if hits >= max(10, 3 * rival, 0.08 * words) else ""


def usual_language(text: str) -> str:
    """The likeliest language of a text too short to be sure of. English, failing all signs."""
    ((best, hits), (_, rival)), words = _ranking(text)
    return best if hits >= max(2, 2 * rival, 0.08 * words) else "en"
