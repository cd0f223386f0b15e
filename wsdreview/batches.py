"""Taking many things a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import batched

_PIECE_CHARACTERS = 2**16


def batches[T](items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """The default size suits a list of ids in a query."""
    return map(list, batched(items, size, strict=False))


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
