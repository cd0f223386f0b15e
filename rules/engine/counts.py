"""A rule's contingency table."""

from typing import NamedTuple, Self

from corpus.table import Rows


class Counts(NamedTuple):
    #: The conditions hold and the sense is right.
    right: int
    #: The conditions hold and the sense is wrong.
    wrong: int
    #: The conditions don't hold and the sense is right.
    missed: int
    rest: int

    @classmethod
    def of(cls, matched: Rows, sense: Rows, among: Rows) -> Self:
        matched &= among
        right, covered = (matched & sense).bit_count(), matched.bit_count()
        missed = (sense & among).bit_count() - right
        return cls(right, covered - right, missed, among.bit_count() - covered - missed)

    @property
    def covered(self) -> int:
        return self.right + self.wrong

    @property
    def total(self) -> int:
        return sum(self)
