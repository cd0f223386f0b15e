import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.formats.sources import Source
from evaluation.mt.dictionaries import read_glosses
from evaluation.mt.glossary import Glossary, Rendering, glosses_of
from evaluation.services.glosses import add_glosses
from rules.exports.lrx.writer import _lemmas
from rules.services.rulesets import current_rule_set
from tests.factories import add_word
from wsdreview.errors import InputError

CEDICT = "# A dictionary\n門 门 [men2] /gate; doorway (of a house)/CL:個|个[ge4]/to learn a school's way/surname Men/\n"
TABLE = "word,sense,gloss\ncome.v,voltar,retornar; tornar a vir\n"


def read(text):
    return [entry[1:] for entry in read_glosses(Source.of("glosses", text.encode(), "utf-8"))]


def test_cedict_gives_each_definitions_synonyms_under_both_spellings():
    definitions = [["gate", "doorway"], ["learn a school's way"]]
    assert read(CEDICT) == [(word, "", glosses) for glosses in definitions for word in "門门"]


@pytest.mark.parametrize(
    "text",
    [TABLE, "\ufeffMy glosses\n\nTranslation \tWord\tSense\r\nretornar|tornar  a vir\tcome.v\tvoltar\r\n\tgo.v\tir\n"],
)
def test_a_table_as_people_save_it(text):
    assert read(text) == [("come.v", "voltar", ["retornar", "tornar a vir"])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("come,voltar\n", "columns word, sense and gloss"),
        (CEDICT + "门 gate\n", "line 3: expected a CC-CEDICT entry"),
        (TABLE + "come.v,vir,chegar,aparecer\n", "line 3: the row has more cells"),
    ],
)
def test_a_bad_file_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.sampled_from([CEDICT, TABLE]), st.integers(0, 80), st.integers(0, 9), st.text('/[]();,"\n\t x', max_size=4))
def test_a_damaged_file_is_refused_or_gives_whole_entries(text, at, cut, added):
    with contextlib.suppress(InputError):
        assert all(word and glosses and all(glosses) for word, _, glosses in read(text[:at] + added + text[at + cut :]))


def test_codes_and_definitions_are_not_glosses():
    assert glosses_of("38201", "to initiate action in; make active", ["ativar"]) == ["ativar"]
    assert glosses_of("put_down", "quell, crush", []) == ["put down", "quell", "crush"]


@pytest.mark.parametrize(
    ("aligned", "sentence", "senses"),
    [
        ("walls", "", {"wall"}),
        ("wall", "on the great wall", {"great"}),
        ("medicine", "", {"science", "doctor"}),
        ("chinese medicine doctor", "", {"doctor"}),
        ("of", "", set()),
        ("built", "they built walls", {"wall"}),
        ("built", "great _ wall", {"wall"}),
        ("fence", "a fence", set()),
    ],
)
def test_a_translation_maps_to_the_senses_that_fit_best(aligned, sentence, senses):
    glosses = {"wall": ["wall"], "great": ["the Great Wall"], "science": ["medicine of China"]}
    glossary = Glossary(glosses | {"doctor": ["doctor of Chinese medicine"]}, "en")
    free = [word.strip("_") for word in sentence.split()]
    assert glossary.senses(Rendering(sentence, aligned, aligned, free)) == senses


def test_a_language_without_spaces_is_searched_by_character():
    glossary = Glossary({"back": ["回来"], "come": ["来"]}, "zh")
    assert glossary.senses(Rendering("他回来了", "来", "来", list("他回来了"))) == {"back"}


def test_a_dictionarys_synonyms_join_the_sense_that_has_one_of_them(corpus, send):
    word = add_word(corpus, "门", [("*门", "gate"), ("*门", "family")])
    job = send("glosses", CEDICT, language="en")
    assert dict(word.senses.values_list("label", "translations")) == {"gate": ["gate", "doorway"], "family": []}
    assert job.result["unplaced"] == [{"word": "门", "glosses": ["learn a school's way"]}]
    assert send("glosses", CEDICT, language="en").result["added"] == 0


def test_a_table_with_an_unknown_sense_adds_nothing(come, send):
    job = send("glosses", TABLE + "come,sair,partir\n")
    assert job.problems == [{"file": "sent.txt", "line": 3, "reason": "come.v has no sense “sair”"}]
    assert come.senses.get(label="voltar").translations == []


def test_a_gloss_displaces_a_code_in_the_lrx_export_but_not_a_label_that_is_a_translation(corpus, manager):
    word = add_word(corpus, "make.v", [("*make it", "fazer"), ("*make up", "42601")])
    for label, gloss in (("fazer", "feito"), ("fazer", "feita"), ("42601", "inventar")):
        add_glosses(sense=word.senses.get(label=label), glosses=[gloss], actor=manager)
    assert _lemmas(current_rule_set(corpus).words["make.v"]) == {"fazer": "fazer", "42601": "inventar"}
