"""spaCy's matchers, driven by the manual's own lines, choose as our matcher does."""

import json
import re
from pathlib import Path

import pytest

from corpus.features import FEATURES
from rules.engine.notation import parse_rule
from rules.engine.ruleset import Entry, SenseEntry, WordRules
from tests.rules.exports.samples import demo, generated, one_rule, ours, word_rules, write

EXPRESSIBLE = [name for name, feature in FEATURES.items() if feature.needs != "wordnet" and name != "context"]
MANUAL = Path(__file__).parents[3] / "docs" / "exports.md"


@pytest.fixture
def theirs(tmp_path):
    """`theirs(words, instances)` gives each word's senses for the instances, which spaCy gets as one document."""
    import spacy
    from spacy.tokens import Doc

    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.S)[1], lines := {})
    vocab = spacy.blank("en").vocab

    def as_doc(tokens):
        heads = [at if head < 0 else head for at, head in enumerate(tokens.heads)]
        return Doc(vocab, tokens.forms, lemmas=tokens.lemmas, tags=tokens.tags, heads=heads, deps=tokens.relations)

    def choices(words, instances):
        assert write("spacy", words, tmp_path / "rules.json") == []
        senses = lines["Senses"](vocab, tmp_path / "rules.json")
        text, start, chosen = Doc.from_docs([as_doc(tokens) for tokens, _ in instances]), 0, {}
        for tokens, target in instances:
            for at, name, sense in senses(text[start : start + len(tokens.forms)]):
                if at == target:
                    chosen.setdefault(name, []).append(sense)
            start += len(tokens.forms)
        return chosen

    return choices


@pytest.mark.parametrize("op", ["in", "not_in"])
def test_each_feature_holds_where_it_does_here(theirs, op):
    rng, instances = generated(op, 120)
    words = [one_rule(rng, name, instances, op) for name in EXPRESSIBLE]
    expected = {word.name: ours(word, instances) for word in words}
    assert theirs(words, instances) == expected
    assert sum(len(set(senses)) == 2 for senses in expected.values()) > 0.85 * len(words)


@pytest.mark.parametrize("seed", range(6))
def test_order_weights_ties_and_fallback(theirs, seed):
    rng, instances = generated(seed)
    word = word_rules(rng, EXPRESSIBLE, instances)
    assert theirs([word], instances) == {word.name: ours(word, instances)}


def test_the_demo(theirs):
    for word, instances in demo():
        assert theirs([word], instances) == {word.name: ours(word, instances)}


def test_what_spacy_lacks_is_listed_in_the_file(tmp_path):
    texts = ["obj_class = noun.food", "context = bank", "bwr_1 = back"]
    entries = tuple(Entry(parse_rule(text)[0], "vir", None, number) for number, text in enumerate(texts))
    write("spacy", [WordRules("come.v", "come", "v", (SenseEntry("vir"),), entries)], tmp_path / "rules.json")
    written = json.loads((tmp_path / "rules.json").read_text())
    assert [(caveat["rule"], caveat["left_out"]) for caveat in written["caveats"]] == [(0, True), (1, True)]
    assert "WordNet" in written["caveats"][0]["reason"]
    assert [rule["id"] for rule in written["words"][0]["rules"]] == [2]
