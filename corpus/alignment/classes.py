"""Guesses the word class of a target-language lemma with no tagger, from the classes of the words linked to it."""

from collections import Counter, defaultdict

from corpus.alignment.bitext import Side
from corpus.tagsets import WordClass

_ENDING = 2
#: How many links it takes for a lemma's own record to count as much as its ending's.
_ENDING_WEIGHT = 3
#: A lemma seen this often has had the chance to show a second form.
_COMMON = 15

Shares = dict[WordClass | None, float]


class ProjectedClasses:
    def __init__(self, links: Counter[tuple[str, WordClass | None]], target: Side) -> None:
        """`links` counts the links to each target lemma from source words of each class."""
        self._by_lemma: dict[str, Counter[WordClass | None]] = defaultdict(Counter)
        for (lemma, word_class), count in links.items():
            self._by_lemma[lemma][word_class] = count
        inflected = {lemma for form in target.forms.vocabulary if (lemma := target.readings.lemma(form)) != form}
        common = {lemma for lemma, count in target.lemmas.frequencies().items() if count >= _COMMON}
        self._rigid = common - inflected
        # Each lemma has one vote, so that a few common function words do not decide for the rest.
        self._by_ending: dict[str, Shares] = defaultdict(lambda: defaultdict(float))
        self._common_votes: Shares = defaultdict(float)
        self._rigid_votes: Shares = defaultdict(float)
        for lemma, classes in self._by_lemma.items():
            for word_class, count in classes.items():
                vote = count / classes.total()
                self._by_ending[lemma[-_ENDING:]][word_class] += vote
                self._common_votes[word_class] += vote * (lemma in common)
                self._rigid_votes[word_class] += vote * (lemma in self._rigid)

    def fit(self, lemma: str, word_class: WordClass) -> float:
        """From 0, for a lemma that is surely of another class, to 1."""
        votes = self._by_ending.get(lemma[-_ENDING:], {})
        by_ending = (votes.get(word_class, 0) + 0.25) / (sum(votes.values()) + 1)
        own = self._by_lemma.get(lemma, Counter())
        by_links = (own[word_class] + _ENDING_WEIGHT * by_ending) / (own.total() + _ENDING_WEIGHT)
        # Either is enough: the verb that translates "come back" is mostly linked to an adverb.
        fit = min(1.0, 2 * max(by_ending, by_links))
        # Lemmatisers take some articles and prepositions for verbs, but their links give them away.
        fit *= 1 - ((own[None] + own[WordClass.PREPOSITION]) / (own.total() + _ENDING_WEIGHT)) ** 2
        if lemma in self._rigid and word_class == WordClass.VERB:
            # Where verbs inflect, a common word that never does is not a verb but, say, a reflexive pronoun.
            fit *= (self._rigid_votes[word_class] + 1) / (self._common_votes[word_class] + 1)
        return fit
