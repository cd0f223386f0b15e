"""Files with one line for each test item."""

from corpus.formats.sources import Source
from wsdreview.errors import InputError


def exact_lines(source: Source, expected: int, what: str) -> list[str]:
    """A blank line is an empty translation, except for surplus ones at the end."""
    lines = source.lines()
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    if len(lines) != expected:
        raise InputError(
            f"{source.name} has {len(lines):,} lines, but there are {expected:,} {what}. "
            "Give one line for each, in the same order."
        )
    return lines
