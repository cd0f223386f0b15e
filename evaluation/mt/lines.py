"""Files with one line for each test item."""

import re

from wsdreview.errors import InputError


def split_lines(text: str) -> list[str]:
    """Only CR and LF end a line: `str.splitlines` would also break a sentence at U+2028 or a form feed."""
    lines = re.split(r"\r\n?|\n", text)
    return lines if lines[-1] else lines[:-1]


def exact_lines(text: str, file: str, expected: int, what: str) -> list[str]:
    """A blank line is an empty translation, except for surplus ones at the end."""
    lines = split_lines(text)
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    if len(lines) != expected:
        raise InputError(
            f"{file} has {len(lines):,} lines, but there are {expected:,} {what}. "
            "Give one line for each, in the same order."
        )
    return lines
