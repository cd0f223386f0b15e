"""The smallest tests that rules are built from: one feature having one value."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpus.features import FEATURES
from corpus.features.relational import usable_features
from corpus.table import Column, Table
from rules.engine.conditions import MAX_VALUE_LENGTH

#: A value must be in this many sentences.
MIN_COUNT = 2
#: Features whose values may be anywhere, so that only words with a meaning of their own say anything.
TOPICAL = ("sentence", "context")
# Far positions and long n-grams match by accident, and a reader can make nothing of them.
_UNUSED = re.compile(r"p?cw._.|pbw._[345]|bw._[45]|gram_.3|near_10")
# Comparing these shows which lemmas are function words, in any language and tagset.
_ANY_WORD = [f"bw{side}_{nth}" for side in "lr" for nth in (1, 2, 3)]
_CONTENT_WORD = [f"cw{side}_{nth}" for side in "lr" for nth in (1, 2, 3)]
# Not punctuation, a number, an initial or the stub of a contraction. One Chinese character is a word.
_WORDLIKE = re.compile(r"[^\W\d_]{2}|(?![\x00-\u052f])[^\W\d_]")
_ENGLISH_AUXILIARIES = {"be", "have", "do", "to", "not"}


def learner_features(language: str) -> list[str]:
    """The columns that the learner reads."""
    return [name for name in usable_features(language) if name in _CONTENT_WORD or not _UNUSED.fullmatch(name)]


@dataclass(frozen=True)
class Atoms:
    """Atom i says that `features[i]` has `values[i]`. A feature's atoms are adjacent."""

    features: list[str]
    values: list[str]

    def __len__(self) -> int:
        return len(self.values)

    @classmethod
    def of(cls, table: Table) -> Self:
        columns, features, values = table.columns, [], []
        # With a wider context, `sentence` adds little. Without, `context` would match more in use than it did here.
        wider = all(name in columns for name in TOPICAL) and len(columns["context"].codes) > len(
            columns["sentence"].codes
        )
        skipped, function_words = "sentence" if wider else "context", _function_words(columns)
        for name in FEATURES:
            if name in columns and name != skipped and not _UNUSED.fullmatch(name):
                found = [value for value, count in _counts(columns[name]).items() if count >= MIN_COUNT]
                if name in TOPICAL:
                    found = [value for value in found if value not in function_words and _WORDLIKE.search(value)]
                found = sorted(value for value in found if value == value.strip() and len(value) <= MAX_VALUE_LENGTH)
                features += [name] * len(found)
                values += found
        return cls(features, values)

    def take(self, numbers: NDArray[np.intp]) -> Atoms:
        return Atoms([self.features[n] for n in numbers], [self.values[n] for n in numbers])

    @cached_property
    def by_feature(self) -> dict[str, range]:
        ranges, start = {}, 0
        for name, size in Counter(self.features).items():
            ranges[name] = range(start, start := start + size)
        return ranges

    def matrix(self, columns: Mapping[str, Column], size: int) -> sparse.csr_array:
        """Where each atom holds, of shape (atoms, rows)."""
        atoms, rows = [], []
        for name, numbers in self.by_feature.items():
            column = columns[name]
            atom_of_code = np.full(len(column.vocabulary), -1)
            atom_of_code[[column.index[self.values[number]] for number in numbers]] = numbers
            found = atom_of_code[column.codes]
            atoms.append(found[found >= 0])
            rows.append(column.entry_rows[found >= 0])
        places = np.concatenate(atoms), np.concatenate(rows)
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=(len(self), size))


def _counts(column: Column) -> Counter[str]:
    counts = np.bincount(column.codes)
    return Counter({column.vocabulary[code]: int(counts[code]) for code in np.flatnonzero(counts)})


def _function_words(columns: Mapping[str, Column]) -> set[str]:
    seen, as_content = (
        sum((_counts(columns[name]) for name in names if name in columns), Counter[str]())
        for names in (_ANY_WORD, _CONTENT_WORD)
    )
    if not as_content:
        return set()
    return {lemma for lemma, count in seen.items() if as_content[lemma] < count / 2} | _ENGLISH_AUXILIARIES
