import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.table import Column, Table, extract
from rules.engine.assembly import assemble
from rules.engine.conditions import canonical, match
from rules.engine.notation import parse_rule
from rules.engine.relational import learn, learner_features
from rules.engine.ruleset import Entry
from tests.factories import tagged

NOISE = ["red", "blue", "green", "tall", "short", "old", "new", "big"]
CUES = {"money": ["loan", "cash", "debt"], "river": ["fish", "boat", "reed"]}


def table_of(rows):
    columns = extract([tagged(text) for text, _ in rows], learner_features("xx"))
    senses = Column.of(labels.split() for _, labels in rows)
    return Table(columns, senses, Column.of([["train"]] * len(rows)), np.arange(len(rows)))


def banks(count, seed=0):
    """Each sentence has one cue for its sense, anywhere among other words."""
    chance, rows = random.Random(seed), []
    for sense in chance.choices(list(CUES), [2, 1], k=count):
        words = [*chance.sample(NOISE, 5), chance.choice(CUES[sense]), "*bank"]
        chance.shuffle(words)
        rows.append((" ".join(words), sense))
    return table_of(rows)


def accuracy(rules, table, test):
    word, rows = assemble("bank", table, table.tagged("train"), rules), test.tagged("train")
    return word.decide(test.columns, rows).right(test.senses).bit_count() / len(test)


def test_two_value_sets_explain_unseen_sentences():
    table = banks(120)
    rules = learn(table, table.tagged("train"), 2)
    assert {rule.sense: set(rule.conditions[0].values) for rule in rules} == {s: set(c) for s, c in CUES.items()}
    assert accuracy(rules, table, banks(200, seed=1)) > 0.97


def test_it_finds_a_conjunction_that_no_single_test_gives():
    chance = random.Random(0)
    pairs = [(chance.choice("abc"), chance.choice("pqr"), chance.choice(NOISE)) for _ in range(1500)]
    table = table_of([(f"{a} {gap} *w {gap} {b}", "x" if (a, b) == ("a", "p") else "y") for a, b, gap in pairs])
    rules = learn(table, table.tagged("train"), 5)
    covers = [
        match(rule.conditions, table.columns, table.tagged("train")) for rule in rules if len(rule.conditions) > 1
    ]
    assert table.senses.having("x") in covers


@pytest.mark.parametrize("weight", [None, 1.0], ids=["decisive", "evidence"])
def test_it_learns_what_the_background_misses(weight):
    table, known = banks(150), Entry(*parse_rule("sentence in {fish, boat} THEN river"), weight)
    rules = learn(table, table.tagged("train"), 3, background=[known])
    first = next(rule for rule in rules if rule.sense == "river")
    assert first.conditions[0].values == ("reed",)
    assert accuracy([known, *rules], table, banks(200, seed=1)) > 0.97


def test_a_rejected_rule_does_not_come_back_in_another_set_or_window():
    table = table_of([(f"{word} *come back", "voltar") for word in NOISE] + [(f"{w} *come here", "vir") for w in NOISE])
    rules = learn(table, table.tagged("train"), banned=[parse_rule("bwr_1 = back THEN voltar")])
    assert rules
    assert not any("back" in test.values for rule in rules for test in rule.conditions)


def test_rows_outside_training_change_nothing():
    table, half = banks(80), (1 << 40) - 1
    assert learn(table, half, 5) == learn(table.take(half), half, 5) != learn(table, table.tagged("train"), 5)


sentences = st.lists(st.sampled_from(["a/NN", "b/VB", "Çá/NN", ",/,", '"', "no"]), max_size=3).map(" ".join)
rows = st.tuples(st.builds("{} *w {}".format, sentences, sentences), st.sampled_from(["x", "y", "z", "x y", ""]))


@settings(max_examples=20)
@given(st.lists(rows, min_size=1, max_size=25), st.integers(1, 6))
def test_any_corpus_gives_well_formed_rules_within_the_limits(rows, most):
    table = table_of(rows * 2)
    train = table.tagged("train")
    rules = learn(table, train, most)
    assert len({rule[:2] for rule in rules}) == len(rules) <= most
    for rule in rules:
        assert rule.weight > 0
        assert rule.conditions == canonical(rule.conditions)
        assert len(rule.conditions) <= 3 and all(len(test.values) <= 5 for test in rule.conditions)
        assert (match(rule.conditions, table.columns, train) & table.senses.having(rule.sense)).bit_count() >= 2
    banned = {rule[:2] for rule in rules}
    assert not banned & {rule[:2] for rule in learn(table, train, most, banned=banned)}
