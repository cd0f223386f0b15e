"""The aligner's compiled inner loops. Words are integer ids, and a sentence is a slice of one array."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float32]

#: A pair with a longer side is not aligned: the work grows with the cube of the length.
MAX_TOKENS = 200
#: The prior probability that a word translates nothing.
UNLINKED = 0.15
#: Added to every count. It stops a rare word from explaining its whole sentence.
SMOOTHING = 0.0005
#: Added to the count of two words that are spelt alike, which anchors names and numbers in a small text.
ALIKE = 0.5
#: How strongly the first passes prefer links near the diagonal.
TENSION = 3.0
#: The weight of a jump of any length, beside 1 for a step to the next word. Jumps that are learnt feed on their own
#: errors in a small text, and then rule out the reordering that a pair such as Chinese and English needs.
ANY_JUMP = 0.1


class Text(NamedTuple):
    """One language's sentences."""

    words: Ints
    starts: Offsets
    #: For each word id, a number that it shares with the words of either language that are spelt like it.
    spellings: Ints


class Table(NamedTuple):
    """The word pairs that meet in some sentence pair, as compressed sparse rows: a row for each source word."""

    starts: Offsets
    targets: Ints


class Counts(NamedTuple):
    """Expected numbers of links. Both directions read the same counts, which is what makes them agree."""

    pairs: Floats
    source_linked: NDArray[np.float64]
    target_linked: NDArray[np.float64]
    source_unlinked: NDArray[np.float64]
    target_unlinked: NDArray[np.float64]


@njit(cache=True, inline="always")
def _sentence(text: Text, index: int) -> Ints:
    return text.words[text.starts[index] : text.starts[index + 1]]


@njit(cache=True, nogil=True)
def partners(target: Text, sentences: Ints, starts: Offsets, found: Ints) -> Offsets:
    """Count the distinct target words in each source word's sentences, and list them if `found` has room."""
    ends = np.zeros(len(starts), np.int64)
    last_seen_by = np.full(len(target.spellings), -1, np.int64)
    size = 0
    for word in range(len(starts) - 1):
        for index in sentences[starts[word] : starts[word + 1]]:
            for partner in _sentence(target, index):
                if last_seen_by[partner] != word:
                    last_seen_by[partner] = word
                    if size < len(found):
                        found[size] = partner
                    size += 1
        ends[word + 1] = size
    return ends


@njit(cache=True, inline="always")
def _slot(table: Table, source: int, target: int) -> int:
    low = table.starts[source]
    # A row is sorted and distinct, so a word lies no further in than its id. Common words have small ids.
    high = min(table.starts[source + 1] - 1, low + target)
    if table.targets[high] == target:
        return high
    while low < high:
        middle = (low + high) >> 1
        if table.targets[middle] < target:
            low = middle + 1
        else:
            high = middle
    return low


@njit(cache=True, fastmath=True)
def _by_position(emitted: Floats, unlinked: Floats) -> Floats:
    """IBM model 2 with a diagonal prior. Row j of `emitted` and of the result is about word j's possible origins."""
    length, origins = emitted.shape
    posterior = np.empty((length, origins), np.float32)
    for j in range(length):
        prior_mass = mass = 0.0
        for i in range(origins):
            prior = 1.0 / (1.0 + TENSION * abs((i + 0.5) / origins - (j + 0.5) / length)) ** 2
            posterior[j, i] = prior * emitted[j, i]
            prior_mass += prior
            mass += posterior[j, i]
        scale = 1.0 / (mass + unlinked[j] * prior_mass)
        for i in range(origins):
            posterior[j, i] *= scale
    return posterior


@njit(cache=True, fastmath=True)
def _jumps(origins: int) -> Floats:
    """Row 0 gives the first word's origin; row i + 1 gives the origin that follows origin i."""
    jumps = np.empty((origins + 1, origins), np.float32)
    for row in range(origins + 1):
        mass = 0.0
        for i in range(origins):
            jumps[row, i] = ANY_JUMP + 1.0 / (1.0 + abs(i - row)) ** 2
            mass += jumps[row, i]
        for i in range(origins):
            jumps[row, i] /= mass
    return jumps


