"""What rules are chosen on: the real instances, and recombinations of them that the teacher has labelled."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.table import Column
from rules.engine.relational.atoms import TOPICAL, Atoms
from rules.engine.relational.teacher import Teacher
from rules.engine.weights import Floats

#: How many instances are made up.
MADE = 2_000
#: Together they count as this many for each real one, up to a total beyond which real data speaks for itself.
WORTH_EACH, MAX_WORTH = 12, 2_000
#: The chance that a part of a made-up instance comes from its second parent.
MIX = 0.45
# The parts that are swapped whole, because their features repeat each other. Any other feature is on the right.
_PARTS = [r"form|tag|case", r".*wl_.|p?gram_l\d|left_.|subj.*|p?head.*|rel|det|mod|col_(6|8|10)", r"near_.*", r".*"]

Indices = NDArray[np.intp]


class Lessons(NamedTuple):
    columns: dict[str, Column]
    #: How many instances of each sense a row stands for, of shape (senses, rows).
    credit: Floats
    #: The first this many rows are real.
    real: int


def make_lessons(
    columns: Mapping[str, Column],
    credit: Floats,
    rows: Indices,
    atoms: Atoms,
    teacher: Teacher,
    random: np.random.Generator,
) -> Lessons:
    first, second = (np.concatenate([rows, np.resize(random.permutation(rows), MADE)]) for _ in range(2))
    second[len(rows) :] = random.permutation(second[len(rows) :])
    parents = [np.where(random.random(len(first)) < MIX, second, first) for _ in _PARTS]
    mixed = {}
    for name, column in sorted(columns.items()):
        if name in TOPICAL:
            mixed[name] = _blend(_gather(column, first), _gather(column, second), len(rows), random)
        else:
            part = next(number for number, pattern in enumerate(_PARTS) if re.fullmatch(pattern, name))
            mixed[name] = _gather(column, parents[part])
    taught = teacher.label(atoms.matrix(mixed, len(first)))[:, len(rows) :]
    worth = min(WORTH_EACH * len(rows), MAX_WORTH) / MADE
    return Lessons(mixed, np.hstack([credit[:, rows], taught * worth]), len(rows))


def _gather(column: Column, rows: Indices) -> Column:
    """The given rows, which may repeat."""
    gathered = Column(column.vocabulary, column.sizes[rows], column.codes[:0])
    shifts = column.starts[rows] - gathered.starts[:-1]
    gathered.codes = column.codes[np.arange(gathered.starts[-1]) + shifts[gathered.entry_rows]]
    gathered.index = column.index
    return gathered


def _blend(first: Column, second: Column, real: int, random: np.random.Generator) -> Column:
    """Each made-up row draws its words one by one from both parents."""
    kept = (random.random(len(first.codes)) >= MIX) | (first.entry_rows < real)
    added = (random.random(len(second.codes)) < MIX) & (second.entry_rows >= real)
    width = max(len(first.vocabulary), 1)
    entries = [(column.entry_rows * width + column.codes)[flags] for column, flags in ((first, kept), (second, added))]
    ordered = np.sort(np.concatenate(entries))
    rows, codes = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], width)
    return Column(
        first.vocabulary, np.bincount(rows, minlength=len(first.sizes)).astype(np.int32), codes.astype(np.int32)
    )
