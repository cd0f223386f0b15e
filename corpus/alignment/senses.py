"""Tags each occurrence of a word with the lemma of its translation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from corpus.alignment import phrases
from corpus.alignment.bitext import Bitext
from corpus.alignment.classes import ProjectedClasses
from corpus.alignment.crossings import Crossings
from corpus.tagging.locate import tags_of
from corpus.tagsets import WordClass
from corpus.tokens import Tokens

# How much a link to each word of a phrase says about the phrase's translation. A particle outweighs its verb, whose own
# link is often to an auxiliary: in "will come back", "vai voltar", come is linked to vai.
_PARTICLE, _COMPLEMENT = 1.25, 0.65
#: The weight of a translation that is not of the word's class.
_OTHER_CLASS = 0.35
#: The weights of a homograph's lemma that translates the linked word at times, and of one that hardly does.
_OTHER_READING, _UNLIKELY_READING = 0.8, 0.45
#: How many links show that a lemma translates a word.
_ATTESTED = 2.5
_FAINT_LINK, _SURE_LINK = 0.05, 0.7


@dataclass(frozen=True)
class Occurrence:
    """A word in the source sentence of a pair."""

    pair: int
    tokens: Tokens
    position: int
    lemma: str
    word_class: WordClass | None


class Translation(NamedTuple):
    lemma: str
    #: As it stands in the sentence.
    form: str
    #: An estimate of the chance that the lemma is right.
    confidence: float


class _Candidate(NamedTuple):
    score: float
    lemma: str
    form: str


def translate(bitext: Bitext, occurrences: Sequence[Occurrence]) -> list[Translation | None]:
    """Each occurrence's translation in its own pair, or None where the pair shows none."""
    chooser = _Chooser(bitext, occurrences)
    best = [max(chooser.candidates(occurrence), default=None) for occurrence in occurrences]
    found = [(occurrence.lemma, chosen) for occurrence, chosen in zip(occurrences, best, strict=True) if chosen]
    support: dict[tuple[str, str], float] = defaultdict(float)
    for word, chosen in found:
        support[word, chosen.lemma] += min(chosen.score, 1)
    return [
        chosen and Translation(chosen.lemma, chosen.form, _confidence(chosen.score, support[each.lemma, chosen.lemma]))
        for each, chosen in zip(occurrences, best, strict=True)
    ]


def _confidence(score: float, support: float) -> float:
    """A link that the word's other occurrences repeat is seldom chance, however faint it is in this sentence."""
    strength = min(score, 1)
    elsewhere = max(support - strength, 0)
    return round(0.99 * strength**0.5 * (elsewhere + 1.5) / (elsewhere + 2), 3)


