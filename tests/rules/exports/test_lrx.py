"""lrx-comp and lrx-proc choose as our matcher does with the rules that the export keeps."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

from rules.engine.notation import parse_rule
from rules.engine.ruleset import Entry, RuleSet, SenseEntry, WordRules
from rules.exports.base import Contents
from rules.exports.lrx import writer
from rules.exports.places import PLACES
from tests.factories import tagged
from tests.rules.exports.samples import LEMMAS, demo, generated, needs, one_rule, ours, without, word_rules, write

DTD = Path("/usr/share/apertium-lex-tools/lrx.dtd")
ENGLISH = Path("/usr/share/apertium/apertium-eng-spa")
pytestmark = needs("lrx-comp", "lrx-proc")

TAGS = {"NN": "n.sg", "NNS": "n.pl", "VB": "vblex.inf", "VBD": "vblex.past", "JJ": "adj", "RB": "adv", "IN": "pr"}
TAGS |= {"DT": "det.def.sp", "CC": "cnjcoo", "MD": "vaux.pres"}
ALL_TAGS = TAGS | {"VBZ": "vblex.pri.p3.sg", "VBP": "vblex.pres", "VBG": "vblex.ger", "VBN": "vblex.pp", ".": "sent"}
PRONOUNS = {"i": "p1.mf.sg", "we": "p1.mf.pl", "you": "p2.mf.sp", "he": "p3.m.sg", "she": "p3.f.sg"}
PRONOUNS |= {"it": "p3.nt.sg", "they": "p3.mf.pl"}
# lrx-proc matches a token with any of these characters to nothing, not even a wildcard. "I" must be a pronoun.
PLAIN = [lemma for lemma in LEMMAS if not set(lemma) & set("*<>\\I")] + ["&amp;--"]
LINEAR = [name for name in PLACES if name not in ("form", "rel", "sentence", "near_5", "near_10")]
# lrx-comp is slow over content words, which are all written alike.
SAMPLED = [name for name in LINEAR if "cw" not in name] + ["cwr_1", "pcwl_1", "cwl_4", "pcwr_5"]


def run(*command, given=""):
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", timeout=120)
    # lrx-comp reports its size there, as "3: 27@32".
    assert (done.returncode, re.sub(r"\d+: \d+@\d+\n", "", done.stderr)) == (0, "")
    return done.stdout


def compiled(words, folder):
    caveats = write("lrx", words, folder / "rules.lrx")
    etree.DTD(DTD).assertValid(etree.parse(folder / "rules.lrx"))
    run("lrx-comp", folder / "rules.lrx", folder / "rules.bin")
    return caveats


def reading(lemma, tag):
    tags = ALL_TAGS.get(tag, "sym")
    if lemma.lower() in PRONOUNS:
        lemma, tags = "prpers", f"prn.subj.{PRONOUNS[lemma.lower()]}"
    return re.sub(r"[\\^$/<>@\[\]{}]", r"\\\g<0>", lemma) + "".join(f"<{tag}>" for tag in tags.split("."))


def theirs(word, instances, folder):
    """The sentences go as one stream, as a bilingual dictionary would leave them, so a rule could cross their ends."""
    senses = "/".join(f"{sense.label}<target>" for sense in reversed(word.senses))
    units = [
        f"^{reading(lemma, tag)}/{senses if at == target else 'x<n>'}$"
        for tokens, target in instances
        for at, (lemma, tag) in enumerate(zip(tokens.lemmas, tokens.tags, strict=True))
    ]
    return re.findall(r"/([^/]+)<target>", run("lrx-proc", folder / "rules.bin", given=" ".join(units) + "\n"))


def renamed(word, instances, lemma):
    """The same under another lemma, so that one file holds many rule sets."""
    swapped = [(replace(t, lemmas=[*t.lemmas[:at], lemma, *t.lemmas[at + 1 :]]), at) for t, at in instances]
    return replace(word, name=lemma, lemma=lemma), swapped


def compare(pairs, folder):
    caveats = compiled([word for word, _ in pairs], folder)
    kept = [without(word, caveats) for word, _ in pairs]
    for word, (_, instances) in zip(kept, pairs, strict=True):
        assert theirs(word, instances, folder) == ours(word, instances), [rule.text for rule in word.rules]
    return sum(len(word.rules) for word in kept) / sum(len(word.rules) for word, _ in pairs)


@pytest.mark.parametrize("op", ["in", "not_in"])
def test_each_feature_holds_where_it_does_here(tmp_path, op):
    rng, instances = generated(op, 30, tags=list(TAGS), parsed=False, lemmas=PLAIN)
    pairs = [renamed(one_rule(rng, name, instances, op), instances, name) for name in SAMPLED]
    assert compare(pairs, tmp_path) > 0.9


def test_order_weights_ties_and_hostile_values(tmp_path):
    rng, instances = generated(1, tags=list(TAGS), parsed=False, lemmas=PLAIN)
    features = [name for name in LINEAR if "cw" not in name]
    pairs = [renamed(word_rules(rng, features, instances), instances, f"w{number}") for number in range(6)]
    assert compare(pairs, tmp_path) > 0.5


def test_the_demo(tmp_path):
    """With the rules that are said to be exact, on the sentences that end where Apertium ends them."""
    pairs = []
    for word, instances in demo():
        inexact = {caveat.rule for caveat in writer.write(Contents(RuleSet("en", "penn", {"": word}))).caveats}
        senses = tuple(sense._replace(prior=min(sense.prior, word.senses[0].prior)) for sense in word.senses)
        word = replace(word, senses=senses, rules=tuple(rule for rule in word.rules if rule not in inexact))
        ends = [[at for at, lemma in enumerate(tokens.lemmas) if lemma in ".?!"] for tokens, _ in instances]
        pairs.append((word, [one for one, end in zip(instances, ends, strict=True) if end == [len(one[0].forms) - 1]]))
    assert sum(len(word.rules) for word, _ in pairs) > 30 and sum(len(instances) for _, instances in pairs) > 700
    assert compare(pairs, tmp_path) == 1


def word_of(*texts, senses=("vir", "voltar", "sair"), weight=None):
    entries = tuple(Entry(*parse_rule(text), weight, number) for number, text in enumerate(texts, 1))
    return WordRules("come.v", "come", "v", tuple(map(SenseEntry, senses)), entries)


@pytest.mark.skipif(not ENGLISH.is_dir(), reason="needs apertium-eng-spa")
def test_after_apertiums_own_analyser_and_tagger(tmp_path):
    word = word_of("bwl_1 = they THEN a", "col_5 = town THEN b", "bwr_2 = quickly THEN c", senses=("none", *"abc"))
    compiled([word], tmp_path)
    text = "They came. He came to the big town. He came. Quickly he left the town. He came xyzzy quickly."
    analysed = run("lt-proc", ENGLISH / "eng-spa.automorf.bin", given=run("apertium-destxt", given=text))
    stream = run("apertium-tagger", "-g", ENGLISH / "eng-spa.prob", given=analysed)
    stream = re.sub(r"\^(come<[^$]*)\$|\^([^$]*)\$", lambda unit: _translated(*unit.groups()), stream)
    assert re.findall(r"/(\w+)<target>", run("lrx-proc", tmp_path / "rules.bin", given=stream)) == [
        "a",
        "b",
        "none",
        "c",
    ]


def _translated(target, other):
    return f"^{target}/c<target>/b<target>/a<target>/none<target>$" if target else f"^{other}/{other}$"


@pytest.mark.parametrize("test", ["= x{}", "!= x{}"])
def test_rules_too_many_to_order_lose_the_last(tmp_path, test):
    texts = [f"right_3 {test.format(n)} THEN {('voltar', 'sair')[n % 2]}" for n in range(90)]
    instances = [tagged(f"*come/VB x{n}/NN x{(n + step) % 90}/NN ./.") for n in range(90) for step in (1, 2)]
    assert 0.3 < compare([(word_of(*texts), instances)], tmp_path) < 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("obj = money THEN vir", "no parse"),
        ("pbwr_1 = rp THEN vir", "no tag"),
        ("bwr_1 = * THEN vir", "plain text"),
        ("bwr_1 = <b> THEN vir", "plain text"),
        ("bwr_1 = a\\b THEN vir", "plain text"),
        ("near_10 = home THEN vir", "more than 100"),
        ("bwl_1 = . THEN vir", "No sentence"),
    ],
)
def test_what_is_left_out_heads_the_file(tmp_path, text, reason):
    (caveat,) = compiled([word_of(text)], tmp_path)
    assert caveat.left_out and reason in caveat.reason
    assert str(caveat) in (written := (tmp_path / "rules.lrx").read_text()) and 'c="R1"' not in written


def test_the_longest_rules_give_way_when_the_file_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_MATCHES", 500)
    caveats = compiled([word_of("cwr_1 = back THEN voltar", "bwr_2 = back THEN voltar")], tmp_path)
    assert [(caveat.rule.id, caveat.left_out) for caveat in caveats] == [(1, True)]


def test_a_fallback_that_the_priors_do_not_give_is_reported(tmp_path):
    word = word_of("bwr_1 = out THEN sair", weight=1.0)
    word = replace(word, senses=(SenseEntry("vir"), SenseEntry("sair", 0.2)))
    (caveat,) = compiled([word], tmp_path)
    assert caveat.rule is None and "“sair”, not the fallback “vir”" in caveat.reason


def test_senses_that_differ_only_in_case_are_reported(tmp_path):
    (caveat,) = compiled([word_of(senses=("vir", "Vir"))], tmp_path)
    assert "only in case" in caveat.reason


def test_a_sense_selects_its_translation_unless_another_shares_it(tmp_path):
    translations = {"1": ("vir",), "2": ("sair", "partir"), "3": ("Sair",), "a/b": ()}
    senses = tuple(SenseEntry(label, translations=words) for label, words in translations.items())
    (caveat,) = compiled([replace(word_of(), senses=senses)], tmp_path)
    assert set(etree.parse(tmp_path / "rules.lrx").xpath("//select/@lemma")) == {"vir", "2", "3"}
    assert "“a/b” is never chosen" in caveat.reason
