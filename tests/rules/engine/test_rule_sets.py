import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from corpus.table import Column, Table
from rules.engine.assembly import Ranked, assemble, in_order
from rules.engine.conditions import Condition, canonical, to_json
from rules.engine.document import describe_words, from_document, load
from rules.engine.notation import parse_rule
from rules.engine.ruleset import Entry, RuleSet, SenseEntry, WordRules
from rules.engine.weights import MIN_WEIGHT, PRIOR_RIDGE, fit_weights
from wsdreview.errors import InputError

SENSES = ["x", "y", "z"]
values = st.lists(st.sampled_from("abc"), min_size=1, max_size=2, unique=True)
instances = st.fixed_dictionaries(
    {"bwr_1": st.none() | values.map(lambda found: found[:1]), "near_5": st.none() | st.just([]) | values}
)
conditions = st.builds(Condition, st.sampled_from(["bwr_1", "near_5"]), st.sampled_from(["in", "not_in"]), values)
quarters = st.integers(1, 8).map(lambda count: count / 4)
entries = st.builds(
    Entry,
    st.lists(conditions, min_size=1, unique_by=lambda condition: condition.feature).map(canonical),
    st.sampled_from(SENSES),
    st.none() | quarters | quarters,
    st.none(),
)
words = st.builds(
    lambda priors, rules: WordRules("w", "w", "", tuple(map(SenseEntry, SENSES, priors, strict=True)), tuple(rules)),
    st.tuples(quarters, quarters, quarters),
    st.lists(entries, max_size=6),
)


def obvious_choice(word, instance):
    matching = [
        rule
        for rule in word.rules
        if all(
            instance[feature] is not None and bool(set(instance[feature]) & set(wanted)) == (op == "in")
            for feature, op, wanted in rule.conditions
        )
    ]
    if decisive := [rule for rule in matching if rule.weight is None]:
        return decisive[0].sense, decisive[:1]
    if not matching:
        return word.senses[0].label, []
    best = max(word.senses, key=lambda s: s.prior + sum(rule.weight for rule in matching if rule.sense == s.label))
    return best.label, sorted(matching, key=lambda rule: (rule.sense != best.label, -rule.weight))


@given(words, st.lists(instances, max_size=20))
def test_choices_are_those_of_the_obvious_implementation(word, rows):
    columns = {name: Column.of(row[name] for row in rows) for name in ("bwr_1", "near_5")}
    assert [tuple(choice) for choice in word.choose(columns, len(rows))] == [obvious_choice(word, row) for row in rows]


def document_of(word):
    rules = [
        {"word": "w", "sense": r.sense, "weight": r.weight, "conditions": to_json(r.conditions)} for r in word.rules
    ]
    return describe_words(RuleSet("en", "penn", {"w": word}), {}) | {"rules": rules}


@given(words)
def test_a_rule_set_survives_its_document(word):
    assert from_document(json.loads(json.dumps(document_of(word)))) == RuleSet("en", "penn", {"w": word})


BACK = WordRules("w", "w", "", (SenseEntry("x"),), (Entry(*parse_rule("bwr_1 = back THEN x")),))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.pop("format"), "not a rule set"),
        (lambda d: d.update(format_version=2), "format version 2"),
        (lambda d: d["rules"][0].update(weight="heavy"), r"rules\[0\].weight"),
        (lambda d: d["rules"][0].update(weight=float("nan")), r"rules\[0\].weight"),
        (lambda d: d["rules"][0].update(word="v"), "“words” does not list"),
        (lambda d: d["rules"][0].update(sense="q"), "do not include “q”"),
        (lambda d: d["rules"][0]["conditions"][0].update(feature="bwr1"), "Did you mean “bwr_1”"),
        (lambda d: d["words"].append(d["words"][0]), "twice"),
    ],
)
def test_a_faulty_document_is_refused_with_its_cause(tmp_path, change, message):
    document = document_of(BACK)
    change(document)
    (tmp_path / "rules.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=f"rules.json: .*{message}"):
        load(tmp_path / "rules.json")


@pytest.mark.parametrize("content", [b"", b'{"format":', b"\xff\x00\x01", b"[" * 100_000], ids=range(4))
def test_a_file_that_is_not_json_is_refused(tmp_path, content):
    (tmp_path / "rules.json").write_bytes(content)
    with pytest.raises(InputError, match="not valid JSON"):
        load(tmp_path / "rules.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_saved_by_windows_tools_loads(tmp_path, encoding):
    (tmp_path / "rules.json").write_text(json.dumps(document_of(BACK)), encoding)
    assert load(tmp_path / "rules.json").words["w"] == BACK


def test_rejected_rules_in_an_export_are_not_applied():
    document = document_of(BACK)
    document["rules"][0]["status"] = "rejected"
    assert from_document(document).words["w"].rules == ()


@given(st.integers(0, 10**6))
def test_fitted_weights_are_the_optimum(seed):
    random = np.random.default_rng(seed)
    matches, senses = (random.random((5, 30)) < 0.4).astype(float), random.integers(3, size=5)
    credit, anchors = random.dirichlet([0.2] * 3, 30).T * random.integers(1, 50, 30), random.random(5)
    shares = (credit.sum(axis=1) + 0.5) / (credit.sum() + 1.5)

    def loss(flat):
        totals = np.array([flat[s] + (flat[3:] * (senses == s)) @ matches for s in range(3)])
        penalty = PRIOR_RIDGE * ((flat[:3] - np.log(shares)) ** 2).sum() + 2 * ((flat[3:] - anchors) ** 2).sum()
        return penalty / 2 - (credit * special.log_softmax(totals, axis=0)).sum()

    best = optimize.minimize(loss, np.ones(8), bounds=[(None, None)] * 3 + [(MIN_WEIGHT, None)] * 5)
    fit = fit_weights(matches, senses, credit, 2.0, anchors)
    assert fit.weights.min() >= MIN_WEIGHT
    assert loss(np.concatenate(fit)) <= best.fun + 0.01


def table_of(rows):
    columns = {"bwr_1": Column.of([row[0]] for row in rows), "bwl_1": Column.of([row[1]] for row in rows)}
    return Table(columns, Column.of([row[2]] for row in rows), Column.of([["train"]] * len(rows)), np.arange(len(rows)))


def test_order_is_rank_then_lower_bound_then_length():
    table = table_of(["apx"] * 20 + ["apy", "bqy", "bqy"])
    texts = ["bwr_1 = b THEN y", "bwr_1 = b AND bwl_1 = q THEN y", "bwr_1 = a THEN x", "bwl_1 = p THEN y"]
    short, long, sure, poor = (Entry(*parse_rule(text)) for text in texts)
    train = table.tagged("train")
    assert in_order(map(Ranked, [short, long, sure, poor]), table, train) == [sure, long, short, poor]
    assert in_order([Ranked(short), Ranked(sure), Ranked(poor, 1)], table, train) == [poor, sure, short]


def test_evidence_is_fitted_on_what_decisive_rules_leave():
    table = table_of(["apx"] * 30 + ["bpy"] * 8 + ["bqx"] * 10)
    evidence, decisive = Entry(*parse_rule("bwl_1 = p THEN y"), 0.0), Entry(*parse_rule("bwr_1 = a THEN x"))
    train = table.tagged("train")
    alone, after = (assemble("w", table, train, rules) for rules in ([evidence], [decisive, evidence]))
    assert after.rules[1].weight > alone.rules[0].weight
    assert after.decide(table.columns, train).right(table.senses) == train
