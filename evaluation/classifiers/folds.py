"""Cross-validation that keeps a sentence on one side."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus.table import Rows, to_indices, to_rows
from corpus.tokens import text_key

FOLDS = 5


class Fold(NamedTuple):
    train: Rows
    test: Rows


def cross_validation(rows: Rows, texts: Sequence[str]) -> list[Fold]:
    """`FOLDS` folds of the rows, of which some are empty if sentences are few. `texts` has every row's sentence.

    Sentences are dealt out in the order of their hashes, so the order of the file does not matter.
    """
    keys = [hashlib.blake2b(text_key(text).encode(), digest_size=8).digest() for text in texts]
    dealt = {key: place % FOLDS for place, key in enumerate(sorted({keys[row] for row in to_indices(rows)}))}
    numbers = np.array([dealt.get(key, -1) for key in keys])
    tests = [to_rows(numbers == number) & rows for number in range(FOLDS)]
    return [Fold(rows ^ test, test) for test in tests]
