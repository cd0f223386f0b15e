"""Finds the chosen words in parallel text and tags each with its translation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpus.alignment import phrases
from corpus.alignment.aligner import Progress
from corpus.alignment.bitext import Bitext, Side
from corpus.alignment.senses import Occurrence, Translation, translate
from corpus.formats.records import Lexeme
from corpus.tagging.locate import POS_CLASSES, has_pos

#: Below this confidence most tags are wrong, often because the translator left the word out.
MIN_CONFIDENCE = 0.45

#: The share of the work that parsing takes, for progress reports.
_PARSING = 0.6


class Tag(NamedTuple):
    word: Lexeme
    occurrence: Occurrence
    #: None where no translation was found with enough confidence.
    translation: Translation | None


def tag_senses(
    bitext: Bitext, words: Sequence[Lexeme], min_confidence: float = MIN_CONFIDENCE, progress: Progress | None = None
) -> list[Tag]:
    """Every occurrence of the words, in the order of the text."""
    report = progress or (lambda share: None)
    bitext = bitext.knowing({word.lemma for word in words})
    found = list(_occurrences(bitext.source, words, lambda share: report(share * _PARSING)))
    if not found:
        return []
    bitext.aligner(lambda share: report(_PARSING + share * (1 - _PARSING)))
    translations = translate(bitext, [occurrence for _, occurrence in found])
    return [
        Tag(word, occurrence, translation if translation and translation.confidence >= min_confidence else None)
        for (word, occurrence), translation in zip(found, translations, strict=True)
    ]


def _occurrences(side: Side, words: Sequence[Lexeme], progress: Progress) -> Iterator[tuple[Lexeme, Occurrence]]:
    """Parsing costs far more than aligning, so only the sentences that may hold a word are parsed."""
    by_lemma: dict[str, list[Lexeme]] = {}
    # `come.v` goes before `come`, which then gets the other parts of speech.
    for word in sorted(words, key=lambda word: not word.pos):
        by_lemma.setdefault(word.lemma, []).append(word)
    pairs = side.forms.holding(side.readings.forms_of(by_lemma))
    for done, (pair, tokens) in enumerate(zip(pairs, side.parse(pairs), strict=True)):
        progress(done / len(pairs))
        for position, lemma in enumerate(tokens.lemma_values):
            chosen = next((word for word in by_lemma.get(lemma, ()) if has_pos(tokens, position, word.pos)), None)
            if chosen and not phrases.is_tense_marker(tokens, position, side.language):
                word_class = POS_CLASSES.get(chosen.pos, tokens.classes[position])
                yield chosen, Occurrence(pair, tokens, position, lemma, word_class)
