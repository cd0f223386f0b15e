import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpus.table import Column, Table, to_indices
from evaluation.classifiers import models
from evaluation.classifiers.examples import Examples
from evaluation.classifiers.folds import cross_validation
from evaluation.classifiers.models import MODELS, classify, vote


def examples(train, test):
    """From (next word, nearby words, senses) and (next word, nearby words)."""
    rows = [*train, *((*row, []) for row in test)]
    columns = {
        "bwr_1": Column.of([row[0]] if row[0] else None for row in rows),
        "near_5": Column.of(r[1] for r in rows),
    }
    splits = Column.of([["train"]] * len(train) + [["test"]] * len(test))
    table = Table(columns, Column.of(row[2] for row in rows), splits, np.arange(len(rows)))
    return Examples.of(table, table.tagged("train"), splits.having("test"))


def noisy(size):
    random = np.random.default_rng(0)
    cues = random.choice(["back", "in", "here"], size, p=[0.2, 0.2, 0.6])
    return [(cue, list(random.choice(list("abcdefghijkl"), 3, replace=False)), [cue.upper()]) for cue in cues]


@pytest.mark.parametrize("name", MODELS)
def test_each_model_finds_the_cue_among_noise(name):
    asked = examples(noisy(60), [("back", ["a"]), ("in", ["b", "unseen"]), ("here", [])])
    assert classify(MODELS[name], asked) == ["BACK", "IN", "HERE"]


def test_a_word_with_more_instances_than_landmarks_gets_the_same_answers(monkeypatch):
    asked = examples(noisy(70), [("back", ["a"]), ("in", ["b"])] * 15)
    in_the_span = models.maxent(asked)
    monkeypatch.setattr(models, "LANDMARKS", 20)
    assert classify(models.kpca, asked) == ["BACK", "IN"] * 15
    assert models.maxent(asked) == pytest.approx(in_the_span, abs=0.02)


def test_the_rarest_values_give_way_when_a_model_would_be_too_large(monkeypatch):
    monkeypatch.setattr("evaluation.classifiers.examples.MAX_WEIGHTS", 6)
    train = [("in", ["x"], ["a"]), ("in", ["y"], ["a"]), ("out", ["z"], ["b"]), ("out", [], ["b"])]
    assert examples(train, [("in", [])]).train.getnnz(axis=0).tolist() == [4, 2, 2]


def test_an_instance_with_several_senses_teaches_each():
    train = [("in", [], ["a", "b"]), ("in", [], ["c", "b"]), *[("out", [], ["a"])] * 3]
    assert classify(models.ensemble, examples(train, [("in", [])])) == ["b"]


def test_the_majority_beats_a_confident_minority_and_confidence_breaks_a_tie():
    sure, mild = np.array([[1.0, 0.0]]), np.array([[0.49, 0.51]])
    assert vote([sure, mild, mild]).argmax() == 1
    assert vote([mild, mild, sure, sure]).argmax() == 0


CUE, NEAR = st.sampled_from(["", "back", "in"]), st.lists(st.sampled_from("xyz"), unique=True)
SENSES = st.lists(st.sampled_from("ABC"), min_size=1, unique=True)


@settings(max_examples=25)
@pytest.mark.filterwarnings("error", "ignore::hypothesis.errors.HypothesisWarning")
@example([("", [], ["A", "B"])], [("", [])])
@given(st.lists(st.tuples(CUE, NEAR, SENSES), min_size=1, max_size=5), st.lists(st.tuples(CUE, NEAR), min_size=1))
def test_any_training_set_gives_each_instance_one_of_its_senses(train, test):
    answers = classify(models.ensemble, examples(train, test))
    assert len(answers) == len(test)
    assert set(answers) <= {sense for _, _, senses in train for sense in senses}


@given(st.lists(st.sampled_from(["Go.", "go", *"bcdefghi"]), min_size=1), st.integers(0, 2**20))
def test_folds_test_each_row_once_and_keep_a_sentence_on_one_side(texts, wanted):
    rows = wanted & (1 << len(texts)) - 1
    folds = cross_validation(rows, texts)
    assert sorted(row for fold in folds for row in to_indices(fold.test)) == to_indices(rows)
    for fold in folds:
        train, test = ({texts[row].lower().strip(".") for row in to_indices(side)} for side in fold)
        assert fold.train | fold.test == rows
        assert not train & test
