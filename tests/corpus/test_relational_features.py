import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.features import FEATURES, wordnet
from corpus.features.relational import RELATIONAL_FEATURES, usable_features
from corpus.tokens import Tokens
from wsdreview.errors import InputError

FORMS = ["She", "took", "the", "dog", "back", "to", "the", "old", "Bank", "."]
LEMMAS = ["she", "take", "the", "dog", "back", "to", "the", "old", "bank", "."]
TAGS = ["PRP", "VBD", "DT", "NN", "RP", "IN", "DT", "JJ", "NN", "."]
SPACY = [1, -1, 3, 1, 1, 1, 8, 8, 5, 1], ["nsubj", "ROOT", "det", "dobj", "prt", "prep", "det", "amod", "pobj", "punct"]
UD = (
    [1, -1, 3, 1, 1, 8, 8, 8, 1, 1],
    ["nsubj", "root", "det", "obj", "compound:prt", "case", "det", "amod", "obl", "punct"],
)
TOOK, BANK = 1, 8
WITHOUT_WORDNET = [feature for feature in RELATIONAL_FEATURES if feature.needs != "wordnet"]

needs_wordnet = pytest.mark.skipif(not wordnet.installed(), reason="needs WordNet: install wordnet-base")


def sentence(parse=SPACY):
    return Tokens(" ".join(FORMS), FORMS, LEMMAS, TAGS, *parse, tagset="penn", context=["zoo"])


@pytest.mark.parametrize("parse", [SPACY, UD], ids=["spacy", "ud"])
@pytest.mark.parametrize(
    ("name", "target", "values", "places"),
    [
        ("form", TOOK, ["took"], [1]),
        ("tag", TOOK, ["vbd"], [1]),
        ("case", BANK, ["capitalised"], [8]),
        ("case", 0, None, []),
        ("gram_r2", TOOK, ["the dog"], [2, 3]),
        ("gram_l2", TOOK, None, []),
        ("gram_lr", BANK, ["old _ ."], [7, 9]),
        ("pgram_l3", BANK, ["in dt jj"], [5, 6, 7]),
        ("near_3", TOOK, ["she", "the", "dog", "back"], [0, 2, 3, 4]),
        ("left_3", 0, [], []),
        ("prt", TOOK, ["back"], [4]),
        ("prep", TOOK, ["to"], [5]),
        ("pobj", TOOK, ["bank"], [8]),
        ("prep_obj", TOOK, ["to bank"], [5, 8]),
        ("head", BANK, ["take"], [1]),
        ("head", TOOK, None, []),
        ("head_prep", BANK, ["to"], [5]),
        ("mod", BANK, ["old"], [7]),
        ("det", BANK, ["the"], [6]),
    ],
)
def test_both_parse_schemes_give_the_same_values(parse, name, target, values, places):
    found = FEATURES[name].read(sentence(parse), target)
    assert (None if found is None else list(found)) == values
    assert list(FEATURES[name].locate(sentence(parse), target)) == places


def test_only_context_looks_beyond_the_sentence():
    assert set(FEATURES["context"].read(sentence(), TOOK)) - set(FEATURES["sentence"].read(sentence(), TOOK)) == {"zoo"}
    assert "take" not in FEATURES["context"].read(sentence(), TOOK)


def test_dependents_are_unknown_without_a_parse_and_empty_with_one():
    assert FEATURES["prep"].read(sentence(([], [])), BANK) is None
    assert FEATURES["prep"].read(sentence(), BANK) == []


@given(st.data())
def test_every_value_read_can_be_highlighted(data):
    size = data.draw(st.integers(1, 7))

    def column(entries):
        return data.draw(st.lists(st.sampled_from(entries), min_size=size, max_size=size))

    forms, heads, relations = column(FORMS), column(range(-1, size)), column(["", *SPACY[1], *UD[1]])
    tokens = Tokens("", forms, column(["", *LEMMAS]), column(["", *TAGS]), heads, relations, "penn")
    target = data.draw(st.integers(0, size - 1))
    for feature in WITHOUT_WORDNET:
        values = feature.read(tokens, target)
        assert values is None or (len(set(values)) == len(values) and (feature.many or len(values) == 1))
        assert all(value and feature.locate(tokens, target, [value]) for value in values or ())
        assert not feature.locate(tokens, target, ["absent"])


@needs_wordnet
def test_wordnet_classes_of_arguments():
    assert FEATURES["obj_class"].read(sentence(), TOOK) == ["animal"]
    assert FEATURES["subj_class"].read(sentence(), TOOK) == ["person"]
    assert {"dog", "mammal"} <= set(FEATURES["obj_isa"].read(sentence(), TOOK))
    assert FEATURES["obj_isa"].locate(sentence(), TOOK, ["mammal"]) == [3]
    assert [wordnet.load().word_class(lemma, "noun") for lemma in ("zzzz", "", " ", "中医")] == [None] * 4
    assert "obj_class" in set(usable_features("en")) - set(usable_features("pt"))


def test_without_wordnet_its_features_refuse_rather_than_go_unknown(monkeypatch, tmp_path):
    monkeypatch.setenv("WSDREVIEW_WORDNET", str(tmp_path))
    assert "obj_class" not in usable_features("en")
    with pytest.raises(InputError, match="wordnet-base"):
        FEATURES["obj_class"].read(sentence(([], [])), TOOK)
