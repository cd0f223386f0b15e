"""Weka's ARFF, for nominal attributes. The last attribute is the class."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from corpus.formats.nominal import Declaration, NominalTable, not_nominal, read_table
from corpus.formats.sources import Source, refusal

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.*)", re.I)
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_FIELD = re.compile(rf"\s*+((?:\d++\s++)?(?:{_QUOTED})|[^,\t]*+) *+(\s*+,|\t|$)")
_SPACED = re.compile(rf"{_QUOTED}|[^\s,]++")
_SPECIAL = re.compile(r"""['"%\t]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPED = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_KINDS = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "free text", "date": "a date"}


def read_arff(source: Source) -> NominalTable:
    lines = enumerate(source.lines(), 1)
    declarations = []
    for number, line in lines:
        line = _uncommented(line)
        keyword = line.lower().split(maxsplit=1)[0] if line else ""
        if keyword == "@attribute":
            declarations.append(_declaration(source.name, number, line, lines))
        elif keyword == "@data" and declarations:
            return read_table(source.name, declarations, lines, partial(_row, declarations))
        elif keyword not in ("", "@relation"):
            raise refusal(source.name, number, f"expected @relation or @attribute, found “{line[:40]}”")
    raise refusal(source.name, None, "it has no @data line")


def write_arff(relation: str, table: NominalTable) -> Iterator[str]:
    yield f"@relation {_quote(relation)}\n\n"
    for name, values, _ in [*table.attributes, table.target]:
        yield f"@attribute {_quote(name)} {{{','.join(_spell(values or ['none']))}}}\n"
    yield "\n@data\n"
    yield from table.rows(_spell)


def _declaration(file: str, number: int, line: str, following: Iterator[tuple[int, str]]) -> Declaration:
    found = _ATTRIBUTE.fullmatch(line)
    if not found:
        raise refusal(file, number, "@attribute needs a name and its values, as in: @attribute windy {yes, no}")
    name, parts = _unquote(found[1]), [found[2]]
    if not parts[0].startswith("{"):
        kind = re.split(r"\W", parts[0].lower())[0]
        raise not_nominal(file, number, name, _KINDS.get(kind, "not a list of values in braces"))
    while not parts[-1].endswith("}"):
        parts.append(_uncommented(next(following, (0, "@"))[1]))
        if parts[-1].startswith("@"):
            raise refusal(file, number, f"the values of {name} have no closing brace")
    return Declaration(name, [_unquote(value) for value in _fields(" ".join(parts)[1:-1]) if value])


def _row(declarations: Sequence[Declaration], line: str) -> list[str | None]:
    line = _uncommented(line)
    if not line:
        return []
    if re.search(r",\s*+\{[\d. ]++\}$", line):
        raise ValueError("rows with a weight are not supported")
    if not (line.startswith("{") and line.endswith("}")):
        values = _fields(line)
        if len(values) < len(declarations):
            values = _SPACED.findall(line)
        return [None if value == "?" else _unquote(value) for value in values]
    # A sparse row lists only the attributes that do not have their first value.
    row: list[str | None] = [next(iter(declared.values), None) for declared in declarations]
    for entry in filter(None, _fields(line[1:-1])):
        found = re.fullmatch(r"(\d{1,9})\s+(.+)", entry)
        if not found or int(found[1]) >= len(row):
            raise ValueError(f"expected an attribute's number below {len(row)} and a value, found “{entry[:40]}”")
        row[int(found[1])] = None if found[2] == "?" else _unquote(found[2])
    return row


def _uncommented(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _fields(text: str) -> list[str]:
    if not _SPECIAL.search(text):
        return [field.strip() for field in text.split(",")]
    fields = []
    for found in _FIELD.finditer(text):
        fields.append(found[1].strip())
        if not found[2]:
            break
    return fields


def _unquote(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "'\"":
        return value
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])


def _quote(value: str) -> str:
    return value if re.fullmatch(r"[\w.-]+", value) else f"'{value.translate(_ESCAPED)}'"


def _spell(values: list[str]) -> list[str]:
    return [_quote(value) for value in values]
