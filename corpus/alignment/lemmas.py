"""The lemmas that a written form may stand for, learnt from a lemmatiser's answers on the text itself.

A dictionary lemmatiser gives one answer a form. For a homograph it is often the wrong one: Portuguese *volta* is a noun
and a form of *voltar*, and *foi* belongs to both *ser* and *ir*.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import takewhile
from operator import eq

#: An inflection is a pattern once this many of the text's words show it.
_PATTERN = 3
_SHORTEST_STEM = 2


class Readings:
    def __init__(self, lemmas: Mapping[str, str], irregular: Mapping[str, list[str]]) -> None:
        """`lemmas` has the lemmatiser's answer for each form of the text, `irregular` any other known lemmas."""
        self._lemmas, self._irregular = lemmas, irregular
        self._attested = set(lemmas.values())
        inflections: Counter[tuple[str, str]] = Counter()
        self._suppletive: dict[str, set[str]] = defaultdict(set)
        for form, lemma in lemmas.items():
            stem = sum(takewhile(bool, map(eq, form, lemma, strict=False)))
            if stem == 0:
                self._suppletive[form[0]].add(lemma)
            elif stem >= _SHORTEST_STEM and form != lemma:
                inflections[form[stem:], lemma[stem:]] += 1
        self._endings: dict[str, list[str]] = defaultdict(list)
        for (form_ending, lemma_ending), count in inflections.items():
            if count >= _PATTERN:
                self._endings[form_ending].append(lemma_ending)

    def lemma(self, form: str) -> str:
        return self._lemmas[form]

    def others(self, form: str) -> list[str]:
        """The form's possible lemmas besides the lemmatiser's."""
        lemma = self._lemmas[form]
        found = set(self._irregular.get(form, ()))
        for stem in range(_SHORTEST_STEM, len(form) + 1):
            found |= {form[:stem] + ending for ending in self._endings.get(form[stem:], ())} & self._attested
        if form[0] != lemma[0] and not self._irregular:
            # The form comes from a borrowed stem, which another lemma may have borrowed too. A list of
            # irregular forms would say so, and leave nothing to guess.
            found |= self._suppletive[form[0]]
        return sorted(found - {lemma})

    def forms_of(self, lemmas: Collection[str]) -> set[str]:
        """The text's forms that may stand for any of the lemmas."""
        wanted = set(lemmas)
        return {form for form, given in self._lemmas.items() if wanted & {form, given, *self.others(form)}}
