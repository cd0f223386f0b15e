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
    """Counts are kept by source lemma, which pools them, and by source form, which keeps number and tense apart."""

    def __init__(self, bitext: Bitext) -> None:
        self._by_lemma: dict[str, Counter[Phrase]] = defaultdict(Counter)
        self._by_form: dict[str, Counter[Phrase]] = defaultdict(Counter)
        self._by_target: Counter[Phrase] = Counter()
        self._spontaneous: Counter[str] = Counter()
        self._target_words = 0
        aligner = bitext.aligner()
        sentences = zip(bitext.source.lemmas, bitext.source.forms, bitext.target.forms, strict=True)
        for index, (lemmas, forms, targets) in enumerate(sentences):
            if links := aligner.links(index):
                self._count(lemmas, forms, targets, _offspring(links))

    def _count(self, lemmas: list[str], forms: list[str], targets: list[str], runs: list[list[int]]) -> None:
        for lemma, form, run in zip(lemmas, forms, runs, strict=True):
            translation = tuple(targets[position] for position in run)
            self.add(lemma, translation)
            self._by_form[form][translation] += 1
        linked = {position for run in runs for position in run}
        self._spontaneous.update(word for position, word in enumerate(targets) if position not in linked)
        self._target_words += len(targets)

    def add(self, lemma: str, translation: Phrase) -> None:
        self._by_lemma[lemma][translation] += 1
        self._by_target[translation] += 1

    def options(self, lemma: str, form: str = "", *, droppable: bool = True) -> list[Option]:
        """The word's likeliest translations, best first. There are none for a word that was never linked."""
        tables = self._by_lemma.get(lemma, Counter()), self._by_form.get(form, Counter())
        phrases = {phrase: None for seen in tables for phrase, _ in seen.most_common(CANDIDATES) if phrase or droppable}
        return self.ranked(lemma, phrases, form)[:CANDIDATES]

    def ranked(self, lemma: str, phrases: Iterable[Phrase], form: str = "") -> list[Option]:
        """Scored in both directions. P(source | translation) alone, as in IBM's models, favours rare words."""
        of_lemma, of_form = self._by_lemma.get(lemma, Counter()), self._by_form.get(form, Counter())
        options = []
        for phrase in phrases:
            count = of_lemma[phrase] + _SMOOTHING
            forward = (of_form[phrase] + count / (of_lemma.total() + 1)) / (of_form.total() + 1)
            backward = count / (self._by_target[phrase] + 1)
            options.append(Option(phrase, log(forward) + log(backward) / 2))
        return sorted(options, key=lambda option: -option.score)

    def spontaneous(self) -> list[Option]:
        """The words that most often translate nothing, such as articles."""
        return [
            Option((word,), log(count / self._target_words))
            for word, count in self._spontaneous.most_common(CANDIDATES)
            if word.isalpha()
        ]
