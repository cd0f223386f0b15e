"""Reads the rows of a CSV, TSV or xlsx file as text, and writes CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from corpus.formats import limits
from corpus.formats.sources import Source, lines_of, refusal
from corpus.formats.workbooks import sheet_rows
from corpus.tokens import visible
from wsdreview.errors import Problem

_SAMPLE_ROWS = 50
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    sheet: str = ""


def heading(cell: str) -> str:
    """The spelling under which a column's name is recognised."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def read_rows(source: Source, headings: Collection[str] = (), problems: list[Problem] | None = None) -> Iterator[Row]:
    """The rows that are not blank, from every sheet, with trimmed cells.

    `headings` that the caller expects, spelled as by `heading`, help to tell the delimiter. A row with broken
    quoting is added to `problems` if they are given, and otherwise ends the reading.
    """
    for line, cells, sheet in sheet_rows(source) if source.workbook else _text_rows(source, headings, problems):
        cells = [_unguarded(visible(cell).strip()) for cell in cells]
        if any(cells[limits.TABLE_COLUMNS :]):
            raise refusal(source.name, line, f"the row has more than {limits.TABLE_COLUMNS:,} columns")
        if any(cells):
            yield Row(line, cells[: limits.TABLE_COLUMNS], sheet)


def _delimiter(file: str, text: str, headings: Collection[str]) -> str:
    first = islice(filter(str.strip, lines_of(text, file)), _SAMPLE_ROWS)
    sample = [line[: limits.SENTENCE_CHARACTERS] for line in first]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in sample]
        named = max((sum(heading(cell) in headings for cell in row) for row in rows if len(row) > 1), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # Sentences hold commas and semicolons, but no tabs.
        steady = widths.total() if delimiter == "\t" else max(widths.values(), default=0)
        return named if named > 1 else 0, steady

    return max("\t,;|", key=fit)


def _quotes_cells(file: str, text: str) -> bool:
    """Spreadsheets quote the cells of a tab-separated file. Corpora don't, and their quotation marks are text."""
    try:
        rows = csv.reader(lines_of(text, file), delimiter="\t", strict=True)
        shapes = Counter((len(row), "\t" in "".join(row)) for row in rows if row)
    except csv.Error:
        return False
    if not any(holds_tab for _, holds_tab in shapes):
        return True
    # A tab between quotation marks is in a cell, or parts two cells of one quotation. The rows' widths tell which.
    plain = (line.count("\t") + 1 for line in lines_of(text, file) if line != "\n")
    return _odd_rows(width for width, _ in shapes.elements()) < _odd_rows(plain)


def _odd_rows(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return counts.total() - max(counts.values())


def _text_rows(source: Source, headings: Collection[str], problems: list[Problem] | None) -> Iterator[Row]:
    file, text = source.name, source.text()
    delimiter = _delimiter(file, text, headings)
    if delimiter == "\t" and not _quotes_cells(file, text):
        for line, content in enumerate(lines_of(text, file), 1):
            yield Row(line, content.split("\t", 2 * limits.TABLE_COLUMNS))
        return
    yield from _quoted_rows(file, lines_of(text, file), delimiter, problems)


def _quoted_rows(file: str, lines: Iterator[str], delimiter: str, problems: list[Problem] | None) -> Iterator[Row]:
    """A row with an unclosed quotation mark swallows the lines after it, so these are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            # Blanks between a closing quotation mark and the end of its line are harmless.
            yield re.sub(r'" +$', '"', line) if line.endswith((" \n", " ")) else line

    number = 1
    while problems is None or len(problems) < limits.PROBLEMS:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            reason = 'a quotation mark is not closed. Put the whole cell in "…" and double each " inside it'
            if len(taken[0]) > csv.field_size_limit():
                reason = f"a cell is longer than {csv.field_size_limit():,} characters"
            if problems is None:
                raise refusal(file, number, reason) from None
            problems.append(Problem(file, number, reason))
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            number += 1


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def guarded(cell: object) -> object:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe, which `read_rows` takes off."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Each row as a line of CSV. Pass numbers as numbers, so that negative ones are left alone."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(map(guarded, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
