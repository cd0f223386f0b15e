"""Taking many things a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_PIECE_CHARACTERS = 2**16


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """`itertools.batched`, which Python 3.11 lacks. The default size suits a list of ids in a query."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def joined(texts: Iterable[str]) -> Iterator[str]:
    """The same text in fewer, larger pieces: a server makes a system call for each."""
    waiting, size = [], 0
    for text in texts:
        waiting.append(text)
        size += len(text)
        if size >= _PIECE_CHARACTERS:
            yield "".join(waiting)
            waiting, size = [], 0
    yield "".join(waiting)
