"""The translation model: what each source word becomes, counted from word alignments."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np

from corpus.alignment.aligner import Links
from corpus.alignment.bitext import Bitext

Phrase = tuple[str, ...]

MAX_FERTILITY = 3
CANDIDATES = 10
_LINKED = 0.5
_SMOOTHING = 0.1


class Option(NamedTuple):
    """Target words, perhaps none, with the log probability that the translation model gives them."""

    words: Phrase
    score: float


def _offspring(links: Links) -> list[list[int]]:
    """Each source word's run of target positions: its best link, and the neighbours that come from it too."""
    agreed = links.agreed
    origins = np.where(links.forward.max(axis=0) > _LINKED, links.forward.argmax(axis=0), -1).tolist()
    runs: list[list[int]] = []
    for source, (best, strength) in enumerate(zip(agreed.argmax(axis=1).tolist(), agreed.max(axis=1), strict=True)):
        if strength <= _LINKED:
            runs.append([])
            continue
        start, end = best, best + 1
        while end - start < MAX_FERTILITY and origins[end : end + 1] == [source]:
            end += 1
        while end - start < MAX_FERTILITY and start and origins[start - 1] == source:
            start -= 1
        runs.append(list(range(start, end)))
    return runs


class Lexicon:
    def __init__(self, bitext: Bitext) -> None:
        self._by_source: dict[str, Counter[Phrase]] = defaultdict(Counter)
        self._by_target: Counter[Phrase] = Counter()
        self._spontaneous: Counter[str] = Counter()
        self._target_words = 0
        aligner = bitext.aligner()
        for index, (sources, targets) in enumerate(zip(aligner.source, bitext.target.forms, strict=True)):
            if links := aligner.links(index):
                self._count(sources, targets, _offspring(links))

    def _count(self, sources: list[str], targets: list[str], runs: list[list[int]]) -> None:
        for source, run in zip(sources, runs, strict=True):
            self.add(source, tuple(targets[position] for position in run))
        linked = {position for run in runs for position in run}
        self._spontaneous.update(word for position, word in enumerate(targets) if position not in linked)
        self._target_words += len(targets)

    def add(self, source: str, translation: Phrase) -> None:
        self._by_source[source][translation] += 1
        self._by_target[translation] += 1

    def _option(self, source: str, translation: Phrase) -> Option:
        """Scored by both directions. P(source | translation) alone, as in IBM's models, favours rare words."""
        seen = self._by_source.get(source, Counter())
        count = seen[translation] + _SMOOTHING
        forward = log(count / (seen.total() + 1))
        backward = log(count / (self._by_target[translation] + 1))
        return Option(translation, forward + backward / 2)

    def options(self, source: str, *, droppable: bool = True) -> list[Option]:
        """The word's likeliest translations, best first. There are none for a word that was never linked."""
        seen = self._by_source.get(source, Counter())
        return self.ranked(source, (phrase for phrase, _ in seen.most_common(CANDIDATES) if phrase or droppable))

    def ranked(self, source: str, phrases: Iterable[Phrase]) -> list[Option]:
        return sorted((self._option(source, phrase) for phrase in phrases), key=lambda option: -option.score)

    def spontaneous(self) -> list[Option]:
        """The words that most often translate nothing, such as articles."""
        return [
            Option((word,), log(count / self._target_words))
            for word, count in self._spontaneous.most_common(CANDIDATES)
            if word.isalpha()
        ]
