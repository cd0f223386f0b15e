from collections import Counter
from math import exp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.alignment.aligner import Sentences
from evaluation.smt.language_model import LanguageModel

texts = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=6), min_size=1, max_size=8)


def kneser_ney(grams, history, word, uniform):
    """The textbook recursion over a Counter of n-grams."""
    shorter = Counter(gram[1:] for gram in grams)
    fallback = kneser_ney(shorter, history[1:], word, uniform) if history else uniform
    following = Counter({gram[-1]: count for gram, count in grams.items() if gram[:-1] == history})
    if not following:
        return fallback
    return (max(following[word] - 0.75, 0) + 0.75 * len(following) * fallback) / following.total()


@given(texts, st.data())
def test_probabilities_are_kneser_ney_and_sum_to_one(sentences, data):
    model = LanguageModel(Sentences(sentences))
    words = range(model.unknown + 1)
    history = data.draw(st.tuples(st.sampled_from(words), st.sampled_from(words)))
    padded = [(model.edge, model.edge, *model.encode(sentence), model.edge) for sentence in sentences]
    grams = Counter(ids[at : at + 3] for ids in padded for at in range(len(ids) - 2))
    found = [exp(model.log_probability(*history, word)) for word in words]
    assert found == pytest.approx([kneser_ney(grams, history, word, 1 / len(words)) for word in words])
    assert sum(found) == pytest.approx(1)


def test_the_word_before_last_counts():
    model = LanguageModel(Sentences(map(str.split, ["rob the bank", "paint the door"] * 3)))

    def score(text):
        return model.continuation(model.encode(text.split()))

    assert score("rob the bank") > score("rob the door") > score("rob the zebra")
    assert score("paint the door") > score("paint the bank")
