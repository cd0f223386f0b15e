"""Words that a treebank splits into tokens which the text does not spell, as Spanish "del" into "de" and "el"."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from corpus.tokens import ROUGH_TOKEN, Tokens, fold

MAX_CONTRACTIONS = 1_000
MAX_PARTS = 3

#: The parts of each folded form.
Contractions = Mapping[str, Sequence[str]]


class Tally:
    """Learns a corpus's contractions from where its sentences' text and tokens differ."""

    def __init__(self) -> None:
        self._split = Counter[tuple[str, ...]]()
        self._forms = Counter[str]()

    def add(self, tokens: Tokens) -> None:
        self._forms.update(tokens.forms)
        if tokens.spell_text:
            return
        words = ROUGH_TOKEN.findall(tokens.text)
        for _, first, last, start, stop in SequenceMatcher(None, words, tokens.forms).get_opcodes():
            found = *words[first:last], *tokens.forms[start:stop]
            if last - first == 1 and 1 < stop - start <= MAX_PARTS and all(map(str.isalpha, found)):
                self._split[tuple(map(fold, found))] += 1

    def usual(self) -> dict[str, list[str]]:
        """Those that are split more often than not: Portuguese "nos" may also be a pronoun."""
        found: dict[str, list[str]] = {}
        for (form, *parts), count in self._split.most_common(MAX_CONTRACTIONS):
            if count > self._forms[form] + self._forms[form.capitalize()]:
                found.setdefault(form, parts)
        return found


def expanded(forms: list[str], kept: Sequence[int], contractions: Contractions) -> tuple[list[str], list[int]]:
    """The forms with their contractions split, but for those at the kept positions, and where those now are."""
    split, moved = list[str](), {}
    for position, form in enumerate(forms):
        moved[position] = len(split)
        split += [form] if position in kept else contractions.get(fold(form), [form])
    return split, [moved[position] for position in kept]
