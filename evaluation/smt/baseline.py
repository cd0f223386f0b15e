"""The SMT system of Carpuat and Wu (2005) used as a word-sense tagger, with its two adaptations."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from corpus.alignment.aligner import Progress
from corpus.alignment.bitext import Bitext
from corpus.tagging.languages import UNSPACED
from corpus.tokens import Tokens, fold
from evaluation.smt.decoder import Decoder
from evaluation.smt.language_model import LanguageModel
from evaluation.smt.lexicon import Lexicon, Option, Phrase


class Variant(StrEnum):
    PLAIN = "plain"
    #: Each sense-tagged training instance is added as a pair of its word and its sense's gloss.
    AUGMENTED = "augmented"
    #: Augmented, and the target may only be translated by one of its glosses.
    RESTRICTED = "restricted"


class Occurrence(NamedTuple):
    word: str
    tokens: Tokens
    position: int


class Translation(NamedTuple):
    sentence: str
    #: The words that the target became, or "" if the system knows no translation of it.
    target: str


class Translator:
    """Trains on construction. `extra` has further pairs of one source lemma and its translation."""

    def __init__(self, bitext: Bitext, extra: Iterable[tuple[str, str]] = ()) -> None:
        self._source, self._target = bitext.source, bitext.target
        self._lexicon = Lexicon(bitext)
        for lemma, translation in extra:
            if phrase := self._phrase(translation):
                self._lexicon.add(fold(lemma), phrase)
        self._decoder = Decoder(LanguageModel(bitext.target.forms), self._lexicon.spontaneous())
        self._options = cache(self._lexicon.options)

    def _phrase(self, text: str) -> Phrase:
        return tuple(map(fold, self._target.split(text.replace("_", " "))))

    def translate(self, text: str) -> str:
        return self._decode(self._sentence_options(self._source.split(text)))[0]

    def translate_target(self, tokens: Tokens, position: int, glosses: Sequence[str] = ()) -> Translation:
        """The target is never dropped. With `glosses` it becomes one of them, which is returned as it was given."""
        form = tokens.form_values[position]
        lemma = tokens.lemma_values[position] or self._source.lemma(form)
        allowed = {phrase: gloss for gloss in reversed(glosses) if (phrase := self._phrase(gloss))}
        candidates = self._lexicon.ranked(lemma, allowed) or self._options(lemma, droppable=False)
        forms, position = self._as_trained(tokens, position)
        options = self._sentence_options(forms)
        options[position] = candidates or [Option((form,), 0)]
        sentence, phrases = self._decode(options)
        chosen = phrases[position] if candidates else ()
        return Translation(sentence, allowed.get(chosen, self._joined(chosen)))

    def _as_trained(self, tokens: Tokens, position: int) -> tuple[list[str], int]:
        """The sentence cut into words as the parallel text was. Where that takes a model, the corpus knows better."""
        if self._source.language not in UNSPACED and (place := self._source.places(tokens)[position]) is not None:
            return self._source.split(tokens.text), place
        return tokens.forms, position

    def _sentence_options(self, forms: Sequence[str]) -> list[list[Option]]:
        """A word that the text never showed is copied, as names and numbers should be."""
        return [self._options(self._source.lemma(form), fold(form)) or [Option((fold(form),), 0)] for form in forms]

    def _decode(self, options: list[list[Option]]) -> tuple[str, dict[int | None, Phrase]]:
        units = self._decoder.translate(options)
        return self._joined(word for unit in units for word in unit.words), {unit.origin: unit.words for unit in units}

    def _joined(self, words: Iterable[str]) -> str:
        return ("" if self._target.language in UNSPACED else " ").join(words)


def translate_targets(
    bitext: Bitext,
    occurrences: Sequence[Occurrence],
    variant: Variant = Variant.PLAIN,
    examples: Iterable[tuple[str, str, str]] = (),
    glosses: Mapping[str, Sequence[str]] | None = None,
    progress: Progress | None = None,
) -> list[Translation]:
    """Translate each occurrence's sentence. An example is a word's name, its lemma and the gloss of one instance."""
    bitext = bitext.knowing({form for occurrence in occurrences for form in occurrence.tokens.forms})
    translator = Translator(bitext, [] if variant == Variant.PLAIN else [example[1:] for example in examples])
    allowed = glosses if glosses and variant == Variant.RESTRICTED else {}
    translations = []
    for word, tokens, position in occurrences:
        translations.append(translator.translate_target(tokens, position, allowed.get(word, ())))
        if progress:
            progress(len(translations) / len(occurrences))
    return translations


def coverage(bitext: Bitext, lemmas: Mapping[str, str]) -> dict[str, int]:
    """How often the lemma of each named word occurs on the source side."""
    counts = bitext.knowing(set(lemmas.values())).source.lemmas.frequencies()
    return {word: counts.get(fold(lemma), 0) for word, lemma in lemmas.items()}
