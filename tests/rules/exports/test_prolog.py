"""SWI-Prolog, given the export alone, chooses as our matcher does."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from corpus.features import FEATURES
from rules.engine.ruleset import SenseEntry
from rules.services.exports import export_rules
from tests.factories import add_rule, add_word
from tests.rules.exports.samples import demo, generated, needs, one_rule, table_of, word_rules, write

pytestmark = needs("swipl")
READABLE = [name for name, feature in FEATURES.items() if feature.needs != "wordnet"]


def ask(path, template, goal):
    """Every solution. Atoms come back as their codes, so nothing but the export depends on quoting."""
    query = f"use_module(library(http/json)), findall({template}, ({goal}), All), json_write(user_output, All)"
    command = ["swipl", "-q", "-g", query, "-t", "halt", path]
    done = subprocess.run(
        command, capture_output=True, text=True, input="", env=os.environ | {"LC_ALL": "C"}, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def text(codes):
    return "".join(map(chr, codes))


def compare(pairs, path):
    """Each word with its own instances."""
    by_name = {word.name: (number, instances) for number, (word, instances) in enumerate(pairs)}

    def training(name, features):
        number, instances = by_name[name]
        table = table_of(instances, features & next(word.features for word, _ in pairs if word.name == name))
        return replace(table, ids=table.ids + 1000 * number)

    assert write("prolog", [word for word, _ in pairs], path, training=training) == []
    theirs = [(text(sense), sorted(ids)) for sense, ids in ask(path, "[C, R]", "sense(_, S, R), atom_codes(S, C)")]
    choices = [choice for word, instances in pairs for choice in word.apply(instances)]
    assert theirs == [(choice.sense, sorted(rule.id for rule in choice.rules)) for choice in choices]


def test_each_feature_with_and_without_a_parse(tmp_path):
    rng, parsed = generated(0, 25)
    instances = parsed + generated(1, 10, parsed=False)[1]
    words = [one_rule(rng, name, instances, op) for name in READABLE for op in ("in", "not_in")]
    compare([(word, instances) for word in words], tmp_path / "rules.pl")


def test_order_weights_ties_and_fallback(tmp_path):
    rng, instances = generated(2)
    words = [replace(word_rules(rng, READABLE, instances), name=f"w{number}") for number in range(20)]
    compare([(word, instances) for word in words], tmp_path / "rules.pl")


def test_the_demo(tmp_path):
    compare(demo(), tmp_path / "rules.pl")


@pytest.mark.parametrize("name", ["x\n:- halt(3).", "x\r'). :- halt(3). %\\", "*/ \u2028 \x00 ç"])
def test_names_stay_text(tmp_path, name):
    rng, instances = generated(3, 5)
    word = replace(one_rule(rng, "bwr_1", instances, "in"), name=name, senses=(SenseEntry(name, 1e-05),))
    write("prolog", [word], tmp_path / "rules.pl", head={"corpus": name})
    found = ask(tmp_path / "rules.pl", "[A, B, P]", "prior(W, S, P), atom_codes(W, A), atom_codes(S, B)")
    assert [(text(word), text(sense), prior) for word, sense, prior in found] == [(name, name, 1e-05)]


def test_examples_are_the_tagged_training_instances(corpus, tmp_path):
    rows = [
        ("*come/VB back/RB", "voltar;regressar"),
        ("*come/VB here/RB", "vir"),
        ("*come/VB untagged/RB", ""),
        ("*come/VB unseen/RB", "vir", "dev"),
        ("*come/VB secret/RB", "hidden", "test"),
    ]
    add_rule(add_word(corpus, "come.v", rows), "bwr_1 = back THEN voltar")
    path = tmp_path / "rules.pl"
    path.write_text(written := "".join(export_rules(corpus=corpus, format="prolog").chunks))
    assert not any(word in written for word in ("untagged", "unseen", "secret", "hidden"))
    positive = [["back", "voltar"], ["back", "regressar"], ["here", "vir"]]
    assert ask(path, "[W, S]", "example(I, S), bwr_1(I, W)") == positive
    negative = [["back", "vir"], ["here", "regressar"], ["here", "voltar"]]
    assert ask(path, "[W, S]", "counterexample(I, S), bwr_1(I, W)") == negative
    manual = "assertz(instance(new, 'come.v')), assertz(bwr_1(new, back)), sense(new, S, _)"
    assert ask(path, "S", manual) == ["voltar"]
    assert "'here'" not in "".join(export_rules(corpus=corpus, format="prolog", facts=False).chunks)
