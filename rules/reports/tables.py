"""A table of figures that is written as HTML, CSV, LaTeX or JSON."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain
from typing import Literal, NamedTuple

from django.http import StreamingHttpResponse
from django.utils.safestring import SafeString, mark_safe

from corpus.formats.rows import csv_lines
from rules.engine.measures import show
from wsdreview.downloads import attachment
from wsdreview.errors import InputError

Value = str | int | float | None
FORMATS = {"csv": ("text/csv", "csv"), "latex": ("application/x-tex", "tex")}

_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After a row's \\, a bracket or star would be read as its argument.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        **dict.fromkeys([*range(32), 127], " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
        "→": r"$\rightarrow$",
        "∞": r"$\infty$",
        "±": r"$\pm$",
    }
)


class Cell(NamedTuple):
    """A value with a link on the page, or with a footnote's mark after it."""

    value: Value
    url: str = ""
    mark: str = ""


Row = Sequence[Value | Cell]


class Heading(NamedTuple):
    """A column. A percentage is given as a share from 0 to 1, and stays one in CSV and JSON."""

    key: str
    label: str
    kind: Literal["text", "code", "count", "percent", "number"] = "count"

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("text", "code")

    def show(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return "–" * self.is_numeric if value is None else value
        if self.kind == "number":
            return show(value)
        return f"{value:.1%}" if self.kind == "percent" else f"{value:,}"


@dataclass(frozen=True)
class ReportTable:
    title: str
    headings: Sequence[Heading]
    #: Read once, so a download can stream them.
    rows: Iterable[Row]
    totals: Row | None = None
    note: str = ""

    def html(self) -> SafeString:
        """Joined here, as a template would take longer over a page of cells than the queries do."""
        head = "".join(f'<th scope="col"{_class(column)}>{escape(column.label)}</th>' for column in self.headings)
        body = "".join(map(self._html_row, self.rows))
        foot = f"<tfoot>{self._html_row(self.totals)}</tfoot>" if self.totals else ""
        caption = f'<caption class="sr-only">{escape(self.title)}</caption>'
        return mark_safe(f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody>{foot}</table>")

    def _html_row(self, row: Row) -> str:
        cells = []
        for column, (value, url, mark) in zip(self.headings, map(_cell, row), strict=True):
            text = escape(column.show(value) + mark)
            if not column.is_numeric:
                text = f"<code>{text}</code>" if column.kind == "code" else f"<bdi>{text}</bdi>"
            link = f'<a href="{escape(url)}">{text}</a>' if url else text
            cells.append(f"<td{_class(column)}>{link}</td>")
        return f"<tr>{''.join(cells)}</tr>"

    def record(self, row: Row) -> dict[str, Value]:
        """A row for JSON, by its headings' keys."""
        values = (_cell(cell).value for cell in row)
        pairs = zip(self.headings, values, strict=True)
        return {column.key: None if value == math.inf else value for column, value in pairs}

    def csv(self) -> Iterator[str]:
        """Without the totals, so that a column can be summed. The byte order mark tells Excel that it is UTF-8."""
        rows = (self.record(row).values() for row in self.rows)
        return chain("\ufeff", csv_lines(chain([[column.key for column in self.headings]], rows)))

    def latex(self) -> Iterator[str]:
        alignment = "".join("r" if column.is_numeric else "l" for column in self.headings)
        yield "% Needs \\usepackage{booktabs,graphicx}.\n\\begin{table}\n\\centering\n"
        yield "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        yield f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n"
        yield " & ".join(column.label.translate(_LATEX) for column in self.headings) + " \\\\\n\\midrule\n"
        yield from map(self._latex_row, self.rows)
        if self.totals:
            yield "\\midrule\n" + self._latex_row(self.totals)
        caption = f"{self.title}. {self.note}".strip().translate(_LATEX)
        yield f"\\bottomrule\n\\end{{tabular}}}}\n\\caption{{{caption}}}\n\\end{{table}}\n"

    def _latex_row(self, row: Row) -> str:
        cells = []
        for column, (value, _, mark) in zip(self.headings, map(_cell, row), strict=True):
            text = (column.show(value) + mark).translate(_LATEX)
            cells.append(f"\\texttt{{{text}}}" if column.kind == "code" and text else text)
        return " & ".join(cells) + " \\\\\n"

    def download(self, name: str, format: str) -> StreamingHttpResponse:
        """The table as a file. `name` has no suffix, and `format` is a key of FORMATS as the user gave it."""
        if format not in FORMATS:
            raise InputError(f"format must be {' or '.join(FORMATS)}.")
        content_type, suffix = FORMATS[format]
        lines = self.csv() if format == "csv" else self.latex()
        return attachment(lines, f"{name}.{suffix}", f"{content_type}; charset=utf-8")


def _cell(cell: Value | Cell) -> Cell:
    return cell if isinstance(cell, Cell) else Cell(cell)


def _class(column: Heading) -> str:
    return ' class="num"' if column.is_numeric else ""
