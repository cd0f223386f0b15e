"""A trigram language model with interpolated Kneser-Ney smoothing."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

from corpus.alignment.aligner import Sentences
from wsdreview.errors import InputError

_DISCOUNT = 0.75
#: An n-gram is packed into one integer at this many bits a word.
_BITS = 21
_LAST_WORD = (1 << _BITS) - 1


class _Order:
    """The counts of the n-grams of one length, sorted so that those with one history are neighbours."""

    def __init__(self, occurrences: NDArray[np.int64]) -> None:
        self.grams, counts = np.unique(occurrences, return_counts=True)
        self._grams = self.grams.data
        self._running = np.concatenate([[0], np.cumsum(counts)]).data

    def probability(self, history: int, word: int, fallback: float) -> float:
        low = bisect_left(self._grams, history << _BITS)
        high = bisect_left(self._grams, (history + 1) << _BITS, low)
        if low == high:
            return fallback
        gram = history << _BITS | word
        at = bisect_left(self._grams, gram, low, high)
        seen = self._running[at + 1] - self._running[at] - _DISCOUNT if at < high and self._grams[at] == gram else 0
        return (seen + _DISCOUNT * (high - low) * fallback) / (self._running[high] - self._running[low])


class LanguageModel:
    """Words are ids. `edge` stands twice before a sentence and once after it."""

    def __init__(self, sentences: Sentences) -> None:
        self._ids = sentences.ids
        self.edge, self.unknown = len(self._ids), len(self._ids) + 1
        if self.unknown >= _LAST_WORD:
            raise InputError(f"The text has {len(self._ids):,} distinct words; the limit is {_LAST_WORD - 2:,}.")
        padded = np.insert(sentences.words.astype(np.int64), np.repeat(sentences.starts, 2), self.edge)
        first, second, third = padded[:-2], padded[1:-1], padded[2:]
        between_sentences = (second == self.edge) & (third == self.edge)
        self._trigrams = _Order((first << 2 * _BITS | second << _BITS | third)[~between_sentences])
        # A shorter n-gram is counted once for each distinct word that precedes it.
        self._bigrams = _Order(self._trigrams.grams & ((1 << 2 * _BITS) - 1))
        self._unigrams = _Order(self._bigrams.grams & _LAST_WORD)
        shares = np.bincount(sentences.words) / len(sentences.words)
        self.word_entropy = float(-(shares * np.log(shares)).sum())
        self.log_probability = lru_cache(maxsize=200_000)(self._log_probability)

    def _log_probability(self, first: int, second: int, word: int) -> float:
        probability = self._unigrams.probability(0, word, 1 / (self.unknown + 1))
        probability = self._bigrams.probability(second, word, probability)
        return log(self._trigrams.probability(first << _BITS | second, word, probability))

    def encode(self, words: Iterable[str]) -> tuple[int, ...]:
        return tuple(self._ids.get(word, self.unknown) for word in words)

    def continuation(self, words: Sequence[int]) -> float:
        """The log probability of the words after the first two."""
        return sum(map(self.log_probability, words, words[1:], words[2:], strict=False))
