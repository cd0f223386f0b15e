"""Sentences and rule sets, generated or from the demo, on which consumers are compared with our matcher."""

import random
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import rules
from corpus.features import FEATURES, SETTINGS
from corpus.formats.reading import Reading
from corpus.table import Column, Table, extract
from corpus.tokens import Tokens
from rules.engine.assembly import assemble
from rules.engine.conditions import Condition, canonical
from rules.engine.relational import learn
from rules.engine.ruleset import Entry, RuleSet, SenseEntry, WordRules
from rules.exports import FORMATS
from rules.exports.base import Contents
from wsdreview.errors import InputError

HOSTILE = ["o'clock", '"', ",", "Café", "é", "I", "007", "a\\b", "'),halt,('%", "-->", "<b>&", "=1+1", "*", "$", "中"]
LEMMAS = ["back", "to", "the", "Up", "up", ";", *HOSTILE]
SENSES = ["vir", "d'água", 'sair, "já"', "Voltar", "a--b&c", "007"]
TAGS = ["NN", "NNS", "VB", "VBD", "JJ", "RB", "IN", "DT", "CC", "MD", "RP", "TO"]
RELATIONS = [
    "nsubj",
    "nsubjpass",
    "dobj",
    "obj",
    "prt",
    "compound:prt",
    "dative",
    "prep",
    "pobj",
    "obl",
    "nmod:poss",
    "case",
    "det",
    "amod",
    "xcomp",
]


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def sentence(rng, tags=TAGS, parsed=True, lemmas=LEMMAS):
    """Tokens with one target, the verb come, and a full stop."""
    size = rng.randint(1, 10)
    target, some = rng.randrange(size), rng.sample(lemmas, 5)
    words, tagged = rng.choices(some, k=size), rng.choices(tags, k=size)
    words[target], tagged[target] = "come", rng.choice(["VB", "VBD"])
    forms = [*words, "."]
    forms[target] = rng.choice(["come", "Come", "came", "CAME"])
    tokens = Tokens(" ".join(forms), forms, [*words, "."], [*tagged, "."], tagset="penn")
    if parsed:
        order = rng.sample(range(size + 1), size + 1)
        heads = {order[0]: -1}
        for number, at in enumerate(order[1:], 1):
            heads[at] = target if target in heads and rng.random() < 0.5 else rng.choice(order[:number])
        tokens.heads = [heads[at] for at in range(size + 1)]
        tokens.relations = ["ROOT" if head < 0 else rng.choice(RELATIONS) for head in tokens.heads]
    return tokens, target


def condition(rng, name, instances):
    """With values that the feature has in some of the instances, so that it holds in some."""
    seen = [value for instance in instances for value in FEATURES[name].read(*instance) or ()] or ["never"]
    return Condition(name, rng.choice(["in", "in", "not_in"]), tuple(rng.choices(seen, k=rng.randint(1, 3))))


def word_rules(rng, features, instances, count=14):
    entries = {}
    while len(entries) < count:
        try:
            conditions = canonical(condition(rng, name, instances) for name in rng.sample(features, rng.randint(1, 2)))
        except InputError:
            continue
        # Round weights make ties.
        weight = rng.choice([None, rng.choice([-1.0, 0.5, 1.0]), round(rng.uniform(-1, 3), 3)])
        entries[conditions] = Entry(conditions, rng.choice(SENSES), weight, len(entries) + 1)
    senses = (SenseEntry(SENSES[0], 0.5), *(SenseEntry(label, rng.choice([0, 0.5, -0.5])) for label in SENSES[1:]))
    return WordRules("come.v", "come", "v", senses, tuple(entries.values()))


def one_rule(rng, name, instances, op):
    entry = Entry(canonical([condition(rng, name, instances)._replace(op=op)]), "yes", None, 1)
    return WordRules(f"{name} {op}", "come", "v", (SenseEntry("no"), SenseEntry("yes")), (entry,))


def generated(seed, size=60, **options):
    rng = random.Random(seed)
    return rng, [sentence(rng, **options) for _ in range(size)]


def table_of(instances, features, senses=None):
    senses = Column.of(senses or [[]] * len(instances))
    return Table(
        extract(instances, features), senses, Column.of([["train"]] * len(instances)), np.arange(len(instances))
    )


@cache
def demo():
    """Each of the demo's words with a rule set of tree rules and learnt evidence, and its instances."""
    passages = [passage for _, passage in Reading([Path(rules.__file__).parent / "demo"]).passages()]
    features = [name for name, feature in FEATURES.items() if feature.needs != "wordnet" and name != "context"]
    words = []
    for name in sorted({target.word.name for passage in passages for target in passage.targets}):
        found = [(passage.tokens, one) for passage in passages for one in passage.targets if one.word.name == name]
        instances = [(tokens, one.position) for tokens, one in found]
        table = table_of(instances, features, [one.senses for _, one in found])
        learnt = learn(table, table.tagged("train"), max_rules=25)
        paper = [rule for rule in learnt if {test.feature for test in rule.conditions} <= {*SETTINGS["S4"]}]
        decisive = [rule._replace(weight=None) for rule in paper[:4]]
        entries = [*decisive, *(rule for rule in learnt if rule not in paper[:4])]
        entries = [rule._replace(id=number) for number, rule in enumerate(entries, 1)]
        words.append((assemble(name, table, table.tagged("train"), entries, *name.split(".")), instances))
    return words


def write(format, words, path, tagset="penn", **contents):
    """Writes the export, and returns its caveats."""
    rule_set = RuleSet("en", tagset, {word.name: word for word in words})
    chunks, caveats = FORMATS[format].write(Contents(rule_set, **contents))
    path.write_text("".join(chunks), encoding="utf-8")
    return caveats


def without(word, caveats):
    gone = {caveat.rule for caveat in caveats if caveat.left_out and caveat.word == word.name}
    return replace(word, rules=tuple(rule for rule in word.rules if rule not in gone))


def ours(word, instances):
    return [choice.sense for choice in word.apply(instances)]
