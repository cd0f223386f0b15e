"""C4.5's pair of files: `.names` declares the classes and attributes, and `.data` has a row a line."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpus.formats.nominal import Declaration, NominalTable, not_nominal, read_table
from corpus.formats.sources import Source, refusal

# A full stop ends a name only before white space, a comment or the end.
_NAME = re.compile(r"(?:\s|\|.*+)*+((?:\\.|[^,:|\n.]|\.(?![\s|]|\Z))*+)([,:.]?)")
_VALUE = re.compile(r"((?:\\.|[^,|])*+)(,?)")
_FINAL_STOP = re.compile(r"((?:\\.|[^.]|\.(?!\s*+\Z))*+).*")


def read_c45(names: Source, data: Source) -> NominalTable:
    entries = _entries(names)
    line, name, classes = next(entries, (1, "", []))
    if name or not classes:
        raise refusal(names.name, line, "the file must begin with the classes, as in: yes, no.")
    declarations = [_declaration(names.name, *entry) for entry in entries]
    return read_table(data.name, [*declarations, Declaration("the class", classes)], enumerate(data.lines(), 1), _row)


def write_names(table: NominalTable) -> Iterator[str]:
    yield f"{_declared(table.target.values)}\n\n"
    for attribute in table.attributes:
        yield f"{_spell([attribute.name])[0]}: {_declared(attribute.values)}\n"


def write_data(table: NominalTable) -> Iterator[str]:
    return table.rows(_spell)


def _entries(source: Source) -> Iterator[tuple[int, str, list[str]]]:
    """Each list's line, the name before its colon, and its values."""
    text, at, line, first_line = source.text(), 0, 1, 1
    name, values = "", list[str]()
    while (found := _NAME.match(text, at)) and found.end() > at:
        line += text.count("\n", at, found.end())
        at, value, mark = found.end(), _clean(found[1]), found[2]
        if not name and not values:
            first_line = line
        if mark == ":":
            if name or values:
                raise refusal(source.name, line, "a colon in a value needs a backslash, or a list ends with a comma")
            name = value
            continue
        values += [value] if value else []
        if mark != "," and (name or values):
            yield first_line, name, values
            name, values = "", []
    if name or values:
        yield first_line, name, values


def _declaration(file: str, line: int, name: str, values: list[str]) -> Declaration:
    if not name or not values:
        raise refusal(file, line, "expected an attribute and its values, as in: windy: yes, no.")
    special = values[0].lower() if len(values) == 1 else ""
    if special == "continuous":
        raise not_nominal(file, line, name, "numeric")
    if re.fullmatch(r"ignore|discrete \d+", special):
        return Declaration(name, [], open=special != "ignore", ignored=special == "ignore")
    return Declaration(name, values)


def _row(line: str) -> list[str | None]:
    cells = []
    for found in _VALUE.finditer(line):
        cells.append(found[1])
        if not found[2]:
            break
    cells[-1] = _FINAL_STOP.sub(r"\1", cells[-1], count=1)
    values = list(map(_clean, cells))
    return [None if value == "?" else value for value in values] if any(values) else []


@lru_cache(maxsize=2**16)
def _clean(name: str) -> str:
    return " ".join(re.sub(r"\\(.)", r"\1", name).split())


def _declared(values: list[str]) -> str:
    """C4.5 reads a lone value as a keyword, so such a list is filled up."""
    return ", ".join(_spell([*values, "none", "none"][: max(2, len(values))])) + "."


def _spell(values: list[str]) -> list[str]:
    """C4.5 takes even an escaped ? for unknown and squeezes spaces, so a few values need another spelling."""
    spelt: dict[str, None] = {}
    for value in values:
        name = "'?'" if value.strip() == "?" else " ".join(value.split())
        while not name or name in spelt:
            name += "_"
        spelt[name] = None
    return [re.sub(r"[,:|\\.]", r"\\\g<0>", name) for name in spelt]
