from collections import Counter

import numpy as np
import pytest

from corpus.features import SETTINGS
from corpus.table import Column, Table
from rules.engine.conditions import Condition, canonical
from rules.engine.findings import weighted
from rules.engine.outline import Outline
from rules.engine.plan import Plan
from rules.engine.selection import Thresholds, passes_filter
from rules.engine.study import study, tree_answers


def table_of(rows):
    """Each row is ({feature: value}, senses, split). Features that it lacks are unknown."""
    columns = {name: Column.of([row[0][name]] if name in row[0] else None for row in rows) for name in Plan().features}
    return Table(columns, Column.of(row[1] for row in rows), Column.of([row[2]] for row in rows), np.arange(len(rows)))


def random_rows(seed):
    random = np.random.default_rng(seed)
    rows = []
    for _ in range(150):
        names = [name for name in ("bwr_1", "pbwr_1", "bwl_1", "col_5", "obj", "cwr_1") if random.random() < 0.85]
        values = {name: f"v{int(9 * random.random() ** 3)}" for name in names}
        sense = values.get("bwr_1", "v0") if random.random() < 0.6 else values.get("obj", "v1")
        senses = [[sense], [sense, "other"], ["other", sense], []][random.choice(4, p=[0.8, 0.08, 0.08, 0.04])]
        rows.append((values, senses, random.choice(["train", "dev", "test"], p=[0.8, 0.1, 0.1])))
    return rows


def naive_data(rows, min_count):
    train = [(values, senses) for values, senses, split in rows if split == "train" and senses]
    sizes = Counter(senses[0] for _, senses in train)
    train = [(values, senses) for values, senses in train if sizes[senses[0]] >= 3]
    together = Counter((pair, senses[0]) for values, senses in train for pair in values.items())
    frequent = {pair for (pair, _), count in together.items() if count >= min_count}
    return [(dict(values.items() & frequent), senses) for values, senses in train]


def naive_tables(data, conditions, sense):
    cells = Counter()
    for values, senses in data:
        known = all(condition.feature in values for condition in conditions)
        met = all(values.get(feature, wanted) == wanted for feature, _, (wanted,) in conditions)
        cells[known, met, sense in senses] += 1
    return [tuple(cells[known, met, right] for met in (1, 0) for right in (1, 0)) for known in (1, 0)]


@pytest.mark.parametrize("seed", range(4))
def test_every_origin_agrees_with_a_naive_count(seed):
    rows = random_rows(seed)
    findings, data = study(table_of(rows), Plan()), {count: naive_data(rows, count) for count in (1, 3)}
    size = len(data[1])
    majority_error = size - max(Counter(sense for _, senses in data[1] for sense in senses).values()), size
    assert len(findings.trees) == 20
    assert findings.sample.instances == size
    assert len(findings.rules) > 10
    selected = Counter()
    for (conditions, sense), sources in findings.rules.items():
        assert canonical(conditions) == conditions
        for source in sources:
            assert [source.known, source.unknown] == naive_tables(data[source.min_count], conditions, sense)
            assert source.known.right
            assert source.selected == passes_filter(source.known, majority_error, Thresholds())
            assert {condition.feature for condition in conditions} <= set(SETTINGS[source.setting])
            selected[source.setting, source.min_count, source.confidence] += source.selected
    assert selected == Counter({tree[:3]: tree.selected for tree in findings.trees})


def test_each_rule_is_a_branch_of_its_stored_tree():
    findings = study(table_of(random_rows(0)), Plan())
    outlines = {tree[:3]: Outline.unpack(tree.structure) for tree in findings.trees}
    for (conditions, sense), sources in findings.rules.items():
        for source in sources:
            outline = outlines[source.setting, source.min_count, source.confidence]
            path = outline.path(conditions)
            assert (len(path), outline.steps[path[-1]].sense) == (len(conditions) + 1, sense)


def test_other_splits_have_no_influence():
    rows = random_rows(1)
    assert study(table_of(rows), Plan()) == study(table_of([row for row in rows if row[2] == "train"]), Plan())


def test_one_frequent_sense_gives_no_tree():
    findings = study(table_of([({"bwr_1": "a"}, ["x"], "train")] * 9 + [({"bwr_1": "b"}, ["y"], "train")] * 2), Plan())
    assert (findings.trees, findings.rules, findings.sample) == ([], {}, (11, 2, 9, 1, 9))


def test_a_setting_with_no_feature_in_the_data_is_skipped_and_blank_values_are_unknown():
    rows = [({"bwr_1": value}, [sense], "train") for value, sense in ["ax", "by", " z"]] * 5
    findings = study(table_of(rows), Plan())
    assert {tree.setting for tree in findings.trees} == {"S1", "S2", "S3", "S4"}
    assert {conditions[0].values for conditions, _ in findings.rules} == {("a",), ("b",)}


def test_a_tree_answers_instances_with_values_that_it_never_saw():
    train = table_of([({"bwr_1": "back"}, ["voltar"], "train")] * 4 + [({"bwr_1": "here"}, ["vir"], "train")] * 6)
    asked = table_of([(values, [], "test") for values in ({"bwr_1": "new"}, {"bwr_1": "back"}, {})])
    assert tree_answers(train, asked.columns, 3) == ["vir", "voltar", "vir"]


def test_weighted_rules_keep_their_order_and_get_both_tables():
    rows = [({"bwr_1": "a"}, ["x"], "train"), ({"bwr_1": "b"}, ["y"], "train"), ({}, ["y"], "train")]
    rule = (Condition("bwr_1", "not_in", ("a",)),), "y"
    (source,) = weighted(table_of(rows), [(*rule, 1.5)]).rules[rule]
    assert (source.known, source.unknown, source.weight, source.order) == ((1, 0, 0, 1), (1, 0, 0, 0), 1.5, 1)
