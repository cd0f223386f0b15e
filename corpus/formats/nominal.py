"""A table of nominal attributes and a class: what ARFF and C4.5 files hold."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from corpus.formats.sources import refusal
from corpus.table import UNKNOWN, Column
from wsdreview.errors import InputError, Problem

#: Reading stops at this many bad rows.
MAX_PROBLEMS = 20


class Attribute(NamedTuple):
    name: str
    values: list[str]
    #: Each row's index into `values`, or UNKNOWN.
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, name: str, column: Column) -> Self:
        """Each row's first value. Only values that occur are declared, since C4.5 reads how many there are."""
        codes = column.first_codes()
        used = sorted(np.unique(codes[codes != UNKNOWN]).tolist(), key=column.vocabulary.__getitem__)
        recode = np.full(len(column.vocabulary) + 1, UNKNOWN, np.int32)
        recode[used] = range(len(used))
        return cls(name, [column.vocabulary[code] for code in used], recode[codes])


class NominalTable(NamedTuple):
    attributes: list[Attribute]
    target: Attribute

    @classmethod
    def of(cls, columns: Mapping[str, Column], senses: Column) -> Self:
        """Single-valued feature columns, with each row's first sense as its class."""
        return cls([Attribute.of(name, column) for name, column in columns.items()], Attribute.of("sense", senses))

    def rows(self, spell: Callable[[list[str]], list[str]]) -> Iterator[str]:
        """The data lines that both formats use. `spell` gives the written form of an attribute's values."""
        columns = [
            np.array([*spell(attribute.values), "?"], object)[attribute.codes]
            for attribute in [*self.attributes, self.target]
        ]
        return (",".join(row) + "\n" for row in zip(*columns, strict=True))


@dataclass
class Declaration:
    """An attribute in a file's header."""

    name: str
    values: list[str]
    #: Whether the data may bring values of its own.
    open: bool = False
    ignored: bool = False
    codes: dict[str | None, int] = field(init=False)

    def __post_init__(self) -> None:
        self.values = list(dict.fromkeys(self.values))
        self.codes = {None: UNKNOWN, **{value: code for code, value in enumerate(self.values)}}

    def code(self, value: str | None) -> int:
        if value is not None and value not in self.codes:
            if self.ignored:
                return UNKNOWN
            if not self.open:
                raise ValueError(f"“{value[:60]}” is not a declared value of {self.name}")
            self.codes[value] = len(self.values)
            self.values.append(value)
        return self.codes[value]


def not_nominal(file: str, line: int, name: str, kind: str) -> InputError:
    reason = f"the attribute “{name}” is {kind}, and only nominal ones are supported. Group its values, or remove it"
    return refusal(file, line, reason)


def read_table(
    file: str,
    declarations: Sequence[Declaration],
    lines: Iterator[tuple[int, str]],
    split: Callable[[str], Sequence[str | None]],
) -> NominalTable:
    """The class is the last declaration. `split` gives a line's values, None for unknown, or raises ValueError."""
    codes, problems = array("i"), []
    for number, line in lines:
        try:
            if values := split(line):
                if len(values) != len(declarations):
                    raise ValueError(f"expected {len(declarations)} values with commas between, found {len(values)}")
                codes.extend(list(map(Declaration.code, declarations, values, strict=True)))
        except ValueError as error:
            problems.append(Problem(file, number, str(error)))
            if len(problems) == MAX_PROBLEMS:
                break
    if problems:
        raise InputError(f"{file} cannot be read.", problems)
    columns = np.asarray(codes, np.int32).reshape(-1, len(declarations)).T
    *attributes, target = (
        Attribute(declared.name, declared.values, column)
        for declared, column in zip(declarations, columns, strict=True)
        if not declared.ignored
    )
    return NominalTable(attributes, target)
