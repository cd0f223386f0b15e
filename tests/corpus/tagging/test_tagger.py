import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.tagging import get_tagger, language_code
from corpus.tagging.guess import plain_language, usual_language
from corpus.tagging.locate import has_pos
from corpus.tagging.tags import ASK, OTHER, guess_tagset
from corpus.tagging.text import sentence_spans
from corpus.tokens import Tokens
from wsdreview.errors import InputError


def test_a_model_gives_every_layer(english):
    tagger = get_tagger("en", model=english)
    (tokens,) = tagger.tag(["She took the train."])
    assert (tokens.lemmas[1], tokens.tags[1], tokens.tagset) == ("take", "VBD", "penn")
    assert (tokens.heads[3], tokens.relation_values[3]) == (1, "obj")
    assert tagger.layers == {"tokens", "tags", "parse"}
    assert [has_pos(tokens, 1, pos) for pos in ("v", "", "n")] == [True, True, False]


def test_without_a_model_there_are_tokens_and_lemmas():
    tagger = get_tagger("pt", model="not_installed")
    (tokens,) = tagger.tag(["Eles voltaram."])
    assert (tokens.lemmas[1], tokens.tags, tokens.heads, tagger.layers) == ("voltar", [], [], {"tokens"})


def test_a_language_that_no_library_knows_still_has_tokens():
    assert next(get_tagger("qqq").tag(["Aba, Ubu!"])).lemmas == ["aba", ",", "ubu", "!"]


def test_own_tokens_and_tags_are_kept(english):
    own = Tokens("She gave it up", ["She", "gave", "it", "up"], ["", "GIVE", "", ""], ["", "VB", "PRP", ASK])
    own.tagset = "penn"
    (tokens,) = get_tagger("en", "penn", english).complete([own])
    assert (tokens.forms, tokens.lemmas[:2], tokens.tags) == (own.forms, ["she", "GIVE"], ["", "VB", "PRP", "RP"])
    assert tokens.heads[0] == 1


def test_text_is_tagged_in_the_tagset_asked_for(english, chinese):
    assert next(get_tagger("en", "ud", english).tag(["She ran."])).tags == ["PRON", "VERB", "PUNCT"]
    assert next(get_tagger("zh", "pku", chinese).tag(["他们学习。"])).tags == ["r", "v", "w"]
    assert next(get_tagger("en", OTHER, english).tag(["She ran."])).tags == []


def test_tags_of_another_tagset_are_converted_without_a_model():
    own = Tokens("Dogs ran", ["Dogs", "ran"], tags=["NNS", "VBD"], tagset="penn")
    assert next(get_tagger("en", "ud", "").complete([own])).tags == ["NOUN", "VERB"]


@pytest.mark.parametrize(
    ("tags", "tagset"),
    [
        ("DT NN VBZ .", "penn"),
        ("DET NOUN", "ud"),
        ("n v w", "pku"),
        ("NN VV PU", "ctb"),
        ("NCFS", OTHER),
        ("", ""),
    ],
)
def test_a_tagset_is_recognised(tags, tagset):
    assert guess_tagset(tags.split()) == tagset


def test_a_marked_span_is_one_token():
    assert get_tagger("zh", model="").split("学中医了", [(1, 3)]).forms == ["学", "中医", "了"]
    assert get_tagger("en", model="").split("undo it", [(2, 4)]).forms == ["un", "do", "it"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. Smith at 3.5 km.", '"Why?" he asked.', "Nobody knew!"],
        ["It works ( mostly . )", "Try it , e.g. today ."],
        ["他来了。", "“好！”", "走吧"],
    ],
)
def test_sentences_are_told_apart(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_context_is_the_distinct_lemmas_of_a_text():
    assert get_tagger("en", model="").context("Dogs barked. Cats hid. Dogs hid.") == ["dog", "bark", "cat", "hide"]


def test_languages_are_named_and_told():
    assert [language_code(name) for name in ("pt-BR", "Chinese", " EN ")] == ["pt", "zh", "en"]
    with pytest.raises(InputError):
        language_code("../x")
    short = "Ela não voltou com o pai."
    assert (plain_language(short), usual_language(short), plain_language(short * 9)) == ("", "pt", "pt")
    assert (plain_language("これは本です"), usual_language("Go.")) == ("ja", "en")


def test_asking_for_a_model_does_not_load_spacy():
    code = "import sys, corpus.tagging as t; t.model_installed('en'); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_token_that_the_text_lacks_is_not_found_in_a_later_word():
    forms = ["Saiu", "de", "o", "banco", "e", "desceu", "a", "o", "outro", "banco", "."]
    tokens = Tokens("Saiu do banco e desceu ao outro banco.", forms)
    assert [tokens.spans()[at] for at in (3, 5, 9)] == [(8, 13), (16, 22), (32, 37)]
    written = "".join(form + " " * spaced for form, spaced in zip(forms, tokens.spaces(), strict=True))
    assert written == "Saiu de o banco e desceu ao outro banco."


@given(st.text("ab -", max_size=20), st.lists(st.text("ab-", min_size=1, max_size=3), max_size=8))
def test_spans_are_in_order_and_hold_their_token_or_nothing(text, forms):
    spans = Tokens(text, forms).spans()
    assert all(text[start:end] in (form, "") for form, (start, end) in zip(forms, spans, strict=True))
    bounds = [at for span in spans for at in span]
    assert bounds == sorted(bounds)


def test_a_portuguese_verb_is_parted_from_its_pronouns():
    forms = get_tagger("pt", model="").split("Dê-me o guarda-chuva e dá-lo-ei.").forms
    assert forms == ["Dê", "-me", "o", "guarda-chuva", "e", "dá", "-lo-ei", "."]
