"""A word's instances as feature columns.

A set of instances is a Python integer, with bit i for row i: `&`, `|` and `bit_count` then do the counting.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpus.features import FEATURES
from corpus.tokens import Tokens

Rows = int
UNKNOWN = -1


def to_rows(flags: NDArray[np.bool_]) -> Rows:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def to_flags(rows: Rows, size: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(rows.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)


def to_indices(rows: Rows) -> list[int]:
    return np.flatnonzero(to_flags(rows, rows.bit_length())).tolist()


@dataclass(eq=False)
class Column:
    """The values of one feature: row i has the next `sizes[i]` entries of `codes`, or a size of UNKNOWN."""

    vocabulary: list[str]
    sizes: NDArray[np.int32]
    codes: NDArray[np.int32]
    _rows_by_code: dict[int, Rows] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, rows: Iterable[Sequence[str] | None]) -> Self:
        index: dict[str, int] = {}
        sizes, codes = [], []
        for values in rows:
            sizes.append(UNKNOWN if values is None else len(values))
            for value in values or ():
                codes.append(index.setdefault(value, len(index)))
        return cls(list(index), np.array(sizes, np.int32), np.array(codes, np.int32))

    @cached_property
    def index(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.vocabulary)}

    @cached_property
    def entry_rows(self) -> NDArray[np.int64]:
        """The row of each entry of `codes`."""
        return np.repeat(np.arange(len(self.sizes)), np.maximum(self.sizes, 0))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where each row's entries begin in `codes`, and then their total."""
        return np.concatenate([[0], np.cumsum(np.maximum(self.sizes, 0))])

    @cached_property
    def known(self) -> Rows:
        return to_rows(self.sizes != UNKNOWN)

    def having(self, value: str) -> Rows:
        code = self.index.get(value)
        if code is None:
            return 0
        if code not in self._rows_by_code:
            flags = np.zeros(len(self.sizes), np.bool_)
            flags[self.entry_rows[self.codes == code]] = True
            self._rows_by_code[code] = to_rows(flags)
        return self._rows_by_code[code]

    def values(self, row: int) -> list[str]:
        return [self.vocabulary[code] for code in self.codes[self.starts[row] : self.starts[row + 1]]]

    def first_codes(self) -> NDArray[np.int32]:
        """Each row's first code, or UNKNOWN."""
        first = np.full(len(self.sizes), UNKNOWN, np.int32)
        filled = self.sizes > 0
        first[filled] = self.codes[self.starts[:-1][filled]]
        return first

    def frequencies(self, rows: Rows) -> NDArray[np.int64]:
        """How many of these rows have each value of the vocabulary."""
        wanted = to_flags(rows, len(self.sizes))[self.entry_rows]
        return np.bincount(self.codes[wanted], minlength=len(self.vocabulary))

    def take(self, flags: NDArray[np.bool_]) -> Column:
        """The flagged rows alone, over the same vocabulary."""
        return Column(self.vocabulary, self.sizes[flags], self.codes[flags[self.entry_rows]])


def extract(instances: Sequence[tuple[Tokens, int]], names: Iterable[str]) -> dict[str, Column]:
    """The named features of (sentence, target position) pairs."""
    readers = {name: FEATURES[name].read for name in names}
    return {name: Column.of([read(*instance) for instance in instances]) for name, read in readers.items()}


@dataclass(eq=False)
class Table:
    """Feature columns with each row's sense labels (none when untagged), split and instance id."""

    columns: Mapping[str, Column]
    senses: Column
    splits: Column
    ids: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    def tagged(self, split: str) -> Rows:
        """The rows of a split that have a sense."""
        return self.splits.having(split) & self._tagged

    @cached_property
    def _tagged(self) -> Rows:
        return to_rows(self.senses.sizes > 0)

    def take(self, rows: Rows) -> Table:
        flags = to_flags(rows, len(self))
        columns = {name: column.take(flags) for name, column in self.columns.items()}
        return Table(columns, self.senses.take(flags), self.splits.take(flags), self.ids[flags])
