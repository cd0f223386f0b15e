"""Reads the cells of an xlsx workbook as the spreadsheet shows them."""

import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

lazy import openpyxl
lazy from openpyxl.utils import range_boundaries

from corpus.formats.sources import Source, refusal
from wsdreview.errors import InputError

_SHEET_ROWS = 2**20
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: 007 and 1.10 are numbers with a format."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float):
        if digits := re.fullmatch(r"(0{1,30})(?:\.(0{1,30}))?", cell.number_format or ""):
            return f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    return unicodedata.normalize("NFC", str(value).replace("_x000D_", ""))


def sheet_rows(source: Source) -> Iterator[tuple[int, list[str], str]]:
    """The number, cells and sheet of each row of each visible sheet."""
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(source.read()), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs record a wrong size, which would cut the sheet short.
            sheet.reset_dimensions()
            yield from ((line, cells, sheet.title) for line, cells in enumerate(_unmerged(sheet), 1))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip, XML and number parsers raise.
        raise refusal(source.name, None, "the workbook is damaged. Save it again as xlsx or CSV") from error


def _unmerged(sheet: Any) -> Iterator[list[str]]:
    """A cell that is merged downwards, as a sense over its sentences, is in each of its rows that has other text."""
    # A sheet that is read as a stream does not give its merged cells, which its file lists last.
    with sheet._get_source() as file:
        ranges = [range_boundaries(found.decode()) for found in _MERGED.findall(file.read())]
    starts: dict[int, list[tuple[int, int]]] = {}
    for column, first, _, last in ranges:
        starts.setdefault(first, []).append((column - 1, last))
    held: dict[int, tuple[str, int]] = {}
    for line, row in enumerate(islice(sheet.iter_rows(), _SHEET_ROWS), 1):
        cells = [_shown(cell) for cell in row]
        if held and any(cells):
            held = {column: (text, last) for column, (text, last) in held.items() if line <= last}
            cells += [""] * (max(held, default=-1) + 1 - len(cells))
            for column, (text, _) in held.items():
                cells[column] = text
        held |= {column: (cells[column], last) for column, last in starts.get(line, ()) if column < len(cells)}
        yield cells
