"""Unsupervised word alignment: IBM model 2, then an HMM, with the two directions trained to agree."""

import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from corpus.alignment import kernels
from corpus.alignment.kernels import MAX_TOKENS, Counts, Floats, Ints, Table, Text

#: Whether each pass of expectation maximisation uses the HMM.
PASSES = (False, False, False, True, True, True)
#: Pairs between two reports of progress.
_BATCH = 5_000

#: Called with the share of the work that is done.
Progress = Callable[[float], None]


class Sentences:
    """Sentences of one language, packed at four bytes a word."""

    def __init__(self, sentences: Iterable[Iterable[str]] = ()) -> None:
        self.ids: dict[str, int] = {}
        self.vocabulary: list[str] = []
        self._words = array("i")
        self._starts = array("q", [0])
        for sentence in sentences:
            self.append(sentence)

    def append(self, sentence: Iterable[str]) -> None:
        for word in sentence:
            if word not in self.ids:
                self.ids[word] = len(self.vocabulary)
                self.vocabulary.append(word)
            self._words.append(self.ids[word])
        self._starts.append(len(self._words))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> list[str]:
        return [self.vocabulary[word] for word in self._words[self._starts[index] : self._starts[index + 1]]]

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    @property
    def words(self) -> Ints:
        return np.frombuffer(self._words, np.int32)

    @property
    def starts(self) -> kernels.Offsets:
        return np.frombuffer(self._starts, np.int64)

    def mapped(self, change: Callable[[str], str]) -> Sentences:
        """The same sentences with each word changed. `change` is called once for each distinct word."""
        result = Sentences()
        new_ids = [result.ids.setdefault(change(word), len(result.ids)) for word in self.vocabulary]
        result.vocabulary = list(result.ids)
        result._words = array("i", np.array(new_ids, np.int32)[self.words].tobytes())
        result._starts = self._starts[:]
        return result

    def frequencies(self) -> dict[str, int]:
        return dict(zip(self.vocabulary, np.bincount(self.words).tolist(), strict=True))

    def holding(self, words: Iterable[str]) -> list[int]:
        """The indices of the sentences that hold any of the words."""
        places = np.flatnonzero(np.isin(self.words, [self.ids[word] for word in words if word in self.ids]))
        return (np.unique(np.searchsorted(self.starts, places, side="right")) - 1).tolist()


@dataclass(frozen=True)
class Links:
    """Link probabilities of one pair. Both arrays have a row a source word and a column a target word."""

    #: That the target word comes from the source word. A column sums to at most 1.
    forward: Floats
    #: That the source word comes from the target word. A row sums to at most 1.
    backward: Floats

    @property
    def agreed(self) -> Floats:
        return np.sqrt(self.forward * self.backward)


class Aligner:
    """Trains on construction. Memory is the packed text and 12 bytes for each two words that ever meet."""

    def __init__(self, source: Sentences, target: Sentences, progress: Progress | None = None) -> None:
        self.source, self.target = source, target
        spellings: dict[str, int] = {}
        self._texts = _text(source, spellings), _text(target, spellings)
        lengths = np.stack([np.diff(source.starts), np.diff(target.starts)])
        self._usable = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_TOKENS)
        self._table = _meetings(*self._texts, self._usable)
        self._counts = self._no_counts()
        indices = np.flatnonzero(self._usable)
        for done, sequential in enumerate(PASSES):
            counts = self._no_counts()
            for start in range(0, len(indices), _BATCH):
                batch = indices[start : start + _BATCH]
                kernels.expect(*self._texts, self._table, self._counts, batch, sequential, counts)
                if progress:
                    progress((done + (start + len(batch)) / len(indices)) / len(PASSES))
            for unlinked in (counts.source_unlinked, counts.target_unlinked):
                unlinked[-1] = unlinked.sum()
            self._counts = counts

    def _no_counts(self) -> Counts:
        sources, targets = len(self.source.vocabulary), len(self.target.vocabulary)
        pairs = np.zeros(len(self._table.targets), np.float32)
        return Counts(pairs, np.zeros(sources), np.zeros(targets), np.zeros(sources + 1), np.zeros(targets + 1))

    def links(self, index: int) -> Links | None:
        """None for a pair that has an empty side or one of more than `MAX_TOKENS` words."""
        if not self._usable[index]:
            return None
        forward, backward, _ = kernels.posteriors(*self._texts, self._table, self._counts, index, True)
        return Links(forward.T, backward)

    def translations(self, word: str) -> dict[str, float]:
        """The expected number of links from a source word to each target word."""
        if word not in self.source.ids:
            return {}
        row = slice(*self._table.starts[self.source.ids[word] :][:2])
        found = zip(self._table.targets[row].tolist(), self._counts.pairs[row].tolist(), strict=True)
        return {self.target.vocabulary[partner]: count for partner, count in found if count > 0.01}


def warm_up() -> None:
    """Compile the kernels, or load them from numba's cache."""
    Aligner(Sentences([["a"]]), Sentences([["b"]])).links(0)


def _spelling(word: str) -> str:
    """Cognates and names tend to share their first letters, accents aside."""
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", word) if not unicodedata.combining(letter))
    # Short words of two languages are mostly alike by chance, so they get a spelling of their own.
    return letters[:5] if len(letters) > 2 or not letters.isalpha() else ""


def _text(sentences: Sentences, spellings: dict[str, int]) -> Text:
    unlike = -1 - len(spellings)
    numbers = [
        spellings.setdefault(key, len(spellings)) if key else unlike for key in map(_spelling, sentences.vocabulary)
    ]
    return Text(sentences.words, sentences.starts, np.array(numbers, np.int32))


def _meetings(source: Text, target: Text, usable: np.ndarray) -> Table:
    shape = len(usable), len(source.spellings)
    by_sentence = csr_array((np.repeat(usable, np.diff(source.starts)), source.words, source.starts), shape=shape)
    by_word = by_sentence.tocsc()
    by_word.eliminate_zeros()
    sentences, starts = by_word.indices.astype(np.int32, copy=False), by_word.indptr.astype(np.int64)
    ends = kernels.partners(target, sentences, starts, np.empty(0, np.int32))
    table = Table(ends, np.empty(ends[-1], np.int32))
    kernels.partners(target, sentences, starts, table.targets)
    for word in range(len(source.spellings)):
        table.targets[ends[word] : ends[word + 1]].sort()
    return table
