"""Errors that are the user's to fix. Pages, the API, commands and jobs show them without a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault at one place in a file."""

    file: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.reason}"


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the remedy."""

    def __init__(self, message: str, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.problems = list(problems)

    def __str__(self) -> str:
        return "\n".join([self.message, *map(str, self.problems)])


class ParameterError(InputError):
    """Named parameters cannot be used. `fields` has the messages of each."""

    def __init__(self, fields: dict[str, list[str]]) -> None:
        super().__init__(" ".join(f"{name}: {messages[0]}" for name, messages in fields.items()))
        self.fields = fields


class ConflictError(InputError):
    """Someone else changed the object since the caller last saw it."""