class _Chooser:
    def __init__(self, bitext: Bitext, occurrences: Sequence[Occurrence]) -> None:
        self._bitext = bitext
        self._crossings = Crossings(bitext)
        self._lexicon = cache(bitext.aligner().translations)
        sentences = {occurrence.pair: occurrence.tokens for occurrence in occurrences}
        self._parsed: dict[int, Tokens] = {}
        if "parse" in bitext.target.tagger.layers:
            self._parsed = dict(zip(sentences, bitext.target.parse(list(sentences)), strict=True))
        known = {pair: dict(enumerate(tokens.classes)) if tokens.tags else {} for pair, tokens in sentences.items()}
        for occurrence in occurrences:
            if occurrence.word_class:
                known[occurrence.pair][occurrence.position] = occurrence.word_class
        projected = Counter(link for pair in sentences for link in self._sure_links(pair, sentences[pair], known[pair]))
        self._classes = ProjectedClasses(projected, bitext.target)

    def _sure_links(
        self, pair: int, tokens: Tokens, classes: dict[int, WordClass | None]
    ) -> Iterator[tuple[str, WordClass | None]]:
        """The target lemma that each token of known class is surely linked to."""
        if not (links := self._bitext.aligner().links(pair)):
            return
        lemmas, rows, agreed = self._bitext.target.lemmas[pair], self._bitext.source.places(tokens), links.agreed
        columns, strengths = agreed.argmax(axis=1), agreed.max(axis=1)
        for position, word_class in classes.items():
            if (row := rows[position]) is not None and strengths[row] > _SURE_LINK:
                yield lemmas[columns[row]], word_class

    def candidates(self, occurrence: Occurrence) -> Iterator[_Candidate]:
        if not (links := self._bitext.aligner().links(occurrence.pair)):
            return
        source, target = self._bitext.source, self._bitext.target
        parsed = self._parsed.get(occurrence.pair)
        rows, forms = source.places(occurrence.tokens), target.forms[occurrence.pair]
        columns = target.places(parsed) if parsed else []
        for position, weight in _carriers(occurrence):
            if (row := rows[position]) is None:
                continue
            strengths = (links.forward[row] + links.backward[row]) / 2
            for linked in np.flatnonzero(strengths > _FAINT_LINK).tolist():
                column = linked
                # A verb is told from its neighbours by its class.
                if occurrence.word_class != WordClass.VERB:
                    column = self._crossings.uncrossed(occurrence.pair, links, row, linked)
                if not target.readings.lemma(forms[column])[0].isalpha():
                    continue
                readings: Iterable[_Candidate]
                if parsed and column in columns:
                    readings = [self._parsed_reading(occurrence, parsed, columns.index(column))]
                else:
                    readings = self._readings(occurrence, position, forms[column])
                for fit, lemma, form in readings:
                    # A parse leaves the possessive 's as it is.
                    if lemma[:1].isalpha():
                        yield _Candidate(weight * float(strengths[linked]) * fit, lemma, form)

    def _readings(self, occurrence: Occurrence, carrier: int, form: str) -> Iterator[_Candidate]:
        """What the form that is linked to the carrier may be, scored by how well that suits the occurrence."""
        readings = self._bitext.target.readings
        lemma, known = readings.lemma(form), self._lexicon(occurrence.tokens.lemma_values[carrier])
        given = known.get(lemma, 0)
        weights = {lemma: 1.0}
        for other in readings.others(form):
            if known.get(other, 0) > _ATTESTED * max(given, 1):
                weights |= {other: 1.0, lemma: _UNLIKELY_READING}
            elif known.get(other, 0) > max(given / 3, _ATTESTED):
                weights[other] = _OTHER_READING
            elif carrier == occurrence.position and given < _ATTESTED:
                weights[other] = _UNLIKELY_READING
        for reading, weight in weights.items():
            yield _Candidate(weight * self._fit(reading, occurrence), reading, form)

    def _fit(self, lemma: str, occurrence: Occurrence) -> float:
        return self._classes.fit(lemma, occurrence.word_class) if occurrence.word_class else 1.0

    def _parsed_reading(self, occurrence: Occurrence, tokens: Tokens, linked: int) -> _Candidate:
        """With a parse of the translation its class is known, and a phrasal verb there is one translation."""
        head, *particles = phrases.around(tokens, linked) if occurrence.word_class == WordClass.VERB else [linked]
        forms = [tokens.form_values[at] for at in (head, *particles)]
        lemma = self._bitext.target.agreed_lemma(forms[0], tokens.lemma_values[head])
        if tokens.classes[head] == WordClass.VERB and not lemma[:1].isalpha():
            # The model's lemmatiser misses some contracted verbs, such as ’s with this apostrophe.
            lemma = self._bitext.target.lemma(forms[0])
        both_verbs = occurrence.word_class == WordClass.VERB and tokens.tag_values[head] in tags_of("v", tokens.tagset)
        suits = both_verbs or occurrence.word_class in (None, tokens.classes[head])
        return _Candidate(1 if suits else _OTHER_CLASS, " ".join([lemma, *forms[1:]]), " ".join(forms))


def _carriers(occurrence: Occurrence) -> Iterator[tuple[int, float]]:
    """The source tokens whose links may lead to the translation, with their weights."""
    yield occurrence.position, 1.0
    if occurrence.word_class == WordClass.VERB:
        yield from ((at, _PARTICLE) for at in phrases.particles(occurrence.tokens, occurrence.position))
        yield from ((at, _COMPLEMENT) for at in phrases.complements(occurrence.tokens, occurrence.position))
