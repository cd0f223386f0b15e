"""A word's senses as evaluation needs them: their present labels and their glosses."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Self

from corpus.columns import current_senses
from corpus.models import Sense, Word
from corpus.naming import former_labels
from evaluation.mt.glossary import glosses_of
from evaluation.scoring.answers import Answer, as_field


class Inventory:
    def __init__(self, senses: Iterable[Sense], current: Mapping[int, Sense], former: Mapping[str, Sense]) -> None:
        self.senses = list(senses)
        #: For each sense's id, the sense that it counts as after merges.
        self.current = current
        self._former = former

    @classmethod
    def of(cls, word: Word) -> Self:
        return cls(word.senses.all(), current_senses(word), former_labels([word.pk])[word.pk])

    @cached_property
    def _ids(self) -> dict[str, int]:
        labels = [*self._former.items(), *((sense.label, sense) for sense in self.senses)]
        return {as_field(label): sense.pk for label, sense in labels} | {label: sense.pk for label, sense in labels}

    def find(self, label: str) -> int | None:
        """The id of the sense that has or had this label, which may be spelled as in an answer file."""
        return self._ids.get(label)

    def names_in(self, names: Container[str]) -> dict[str, list[str]]:
        """For each label, those of a file's names that mean its sense, or one that was merged into it."""
        found = defaultdict(list)
        for name, pk in self._ids.items():
            if name in names:
                found[self.current[pk].label].append(name)
        return dict(found)

    def resolve(self, answer: Answer, sense_ids: Mapping[str, int]) -> Answer:
        """The answer under today's labels. `sense_ids` says what its labels meant when it was given."""
        resolved: Answer = defaultdict(float)
        for label, share in answer.items():
            sense = self.current.get(sense_ids.get(label) or self.find(label) or 0)
            resolved[sense.label if sense else label] += share
        return dict(resolved)

    @cached_property
    def glosses(self) -> dict[str, list[str]]:
        """By label. A sense has the glosses of those that were merged into it."""
        glosses: dict[str, list[str]] = defaultdict(list)
        for sense in sorted(self.senses, key=lambda sense: sense.pk):
            glosses[self.current[sense.pk].label] += glosses_of(sense.label, sense.gloss, sense.translations)
        return dict(glosses)

    @property
    def digest(self) -> str:
        return hashlib.blake2b(repr(self.glosses).encode(), digest_size=8).hexdigest()
