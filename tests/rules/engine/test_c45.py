import json

import numpy as np
import pytest

from rules.engine.c45 import Data, grow, tree
from rules.engine.c45.tables import fit, load_table, named_leaves
from tests.rules.engine import c45_oracle


def random_table(seed):
    """Skewed values, two attributes that tell the class, noise and unknowns: for ties, collapses and raising."""
    random = np.random.default_rng(seed)
    size, value_counts = random.integers(1, 90), random.choice([1, 2, 2, 3, 4, 6, 25], random.integers(1, 7)).tolist()
    columns = np.array([(count * random.random(size) ** 2).astype(int) for count in value_counts])
    classes = random.integers(2, 6)
    noise = random.random(size) < random.choice([0.1, 0.5])
    labels = np.where(noise, random.integers(classes, size=size), columns[:2].sum(axis=0) % classes)
    columns[random.random(columns.shape) < random.choice([0, 0.1, 0.5], (len(columns), 1))] = -1
    return columns, value_counts, labels


def assert_same_leaves(found, expected):
    assert [leaf[:2] for leaf in found] == [leaf[:2] for leaf in expected]
    assert [leaf[2] for leaf in found] == pytest.approx([leaf[2] for leaf in expected])


@pytest.mark.parametrize("batch", range(6))
def test_trees_and_votes_agree_with_the_obvious_implementation(batch):
    for seed in range(batch * 40, batch * 40 + 40):
        columns, value_counts, labels = random_table(seed)
        oracle = c45_oracle.Oracle(columns.tolist(), value_counts, labels.tolist(), min_cases=1 + seed % 3)
        grown, expected = grow(Data(columns, value_counts, labels), 1 + seed % 3), oracle.grow(oracle.rows)
        assert_same_leaves(list(grown.leaves()), c45_oracle.leaves(expected))
        unseen = np.array([np.random.default_rng(seed + count).integers(-1, count, 12) for count in value_counts])
        for confidence in (0.05, 0.25, 1):
            pruned, slow = grown.pruned(confidence), oracle.prune(expected, oracle.rows, confidence)
            assert_same_leaves(list(pruned.leaves()), c45_oracle.leaves(slow))
            votes = [oracle.votes(slow, row) for row in unseen.T]
            assert pruned.votes(unseen) == pytest.approx(np.array(votes))
            assert pruned.classify(unseen).tolist() == [c45_oracle.first_best(row) for row in votes]


def test_every_tree_of_release_8_is_reproduced(data):
    compared = 0
    for path in sorted((data / "c45").glob("*.names")):
        table = load_table(path)
        for variant, expected in json.loads(path.with_suffix(".expected.json").read_text()).items():
            confidence = None if variant == "unpruned" else float(variant.removeprefix("confidence-"))
            found = named_leaves(table, fit(table, confidence)[0])
            assert found == [{**leaf, "weight": pytest.approx(leaf["weight"], abs=2e-3)} for leaf in expected], path
            compared += 1
    assert compared == 79


def test_the_order_of_rows_changes_nothing():
    for seed in range(40):
        columns, value_counts, labels = random_table(seed)
        order = np.random.default_rng(seed).permutation(len(labels))
        one, other = Data(columns, value_counts, labels), Data(columns[:, order], value_counts, labels[order])
        assert_same_leaves(list(grow(one).pruned().leaves()), list(grow(other).pruned().leaves()))


def test_a_kernel_that_runs_out_of_room_starts_again(monkeypatch):
    tables = [Data(*random_table(seed)) for seed in range(40)]
    roomy = [list(grow(data, 0.3).pruned(1).leaves()) for data in tables]
    monkeypatch.setattr(tree, "ROOM", 1)
    assert [list(grow(data, 0.3).pruned(1).leaves()) for data in tables] == roomy


def test_a_split_with_no_gain_can_still_find_exclusive_or():
    data = Data([[0, 0, 1, 1] * 4, [0, 1, 0, 1] * 4], [2, 2], [0, 1, 1, 0] * 4)
    assert grow(data).pruned().classify([[0, 0, 1, 1], [0, 1, 0, 1]]).tolist() == [0, 1, 1, 0]


def test_a_table_without_attributes_gives_its_majority():
    assert list(grow(Data([], [], [1, 0, 1, 1, 0])).pruned().leaves()) == [((), 1, 5)]


@pytest.mark.parametrize(("column", "labels"), [([0, 2], [0, 1]), ([0, -2], [0, 1]), ([0, 1], [0, -1]), ([], [])])
def test_codes_out_of_range_never_reach_the_kernels(column, labels):
    with pytest.raises(ValueError, match="declared range"):
        Data([column], [2], labels)
