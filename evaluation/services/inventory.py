"""A word's senses as evaluation needs them: their present labels and their glosses."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

from corpus.columns import current_senses
from corpus.models import Sense, Word
from evaluation.mt.glossary import glosses_of
from evaluation.scoring.answers import Answer, as_field


class Inventory:
    def __init__(self, senses: Iterable[Sense], current: Mapping[int, Sense]) -> None:
        self.senses = list(senses)
        #: For each sense's id, the sense that it counts as after merges.
        self.current = current

    @classmethod
    def of(cls, word: Word) -> Self:
        """It makes no query for a word that was fetched with `prefetch_related("senses")`."""
        return cls(word.senses.all(), current_senses(word))

    @cached_property
    def _ids(self) -> dict[str, int]:
        as_fields = {as_field(sense.label): sense.pk for sense in self.senses}
        return as_fields | {sense.label: sense.pk for sense in self.senses}

    def find(self, label: str) -> int | None:
        """The id of the sense with this label, which may be spelled as in an answer file."""
        return self._ids.get(label)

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
