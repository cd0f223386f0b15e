"""A corpus as a CSV, TSV or xlsx table with a row for each instance."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice

from corpus.formats.options import REQUIRED_ROLES, ROLES
from corpus.formats.records import Hints, Item, Passage, Target, join_senses, lexeme, placed, split_senses
from corpus.formats.rows import Row, csv_lines, heading, read_rows
from corpus.formats.sources import Source, refusal
from corpus.tokens import Tokens, fold
from wsdreview.errors import InputError, Problem

HEADINGS = {name for names in ROLES.values() for name in names}

_HEADER_ROWS = 30
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_MARK = re.compile(r"<\s*+(/?)\s*+head\s*>", re.IGNORECASE)


def marked_passage(sentence: str, target: Target) -> Passage | str:
    """The passage of a raw sentence whose target may be marked as <head>came</head>, or what is wrong with it."""
    parts = _MARK.split(sentence)
    if len(parts) == 1:
        return Passage(Tokens(" ".join(sentence.split()), []), [target])
    if parts[1::2] != ["", "/"] or not parts[2].strip():
        return "mark exactly one target, as <head>…</head>"
    left, head, right = parts[::2]
    start = len(" ".join((left + head.rstrip()).split())) - len(" ".join(head.split()))
    target.span = start, start + len(" ".join(head.split()))
    return Passage(Tokens(" ".join((left + head + right).split()), []), [target])


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    if unknown := hints.columns.keys() - ROLES.keys():
        raise InputError(f"No column can be “{min(unknown)}”. Choose from {', '.join(ROLES)}.")
    expected = HEADINGS | {heading(name) for name in hints.columns.values()}
    best: tuple[Row, dict[str, int]] | None = None
    found = False
    broken: list[Problem] = []
    for _, rows in groupby(read_rows(source, expected, broken), lambda row: row.sheet):
        top = list(islice(rows, _HEADER_ROWS))
        header = max(top, key=lambda row: (len(_columns(row, hints.columns)), sum(map(bool, row.cells)) > 2))
        columns = _columns(header, hints.columns)
        if not found and (not best or len(columns) > len(best[1]) or _complete(columns)):
            best = header, columns
            hints.headings = [cell or str(number) for number, cell in enumerate(header.cells, 1)]
            hints.mapping = {role: hints.headings[at] for role, at in columns.items()}
        if _complete(columns):
            found = True
            # Columns chosen by number may have no headings at all.
            headless = not any(heading(cell) in HEADINGS for cell in header.cells) and all(
                hints.columns.get(role, "").isdecimal() for role in REQUIRED_ROLES
            )
            body = chain(top[top.index(header) + (not headless) :], rows)  # noqa: B031
            hints.notes += [] if headless else _unused_columns(source.name, header, columns)
            yield from _items(source.name, body, columns, None if headless else header)
        elif header.sheet:
            hints.notes.append(f"Sheet {header.sheet} of {source.name} is not read: {_missing(columns)}.")
    # Above the header, a title may quote as it likes.
    yield from (problem for problem in broken if not best or (problem.line or 0) > best[0].line)
    if best and not found:
        reason = f"{_missing(best[1])}. The columns are {_listed(hints.headings)}"
        raise refusal(source.name, best[0].line, f"{reason}. Rename them, or say which is which")


def _missing(columns: dict[str, int]) -> str:
    return "no column is named " + " or ".join(role for role in REQUIRED_ROLES if role not in columns)


def _listed(headings: list[str]) -> str:
    return ", ".join(name[:30] for name in headings[:20])


def _unused_columns(file: str, header: Row, columns: dict[str, int]) -> list[str]:
    unused = [cell for at, cell in enumerate(header.cells) if cell and at not in columns.values()]
    return [f"These columns of {file} are not used: {_listed(unused)}."] if unused else []


def _complete(columns: dict[str, int]) -> bool:
    return all(role in columns for role in REQUIRED_ROLES)


def _columns(header: Row, chosen: Mapping[str, str]) -> dict[str, int]:
    """Each role's column, if the row is the header. A role chosen as "" has none."""
    names = [heading(cell) for cell in header.cells]
    columns = {}
    for role, name in chosen.items():
        if name and name in header.cells:
            columns[role] = header.cells.index(name)
        elif name.isdecimal() and len(name) < 5 and 0 < int(name) <= len(names):
            columns[role] = int(name) - 1
        elif heading(name) and heading(name) in names:
            columns[role] = names.index(heading(name))
    for role, usual in ROLES.items():
        free = [names.index(name) for name in usual if name in names and names.index(name) not in columns.values()]
        if free and role not in chosen:
            columns[role] = free[0]
    return columns


def _items(file: str, rows: Iterable[Row], columns: dict[str, int], header: Row | None) -> Iterator[Item]:
    width = len(header.cells) if header else None
    # What follows a last column of prose, under an empty heading, is the rest of a cell that lacked its quotes.
    last = max(columns, key=columns.__getitem__)
    if header and last in ("sentence", "translation") and not any(header.cells[columns[last] + 1 :]):
        width = columns[last] + 1
    for row in rows:
        if header and row.cells == header.cells:
            continue
        # A workbook does not store the empty cells that end a row.
        cells = dict.fromkeys(columns, "") if row.sheet else {}
        cells |= {role: row.cells[at] for role, at in columns.items() if at < len(row.cells)}
        if width and not row.sheet and any(row.cells[width:]):
            found: Passage | str = 'the row has more cells than the header. Put a cell that holds a separator in "…"'
        else:
            found = passage_of(cells)
        if isinstance(found, str):
            yield placed(file, row.line, row.sheet, found)
        else:
            found.line, found.sheet = row.line, row.sheet
            yield found


def passage_of(cells: Mapping[str, str]) -> Passage | str:
    if empty := [role for role in ("sentence", "word") if not cells.get(role)]:
        return f"the {' and the '.join(empty)} {'is' if len(empty) == 1 else 'are'} empty"
    text = {role: " ".join(cells.get(role, "").split()) for role in ROLES}
    if not text["sense"] and not (text["id"] or text["split"]) and "sense" not in cells:
        return "the row ends before its sense"
    if failed := next((role for role in ROLES if text[role] in _SPREADSHEET_ERRORS), None):
        return f"the {failed} is {text[failed]}, which a spreadsheet shows when a formula fails"
    target = Target(lexeme(fold(text["word"])), split_senses(text["sense"]), id=text["id"], split=text["split"])
    found = marked_passage(cells["sentence"], target)
    if isinstance(found, Passage):
        found.translation, found.before, found.after = text["translation"], text["before"], text["after"]
    return found


def write(passages: Iterable[Passage], language: str) -> Iterator[str]:
    # Excel reads CSV as UTF-8 only after a byte order mark.
    yield "\ufeff"
    yield from csv_lines(chain([list(ROLES)], (row for passage in passages for row in _rows(passage))))


def _rows(passage: Passage) -> Iterator[list[str]]:
    tokens = passage.tokens
    text, spans = tokens.text, tokens.spans()
    # A contraction's parts, as in Portuguese "do" for "de o", are tokens that the text lacks.
    if any(start == end for start, end in (spans[target.position or 0] for target in passage.targets)):
        text = " ".join(tokens.forms)
        spans = Tokens(text, tokens.forms).spans()
    for target in passage.targets:
        start, end = spans[target.position or 0]
        sentence = f"{text[:start]}<head>{text[start:end]}</head>{text[end:]}"
        named = [sentence, target.word.name, join_senses(target.senses), passage.translation]
        yield [*named, target.id, target.split, passage.before, passage.after]
