"""Finds the sentences and their translations in a CSV, TSV or xlsx table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from corpus.formats.parallel_columns import (
    ROLES,
    TEXT,
    Heading,
    is_labels,
    is_title,
    is_worded,
    likeliest,
    mostly,
    named_locale,
    parse_heading,
)
from corpus.formats.parallel_languages import CLEAR, Sides, language_doubts, language_fault, lean
from corpus.formats.parallel_locales import Locale, locale_or_none
from corpus.formats.rows import Row, heading, read_rows
from corpus.formats.sources import Source, refusal
from wsdreview.errors import InputError, Problem

SAMPLE_ROWS = 200
HEADER_ROWS = 10

_CHOOSE = "Correct the languages, or choose the two columns by number or heading"


class NotATable(InputError):
    def __init__(self, source: Source, problems: Iterable[Problem] = ()) -> None:
        remedy = "Give the file of translations too or, if it is a table, choose its columns."
        super().__init__(f"{source.name} has no column for each language. {remedy}", problems)


def sheets(source: Source, languages: Sequence[str], chosen: Sequence[str]) -> Iterator[Iterator[Row]]:
    """The rows of each sheet. A text file is one sheet."""
    every_row = read_rows(source, {*chain(*ROLES), *TEXT, *languages, *map(heading, chosen)})
    try:
        first_rows = list(islice(every_row, SAMPLE_ROWS))
    except InputError as error:
        if _saved_as_table(source) or not error.problems:
            raise
        raise NotATable(source, error.problems) from None
    return (rows for _, rows in groupby(chain(first_rows, every_row), lambda row: row.sheet))


class Table:
    """Its layout is settled, or refused, on construction, from the first rows."""

    def __init__(
        self, source: Source, rows: Iterator[Row], locales: tuple[Locale, Locale], chosen: Sequence[str]
    ) -> None:
        self._source, self._rest, self._locales = source, rows, locales
        self._languages = locales[0].language, locales[1].language
        self._sample = list(islice(rows, SAMPLE_ROWS))
        numbered = [int(column) - 1 for column in chosen if re.fullmatch(r"\s*[1-9][0-9]{0,3}\s*", column)]
        named = [] if len(numbered) == 2 else [heading(column) for column in chosen]
        self._labels = {at for at, cells in enumerate(_columns(self._sample)) if is_labels(cells, self._languages)}
        self._labels -= set(numbered)
        self._start, self._unsure = self._find_header(named)
        self._header = self._sample[self._start - 1].cells if self._start else []
        self._columns = _columns(self._sample, self._start)
        if named and not self._header:
            raise refusal(source.name, None, f"no header names the columns {' and '.join(chosen)}")
        if len(numbered) == 2 and max(numbered) >= (width := len(self._columns)):
            raise refusal(source.name, None, f"there is no column {max(numbered) + 1}: the table has {width}")
        if named:
            self._places = [[*map(heading, self._header)].index(name) for name in named]
        else:
            self._places = numbered or self._headed() or self._guessed()
        texts, (first, second) = self._texts(self._places), map(self._name, self._places)
        if fault := language_fault(texts, (f"column {first}", f"column {second}"), self._languages):
            raise refusal(source.name, None, f"{fault}. {_CHOOSE}")
        encoding = f", {source.encoding}" if source.encoding and not source.workbook else ""
        names = f"column {first} of {source.name}", f"column {second} of {source.name}"
        self.notes = [f"{source.name}: table, columns {first} and {second}{encoding}"]
        self.notes += language_doubts(texts, names, self._languages)

    @property
    def has_header(self) -> bool:
        return bool(self._start) and not self._unsure

    def pairs(self, skip: Callable[[str, int | None, str], None]) -> Iterator[tuple[str, int | None, str, str]]:
        name, (first, second) = self._source.name, self._places
        width = len(self._header) or Counter(len(row.cells) for row in self._sample).most_common(1)[0][0]
        exact, stating = _punctuated(self._source), self._language_columns()
        if self._unsure:
            skip(name, self._sample[self._start - 1].line, f"“{_cell(self._header, first)}” is taken for a heading")
        for line, cells, _ in chain(self._sample[self._start :], self._rest):
            if exact and any(cells[width:]):
                skip(name, line, f"the row has {len(cells)} cells, not {width}. Put each in “…”")
            elif stating and not self._states_languages(stated := [_cell(cells, at) for at in stating]):
                skip(name, line, f"the row is in {' and '.join(stated)}, not {' and '.join(map(str, self._locales))}")
            else:
                yield name, line, _cell(cells, first), _cell(cells, second)

    def _name(self, at: int) -> str:
        return f"{at + 1} ({title[:40]})" if (title := _cell(self._header, at)) else str(at + 1)

    def _texts(self, places: Sequence[int]) -> Sides:
        return self._columns[places[0]], self._columns[places[1]]

    def _find_header(self, named: list[str]) -> tuple[int, bool]:
        """How many rows come before the pairs, and whether the last of them may be a pair after all."""
        for start, row in enumerate(self._sample[:HEADER_ROWS], 1):
            if set(named) <= set(map(heading, row.cells)) if named else self._names_both(row.cells):
                return start, False
        start = next((at for at, row in enumerate(self._sample, 1) if sum(map(bool, row.cells)) > 1), 0)
        if named or not 0 < start <= HEADER_ROWS:
            return 0, False
        cells, columns = self._sample[start - 1].cells, _columns(self._sample, start)
        places = self._text_columns(columns)[:2]
        locales = [locale for at in places if (locale := parse_heading(_cell(cells, at), self._languages).locale)]
        asked = any(locale.language in self._languages for locale in locales)
        titled = len(places) == 2 and all(is_title(_cell(cells, at), columns[at]) for at in places)
        if asked and (titled or len(locales) == 2):
            return start, False
        return (start, True) if asked or titled else (0, False)

    def _names_both(self, cells: list[str]) -> bool:
        first, second = (self._candidates(cells, side) for side in (0, 1))
        return bool(first and second)

    def _candidates(self, cells: list[str], side: int) -> list[int]:
        """The columns that these cells, as headings, give to the side's language or else to its role."""
        headings = {at: parse_heading(cell, self._languages) for at, cell in enumerate(cells) if at not in self._labels}
        by_language = self._locales[side].closest((locale, at) for at, (_, locale) in headings.items() if locale)
        return by_language or [at for at, (role, locale) in headings.items() if role == side and not locale]

    def _headed(self) -> list[int]:
        """The two columns that the header names, if it does."""
        sides = [likeliest(self._candidates(self._header, side), self._columns, 1) for side in (0, 1)]
        for locale, places in zip(self._locales, sides, strict=True):
            if len(places) > 1:
                names = " and ".join(map(self._name, places))
                raise refusal(self._source.name, None, f"columns {names} may each be the {locale} text. {_CHOOSE}")
        if all(sides):
            return [sides[0][0], sides[1][0]]
        texts = [_cell(self._header, at) for at in self._text_columns(self._columns)]
        if sum(bool(parse_heading(cell, self._languages).locale) for cell in texts) > 1:
            missing = " or ".join(
                str(locale) for locale, places in zip(self._locales, sides, strict=True) if not places
            )
            reason = f"it has no column for {missing}. Its headings are: {', '.join(texts[:20])}. {_CHOOSE}"
            raise refusal(self._source.name, None, reason)
        return []

    def _text_columns(self, columns: list[list[str]]) -> list[int]:
        worded = [at for at, cells in enumerate(columns) if at not in self._labels and is_worded(cells)]
        return likeliest(worded, columns, 2)

    def _guessed(self) -> list[int]:
        """The first two columns of text, in the order that their languages show."""
        if len(found := self._text_columns(self._columns)[:2]) < 2:
            raise NotATable(self._source)
        order = lean(self._texts(found), self._languages)
        # Sentences of one language, cut at their commas, also look like columns.
        if abs(order) < CLEAR and _punctuated(self._source):
            raise NotATable(self._source)
        return found[::-1] if order < -CLEAR else found

    def _language_columns(self) -> list[int]:
        """The two columns, if there are such, that state the languages of each row's sentence and translation."""
        places = [at for at in sorted(self._labels) if mostly(self._named_locale, self._columns[at])]
        if len(places) != 2:
            return []
        rows = list(zip(*self._texts(places), strict=True))
        straight, turned = (sum(self._states_languages(row[::step]) for row in rows) for step in (1, -1))
        if straight and turned:
            return places if self._places[0] < self._places[1] else places[::-1]
        return places[::-1] if turned else places

    def _named_locale(self, cell: str) -> Locale | None:
        return named_locale(cell, self._languages)

    def _states_languages(self, cells: Sequence[str]) -> bool:
        stated = map(locale_or_none, cells)
        return all(not locale or asked.accepts(locale) for asked, locale in zip(self._locales, stated, strict=True))


