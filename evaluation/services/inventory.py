"""A word's senses as evaluation needs them: their present labels and their glosses."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from corpus.models import Sense, Word
from corpus.models.words import after_merges
from corpus.naming import former_labels
from evaluation.mt.glossary import glosses_of
from evaluation.scoring.answers import Answer, as_field


class SenseRow(NamedTuple):
    """A test set's words have thousands of senses, which as models took half of a results page's time."""

    pk: int
    word_id: int
    label: str
    merged_into_id: int | None
    gloss: str
    translations: list[str]


def inventories_of(word_ids: Iterable[int]) -> dict[int, Inventory]:
    """By word id. A word without senses has an empty one."""
    senses = defaultdict(list)
    for sense in map(SenseRow._make, Sense.objects.filter(word__in=word_ids).values_list(*SenseRow._fields)):
        senses[sense.word_id].append(sense)
    former = former_labels(word_ids)
    return defaultdict(lambda: Inventory([], {}), {pk: Inventory(own, former[pk]) for pk, own in senses.items()})


class Inventory:
    def __init__(self, senses: Sequence[SenseRow], former: Mapping[str, Sense]) -> None:
        self.senses, self._former = senses, former
        #: For each sense's id, the sense that it counts as after merges.
        self.current = {sense.pk: sense for sense in senses}
        if merges := {sense.pk: sense.merged_into_id for sense in senses if sense.merged_into_id}:
            self.current |= {pk: self.current[into] for pk, into in after_merges(merges).items()}

    @staticmethod
    def of(word: Word) -> Inventory:
        return inventories_of([word.pk])[word.pk]

    @cached_property
    def _ids(self) -> dict[str, int]:
        ids = {label: sense.pk for label, sense in self._former.items()} | {one.label: one.pk for one in self.senses}
        return {as_field(label): pk for label, pk in ids.items()} | ids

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
