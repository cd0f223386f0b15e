"""Maps a translation to senses through their glosses, which are words and phrases of the target language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from corpus.tagging.languages import UNSPACED
from corpus.tagging.text import WORD, lemmatizer
from corpus.tokens import fold

Phrase = tuple[str, ...]

#: A sense's description is a definition, and not a list of translations, where it runs longer than this.
_GLOSS_WORDS = 3
_FUNCTION_WORDS = {
    "en": {"a", "an", "the", "to", "be", "of", "for", "with", "on", "in", "into", "at", "by", "and", "or", "up", "out"}
    | {"off", "down", "sb", "sth", "one", "s", "etc"}
}


class Rendering(NamedTuple):
    """What an MT system made of one target."""

    sentence: str
    #: The words that are aligned with the target, as lemmas and as written. Both are "" if none is.
    lemma: str
    form: str
    #: The sentence's words in order, with "" for one that clearly translates another source word.
    free: Sequence[str] = ()


def glosses_of(label: str, description: str, translations: Iterable[str]) -> list[str]:
    """A sense's translations, its label unless that is a code such as 38201, and any short parts of its description."""
    own = [] if re.search(r"\d", label) else [label.replace("_", " ")]
    parts = [part.strip() for part in re.split("[;,/]", description)]
    short = parts if all(len(part.split()) <= _GLOSS_WORDS for part in parts) else []
    return list(dict.fromkeys(filter(None, [*own, *translations, *short])))


class Glossary:
    """The glosses of one word's senses."""

    def __init__(self, glosses: Mapping[str, Iterable[str]], language: str) -> None:
        self._language = language
        self._lemma = lemmatizer(language)
        self._function_words = _FUNCTION_WORDS.get(language, set())
        self._as_written: dict[Phrase, set[str]] = defaultdict(set)
        self._by_lemmas: dict[Phrase, set[str]] = defaultdict(set)
        self._by_part: dict[str, set[str]] = defaultdict(set)
        for sense, listed in glosses.items():
            for words in filter(None, map(self._words, listed)):
                self._as_written[words].add(sense)
                self._by_lemmas[self._lemmas(words)].add(sense)
                for part in self._parts(words):
                    self._by_part[part].add(sense)

    def _words(self, text: str) -> Phrase:
        words = WORD.findall(fold(re.sub(r"\([^()]*\)", " ", text)))
        if self._language in UNSPACED:
            return tuple("".join(words))
        # Dictionaries write "to go" and "the Great Wall".
        return tuple(words[1:] if len(words) > 1 and words[0] in self._function_words & {"to", "the", "a"} else words)

    def _lemmas(self, words: Iterable[str]) -> Phrase:
        return tuple(map(self._lemma, words))

    def _parts(self, words: Phrase) -> set[str]:
        return {lemma for lemma in self._lemmas(words) if len(lemma) > 2} - self._function_words

    def whole(self, translation: str) -> set[str]:
        """The senses that have the translation as a gloss, in any inflection."""
        return self._whole(self._words(translation))

    def _whole(self, words: Phrase) -> set[str]:
        lemmas = self._lemmas(words)
        return self._as_written.get(words) or self._as_written.get(lemmas) or self._by_lemmas.get(lemmas) or set()

    def partly(self, translation: str) -> set[str]:
        """The senses whose glosses share the most content words with the translation."""
        holders = [self._by_part.get(part, set()) for part in self._parts(self._words(translation))]
        shared = {sense: sum(sense in each for each in holders) for senses in holders for sense in senses}
        return {sense for sense, count in shared.items() if count == max(shared.values())}

    def senses(self, rendering: Rendering) -> set[str]:
        """The senses of a phrase around the aligned words, of those words, or else of a gloss elsewhere that is free.

        A word that is only part of a gloss comes last.
        """
        aligned, found = set(self._words(rendering.form)), self._found(rendering.free)
        around = [phrase for phrase in found if aligned and aligned < set(phrase)]
        return (
            self._longest(around)
            or self.whole(rendering.lemma)
            or self.whole(rendering.form)
            or self._longest(found)
            or self.partly(rendering.lemma)
        )

    def _found(self, free: Sequence[str]) -> list[Phrase]:
        words = [word for token in free for word in self._words(token) or ("",)]
        sizes = {len(gloss) for gloss in self._as_written}
        runs = (tuple(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1))
        return [run for run in runs if all(run) and self._whole(run)]

    def _longest(self, phrases: list[Phrase]) -> set[str]:
        size = max(map(len, phrases), default=0)
        return {sense for phrase in phrases if len(phrase) == size for sense in self._whole(phrase)}

    def answer(self, rendering: Rendering) -> dict[str, float]:
        """Senses that fit equally share the answer."""
        senses = self.senses(rendering)
        return {sense: 1 / len(senses) for sense in sorted(senses)}
