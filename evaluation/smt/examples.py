"""Training examples that nobody has tagged: occurrences in parallel text, with their translations."""

from collections.abc import Mapping
from typing import NamedTuple

from corpus.alignment import Bitext, tag_senses
from corpus.alignment.aligner import Progress
from corpus.formats.records import Lexeme
from corpus.tokens import Tokens, fold


class Example(NamedTuple):
    word: str
    tokens: Tokens
    position: int
    #: The lemma of the word's translation in this sentence.
    translation: str
    confidence: float


def tagged_examples(
    bitext: Bitext, words: Mapping[str, tuple[str, str]], progress: Progress | None = None
) -> list[Example]:
    """`words` gives each word's lemma and its part of speech: n, v, a, r or ""."""
    lexemes = [Lexeme(name, fold(lemma), pos) for name, (lemma, pos) in words.items()]
    return [
        Example(word.name, occurrence.tokens, occurrence.position, translation.lemma, translation.confidence)
        for word, occurrence, translation in tag_senses(bitext, lexemes, progress=progress)
        if translation
    ]
