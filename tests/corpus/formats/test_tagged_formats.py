"""SemCor, all-words XML, CoNLL-U and JSON Lines."""

import re

import pytest

from corpus.formats.completion import completed
from corpus.tagging import get_tagger
from tests.corpus.formats.samples import ALL_WORDS, ALL_WORDS_KEY, CONLLU, JSONL, SEMCOR, marked


@pytest.mark.parametrize("text", [SEMCOR, re.sub(r'="([^"]*)"', r"=\1", SEMCOR)], ids=["xml", "sgml"])
def test_semcor_splits_phrasal_verbs_and_keeps_every_sense(read, text):
    reading = read({"br-x01": text})
    assert [(target.word.name, target.position, target.senses) for target in reading.targets] == [
        ("goat.n", 1, ["goat%1:05:00::"]),
        ("come.v", 2, ["come_back%2:38:00::", "come_back%2:30:00::"]),
    ]
    (passage,) = completed(reading.found, get_tagger("en", reading.tagset))
    assert passage.tokens.forms == ["The", "goats", "came", "back", "with", "them", "."]
    assert passage.tokens.lemma_values[:5] == ["the", "goat", "come", "back", "with"]
    assert passage.tokens.tags == ["DT", "NN", "VB", "", "IN", "PRP", ""]


def test_semcors_false_verb_tags_are_left_to_the_model(read, english):
    reading = read({"a.xml": SEMCOR.replace('cmd="ignore" pos="IN"', 'cmd="done" pos="VB" ot="notag"')})
    (passage,) = completed(reading.found, get_tagger("en", reading.tagset, english))
    assert passage.tokens.tags[1:] == ["NN", "VB", "RB", "IN", "PRP", "."]


@pytest.mark.parametrize(("words", "names"), [("come", ["come.v"]), (" Goat.N ;x", ["goat.n"]), ("come.n", [])])
def test_words_are_chosen_by_lemma_and_part_of_speech(read, words, names):
    assert [target.word.name for target in read({"a.xml": SEMCOR}, words=[words]).targets] == names


def test_all_words_xml_takes_its_senses_from_the_key(read):
    reading = read({"a.data.xml": ALL_WORDS, "answers": ALL_WORDS_KEY})
    assert [(target.word.name, len(target.senses)) for target in reading.targets] == [("give.v", 2), ("hill.n", 1)]
    first = reading.found[0]
    assert (marked(first), first.after, first.tokens.tags[-1]) == ("Goats [gave] up .", "Hills", "PUNCT")


def test_two_files_may_use_the_same_ids(read):
    reading = read({"a.xml": ALL_WORDS, "b.xml": ALL_WORDS.replace("Goats", "Kids")}, words=["give"])
    assert [target.id for target in reading.targets] == ["d000.s000.t000", "b.d000.s000.t000"]


def test_conllu_ranges_and_empty_nodes_are_not_words(read):
    (passage,) = read({"a.txt": CONLLU}).found
    assert passage.tokens.forms == ["Ela", "veio", "de", "o", "mar", "."]
    assert passage.tokens.heads == [1, -1, 4, 4, 1, 1]
    assert (passage.tokens.tags[:2], passage.tokens.tagset) == (["PRON", "VERB"], "ud")
    assert [(target.word.name, target.position) for target in passage.targets] == [("vir.v", 1), ("mar.n", 4)]


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [("\t5\tcase", "\t9\tcase", 6, "HEAD"), ("\tDET\t_", "\tDET", 7, "10 columns"), ("6\t.", "7\t.", 9, "the ID 6")],
)
def test_a_bad_conllu_line_spoils_only_its_sentence(read, old, new, line, reason):
    reading = read({"a.conllu": CONLLU.replace(old, new) + CONLLU})
    assert [(at, reason in text) for at, text in reading.faults] == [(line, True)]
    assert len(reading.found) == 1


@pytest.mark.parametrize(("xpos", "tag"), [("VB", "VB"), ("VMIP3S0", "VERB")])
def test_conllu_xpos_is_used_if_its_tagset_is_known(read, xpos, tag):
    line = f"1\tGo\tgo\tVERB\t{xpos}\t_\t0\troot\t_\tSense=ir\n"
    assert read({"a.conllu": line}).found[0].tokens.tags == [tag]


def test_json_lines_may_be_raw_or_tagged(read):
    reading = read({"a.txt": JSONL})
    assert [marked(passage) for passage in reading.found] == ["She [came] here.", "[Come] back"]
    assert [(target.split, target.confidence) for target in reading.targets] == [("train", None), ("dev", 0.5)]


def test_a_json_number_is_the_sense_as_typed(read):
    assert read({"a.jsonl": '{"word": "go", "sense": 1.10, "text": "Go."}'}).targets[0].senses == ["1.10"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "not JSON"),
        ("[1]", "object"),
        pytest.param("[" * 100_000, "nested", id="deep"),
        ('{"text": "Go."}', "“word”"),
        ('{"word": "go", "tokens": ["Go"], "target": 1}', "“target”"),
        ('{"word": "go", "tokens": ["Go"], "tags": ["VB", "."]}', "“tags”"),
        ('{"word": "go", "tokens": ["Go"], "heads": [3]}', "“heads”"),
        ('{"word": "go", "text": "Go", "split": "exam"}', "split"),
        ('{"word": "go", "text": "Go", "confidence": NaN}', "“confidence”"),
    ],
)
def test_a_bad_json_line_is_named(read, line, reason):
    assert [(at, reason in text) for at, text in read({"a.jsonl": JSONL + line}).faults] == [(3, True)]


def contraction(on_range="_", on_word="_"):
    rows = [("1-2", "Dá-me", on_range), ("1", "Dá", on_word), ("2", "me", "_")]
    return "".join("\t".join([number, form, *"_" * 7, misc]) + "\n" for number, form, misc in rows)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [(contraction(on_range="Sense=give"), 1, "1-2 is not a word"), (contraction(on_word="Sense=a|b"), 2, "Sense=a;b")],
)
def test_a_conllu_sense_is_never_dropped_in_silence(read, text, line, cause):
    ((found, reason),) = read({"a.conllu": text}).faults
    assert found == line
    assert cause in reason


def test_an_underscore_is_no_sense_unless_it_is_escaped(read):
    text = contraction(on_word="Sense=_|SpaceAfter=No") + "\n" + contraction(on_word="Sense=%5F")
    assert [target.senses for target in read({"a.conllu": text}).targets] == [[], ["_"]]


def test_json_lines_with_the_fields_of_a_table_are_read_as_one(read):
    (target,) = read({"a.jsonl": '{"word": "Come.v", "label": "vir|ir", "text": "He came here."}'}).targets
    assert (target.word.name, target.senses) == ("come.v", ["vir", "ir"])
