"""Instances as lines aligned on the target."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from corpus.columns import load_table
from corpus.models import Instance, Word
from corpus.table import Rows, to_indices
from corpus.tokens import Tokens
from corpus.typography import printed

#: Each order's label and the features that it sorts by.
ORDERS = {
    "corpus": ("Corpus order", []),
    "right": ("Words after", ["bwr_1", "bwr_2", "bwr_3"]),
    "left": ("Words before", ["bwl_1", "bwl_2", "bwl_3"]),
    "sense": ("Sense", []),
}

Highlighter = Callable[[Tokens, int], Collection[int]]


@dataclass(frozen=True)
class Piece:
    text: str
    marked: bool = False


@dataclass(frozen=True)
class Line:
    instance: Instance
    senses: list[str]
    left: list[Piece]
    target: Piece
    right: list[Piece]
    #: Positions of the highlighted tokens.
    marked: list[int]
    #: What stands between the target and its right context: a space or nothing.
    space: str
    #: Words of the text around the sentence that would be highlighted if they were in it.
    outside: Sequence[str] = ()


def ordered_rows(word: Word, rows: Rows, order: str) -> list[int]:
    """The row numbers of the word's table, in one of `ORDERS`. Any other order is the corpus's own."""
    names = ORDERS.get(order, ORDERS["corpus"])[1]
    table = load_table(word, names)
    indices = to_indices(rows)
    columns = [table.senses] if order == "sense" else [table.columns[name] for name in names]
    for column in reversed(columns):
        # The code of an unknown value is -1, which picks the appended blank.
        values, codes = [*column.vocabulary, ""], column.first_codes().tolist()
        indices.sort(key=lambda row: values[codes[row]])
    return indices


def lines(word: Word, rows: Sequence[int], highlight: Highlighter | None = None) -> list[Line]:
    """The lines for one page of row numbers, in one query."""
    table = load_table(word)
    ids = table.ids[list(rows)].tolist()
    instances = Instance.objects.select_related("sentence").defer("sentence__before", "sentence__after").in_bulk(ids)
    # An import may have been removed since the table was loaded.
    found = [(instances[pk], row) for row, pk in zip(rows, ids, strict=True) if pk in instances]
    return [line(instance, table.senses.values(row), highlight) for instance, row in found]


def line(instance: Instance, senses: list[str], highlight: Highlighter | None = None) -> Line:
    tokens, target = instance.sentence.tokens(), instance.position
    marked = set(highlight(tokens, target)) if highlight else set()
    forms, spaces = printed(tokens)

    def pieces(positions: range) -> list[Piece]:
        joined, plain = [], ""
        for position in positions:
            space = " " * spaces[position]
            if position in marked:
                joined += [Piece(plain), Piece(forms[position], marked=True)]
                plain = space
            else:
                plain += forms[position] + space
        return [piece for piece in (*joined, Piece(plain)) if piece.text]

    middle = Piece(forms[target], target in marked)
    left, right = pieces(range(target)), pieces(range(target + 1, len(forms)))
    return Line(instance, senses, left, middle, right, sorted(marked), " " * spaces[target])