@njit(cache=True, fastmath=True)
def _by_sequence(emitted: Floats, unlinked: Floats) -> Floats:
    """Forward-backward in the HMM alignment model. An unlinked word keeps the place that the last link reached."""
    length, origins = emitted.shape
    jumps = _jumps(origins)
    linked = np.zeros((length, origins), np.float32)
    scales = np.empty(length, np.float32)
    place = np.zeros(origins + 1, np.float32)
    place[0] = 1.0
    for j in range(length):
        for row in range(origins + 1):
            for i in range(origins):
                linked[j, i] += place[row] * jumps[row, i]
        mass = unlinked[j]
        for i in range(origins):
            linked[j, i] *= emitted[j, i]
            mass += linked[j, i]
        scales[j] = 1.0 / mass
        place[0] *= unlinked[j] * scales[j]
        for i in range(origins):
            linked[j, i] *= scales[j]
            place[i + 1] = place[i + 1] * unlinked[j] * scales[j] + linked[j, i]

    future = np.ones(origins + 1, np.float32)
    ahead = np.empty(origins, np.float32)
    for j in range(length - 1, -1, -1):
        for i in range(origins):
            linked[j, i] *= future[i + 1]
            ahead[i] = emitted[j, i] * future[i + 1]
        for row in range(origins + 1):
            mass = unlinked[j] * future[row]
            for i in range(origins):
                mass += jumps[row, i] * ahead[i]
            future[row] = mass * scales[j]
    return linked


@njit(cache=True)
def _unlinked(words: Ints, counts: NDArray[np.float64]) -> Floats:
    """The odds of each word arising from nothing. The last entry of `counts` is their sum."""
    odds = np.empty(len(words), np.float32)
    for position, word in enumerate(words):
        odds[position] = UNLINKED / (1 - UNLINKED) * (counts[word] + 0.1) / (counts[-1] + 0.1 * len(counts))
    return odds


@njit(cache=True)
def posteriors(
    source: Text, target: Text, table: Table, counts: Counts, index: int, sequential: bool
) -> tuple[Floats, Floats, Offsets]:
    """For one pair: P(target j comes from source i) at [j, i], the reverse at [i, j], and table slots at [i, j]."""
    sources, targets = _sentence(source, index), _sentence(target, index)
    slots = np.empty((len(sources), len(targets)), np.int64)
    forward = np.empty((len(targets), len(sources)), np.float32)
    backward = np.empty((len(sources), len(targets)), np.float32)
    for i, word in enumerate(sources):
        word_total = counts.source_linked[word] + ALIKE + SMOOTHING * len(target.spellings)
        for j, partner in enumerate(targets):
            slots[i, j] = _slot(table, word, partner)
            count = counts.pairs[slots[i, j]] + SMOOTHING
            if source.spellings[word] == target.spellings[partner]:
                count += ALIKE
            forward[j, i] = count / word_total
            backward[i, j] = count / (counts.target_linked[partner] + ALIKE + SMOOTHING * len(source.spellings))
    spare_targets, spare_sources = (
        _unlinked(targets, counts.target_unlinked),
        _unlinked(sources, counts.source_unlinked),
    )
    if sequential:
        return _by_sequence(forward, spare_targets), _by_sequence(backward, spare_sources), slots
    return _by_position(forward, spare_targets), _by_position(backward, spare_sources), slots


@njit(cache=True, nogil=True)
def expect(
    source: Text, target: Text, table: Table, counts: Counts, indices: Offsets, sequential: bool, into: Counts
) -> None:
    """Add the expected links of some pairs to `into`. A link counts as far as both directions believe in it."""
    for index in indices:
        forward, backward, slots = posteriors(source, target, table, counts, index, sequential)
        sources, targets = _sentence(source, index), _sentence(target, index)
        for i, word in enumerate(sources):
            into.source_unlinked[word] += 1.0
            for j, partner in enumerate(targets):
                link = forward[j, i] * backward[i, j]
                # Position alone leaves both directions so unsure that the product would starve every link.
                if not sequential:
                    link = np.sqrt(link)
                into.pairs[slots[i, j]] += link
                into.source_linked[word] += link
                into.target_linked[partner] += link
                into.source_unlinked[word] -= backward[i, j]
                into.target_unlinked[partner] -= forward[j, i]
        for partner in targets:
            into.target_unlinked[partner] += 1.0