def holds_pairs(source: Source, locales: tuple[Locale, Locale], chosen: Sequence[str]) -> bool:
    """Whether one of two files is a table with both languages, rather than one side of the text."""
    if source.workbook:
        return True
    tabular = _saved_as_table(source) or _tabbed(source.lines())
    try:
        rows = next(sheets(source, [locale.language for locale in locales], chosen), None)
        # A few sentences cut at their commas may pass for columns, but not for a header.
        return rows is not None and (Table(source, rows, locales, chosen if tabular else ()).has_header or tabular)
    except NotATable:
        return False
    except InputError:
        return tabular


def plain_lines(source: Source, languages: tuple[str, str]) -> list[str]:
    """The lines of one side of a text. A table's would bring their ids and quotation marks along."""
    lines = source.lines()
    in_cells = source.suffix == ".csv" and any(re.match(r'"|\w*\d[,;]\S', line) for line in lines[:SAMPLE_ROWS])
    headed = _saved_as_table(source) and any(parse_heading(line, languages) != Heading() for line in lines[:1])
    if in_cells or headed or _tabbed(lines):
        raise InputError(
            f"{source.name} is a table without a column for each language. "
            "Put both languages in one table, or save each as a .txt file with only a sentence on each line."
        )
    return lines


def _cell(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def _columns(rows: list[Row], start: int = 0) -> list[list[str]]:
    width = max(len(row.cells) for row in rows)
    return [[_cell(row.cells, at) for row in rows[start:]] for at in range(width)]


def _saved_as_table(source: Source) -> bool:
    return source.workbook or source.suffix in (".csv", ".tsv")


def _tabbed(lines: list[str]) -> bool:
    return mostly(lambda line: "\t" in line.strip(), lines[:SAMPLE_ROWS])


def _punctuated(source: Source) -> bool:
    """Whether what parts the cells, a comma or semicolon, may also be a sentence's own."""
    return not source.workbook and b"\t" not in source.read(2**16)
