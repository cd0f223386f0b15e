from collections import Counter

import pytest

from corpus.alignment import Bitext, tag_senses
from corpus.alignment.bitext import Side
from corpus.alignment.lemmas import Readings
from corpus.alignment.tagging import MIN_CONFIDENCE
from corpus.formats.records import parse_words
from corpus.services.parallel import Files
from tests.corpus.alignment.texts import PAIRS


def senses(tags, phrase):
    """How often the occurrences in sentences with this phrase got each sense."""
    found = (tag.translation for tag in tags if phrase in tag.occurrence.tokens.text)
    return Counter(translation and translation.lemma for translation in found)


@pytest.fixture(scope="module")
def tags(english):
    return tag_senses(Bitext(PAIRS, "en", "pt"), parse_words("come.v,get.v,go.v,leave.v,bank.n"))


@pytest.mark.parametrize(
    ("phrase", "sense"),
    [
        ("came here", "vir"),
        ("came back", "voltar"),
        ("will come back", "voltar"),
        ("got up", "levantar"),
        ("got married", "casar"),
        ("got a letter", "receber"),
        ("went there", "ir"),
        ("is going there", "ir"),
        ("left", "partir"),
        ("robbed the bank", "banco"),
        ("painted the bank", "margem"),
    ],
)
def test_the_sense_is_the_lemma_of_the_translation(tags, phrase, sense):
    found = senses(tags, phrase)
    assert list(found) == [sense]
    assert found[sense] >= 10


def test_going_to_before_an_infinitive_is_no_occurrence(tags):
    assert not senses(tags, "going to sing")


def test_a_word_that_the_translation_leaves_out_is_less_certain(english):
    text = Bitext([("Ana came here today.", "Ana aqui hoje."), *PAIRS], "en", "pt")
    omitted, *others = tag_senses(text, parse_words("come.v"), min_confidence=0)
    assert omitted.translation is None or omitted.translation.confidence < MIN_CONFIDENCE
    assert min(tag.translation.confidence for tag in others) > MIN_CONFIDENCE


def test_only_sentences_that_may_hold_a_word_are_parsed(english, monkeypatch):
    text, parsed = Bitext(PAIRS, "en", "pt"), []
    parse = text.source.parse
    monkeypatch.setattr(text.source, "parse", lambda indices: parsed.extend(indices) or parse(indices))
    tag_senses(text, parse_words("bank.n"))
    assert parsed == [index for index, (sentence, _) in enumerate(PAIRS) if "bank" in sentence]


def test_a_phrasal_verb_in_the_translation_is_one_sense(english):
    tags = tag_senses(Bitext([pair[::-1] for pair in PAIRS], "pt", "en"), parse_words("voltar.v,vir.v"))
    assert list(senses(tags, "voltou")) == ["come back"]
    assert list(senses(tags, "veio aqui")) == ["come"]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "It's Tom’s, I'M sure", ["It", "'s", "Tom", "’s", ",", "I", "'M", "sure"]),
        ("en", "We shouldn't've", ["We", "should", "n't", "'ve"]),
        ("en", "O'Dell ain't 'sure' o'clock", ["O'Dell", "ain't", "'", "sure", "'", "o'clock"]),
        ("fr", "l'arbre d'm", ["l'arbre", "d'm"]),
    ],
)
def test_only_english_contractions_are_cut(language, text, words):
    assert Side([], language).split(text) == words


@pytest.mark.parametrize("parsed", [True, False])
def test_a_contracted_verb_is_the_sense_and_not_its_pronoun(english, monkeypatch, parsed):
    if not parsed:
        monkeypatch.setenv("WSDREVIEW_MODELS", "en=")
    subjects = [("Ele é", "He's"), ("Ela é", "She’s"), ("Eu sou", "I'm"), ("Nós somos", "We're"), ("Ana é", "Ana is")]
    traits = [("forte", "strong"), ("feliz", "happy"), ("jovem", "young"), ("pobre", "poor")]
    pairs = [(f"{quem} {como}.", f"{who} {how}.") for quem, who in subjects for como, how in traits]
    pairs += [
        (f"{quem.split()[0]} cantou.", f"{who} sang.")
        for (quem, _), who in zip(subjects, ["He", "She", "I", "We", "Ana"], strict=True)
    ]
    assert senses(tag_senses(Bitext(pairs, "pt", "en"), parse_words("ser.v")), "") == {"be": 20}


def test_without_a_model_the_next_word_stands_in_for_the_particle(monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=")
    tags = tag_senses(Bitext(PAIRS, "en", "pt"), parse_words("come.v"))
    assert not tags[0].occurrence.tokens.tags
    assert list(senses(tags, "came back")) == ["voltar"]
    assert list(senses(tags, "came here")) == ["vir"]


def test_chinese_without_a_model_keeps_the_known_words_whole(monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "zh=")
    assert Side([], "zh", {"中医", "中医院", "理论"}).split("学中医理论 2005年") == ["学", "中医", "理论", "2005", "年"]


def test_a_homograph_may_follow_an_inflection_that_other_words_show():
    lemmas = {f"{stem}a": f"{stem}ar" for stem in ("fal", "cant", "olh")}
    readings = Readings(lemmas | {"volta": "volta", "voltou": "voltar", "mesa": "mesa"}, {"left": ["leave"]})
    assert readings.others("volta") == ["voltar"]
    assert readings.others("mesa") == []
    assert readings.forms_of(["voltar"]) == {"volta", "voltou"}


def test_a_borrowed_stem_may_belong_to_either_lemma_that_borrows_it():
    readings = Readings({"foi": "ser", "fui": "ir", "sou": "ser", "vai": "ir"}, {})
    assert [readings.others(form) for form in ("foi", "sou", "vai")] == [["ir"], [], []]


def test_the_words_of_a_fixed_phrase_are_not_linked_crosswise(data, english):
    pairs = Files([str(data / "parallel-en-pt" / "all.en-pt-BR.tmx")], "en", "pt").read().pairs
    found = senses(tag_senses(Bitext(pairs, "en", "pt"), parse_words("condition.n")), "underlying")
    assert found["condição"] > 10 * found["subjacente"]
