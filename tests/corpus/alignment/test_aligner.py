import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.alignment import kernels
from corpus.alignment.aligner import Aligner, Sentences

texts = st.lists(st.tuples(*[st.lists(st.sampled_from("abcdefg"), max_size=6)] * 2), max_size=12)


def aligned(pairs):
    return Aligner(Sentences(source for source, _ in pairs), Sentences(target for _, target in pairs))


def test_it_recovers_a_cipher_whose_words_are_reordered_and_padded():
    rng = random.Random(0)
    pairs = []
    for _ in range(400):
        words = rng.sample(range(60), rng.randint(3, 8))
        target = [f"{word}t" for word in words[1:] + words[:1]]
        target.insert(rng.randrange(len(target)), "the")
        pairs.append(([f"s{word}" for word in words], target))
    aligner = aligned(pairs)
    sure = Counter(
        target[column] == f"{source[row][1:]}t"
        for index, (source, target) in enumerate(pairs)
        for row, column in np.argwhere(aligner.links(index).agreed > 0.5)
    )
    assert sure[True] > 0.95 * sum(len(source) for source, _ in pairs)
    assert sure[False] < 0.01 * sure[True]


def test_a_repeated_word_is_linked_by_its_place():
    pairs = [(list("abcab"), list("ABCAB"))] + [([letter], [letter.upper()]) for letter in "abc" * 5]
    assert aligned(pairs).links(0).agreed.argmax(axis=1).tolist() == [0, 1, 2, 3, 4]


def test_names_seen_once_are_linked_by_spelling():
    links = aligned([(["helena", "marcus"], ["marcus", "heléna"])]).links(0)
    assert links.agreed.argmax(axis=1).tolist() == [1, 0]


def test_empty_and_overlong_pairs_have_no_links():
    long = ["a"] * (kernels.MAX_TOKENS + 1)
    aligner = aligned([([], ["x"]), (long, ["y"]), (["a"], ["x"])])
    assert [aligner.links(index) is None for index in range(3)] == [True, True, False]
    assert list(aligner.translations("a")) == ["x"]
    assert aligner.translations("unseen") == {}


@given(texts)
def test_links_are_probabilities_and_join_only_words_that_meet(pairs):
    aligner = aligned(pairs)
    for index, (source, target) in enumerate(pairs):
        if links := aligner.links(index):
            assert links.forward.shape == links.backward.shape == (len(source), len(target))
            assert links.agreed.min() >= 0
            assert max(links.forward.sum(axis=0).max(), links.backward.sum(axis=1).max()) < 1.001
    for word in "abcdefg":
        assert set(aligner.translations(word)) <= {met for source, target in pairs if word in source for met in target}


@pytest.mark.parametrize(("length", "origins"), [(1, 1), (4, 3), (3, 4)])
def test_forward_backward_agrees_with_listing_every_alignment(length, origins):
    rng = np.random.default_rng(length)
    emitted, unlinked = rng.random((length, origins), np.float32), rng.random(length, np.float32) / 4
    jumps, expected, total = kernels._jumps(origins), np.zeros((length, origins)), 0.0
    for alignment in product([None, *range(origins)], repeat=length):
        weight, row = 1.0, 0
        for word, origin in enumerate(alignment):
            weight *= unlinked[word] if origin is None else jumps[row, origin] * emitted[word, origin]
            row = row if origin is None else origin + 1
        total += weight
        for word, origin in enumerate(alignment):
            if origin is not None:
                expected[word, origin] += weight
    assert kernels._by_sequence(emitted, unlinked) == pytest.approx(expected / total, abs=1e-5)


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b", "c"]), max_size=4), max_size=8))
def test_packed_sentences_are_searched_and_mapped_like_lists(sentences):
    packed = Sentences(sentences)
    assert packed.holding(["a", "c", "z"]) == [at for at, words in enumerate(sentences) if {"a", "c"} & set(words)]
    assert list(packed.mapped(str.lower)) == [[word.lower() for word in words] for words in sentences]
