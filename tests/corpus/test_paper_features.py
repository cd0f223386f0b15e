from corpus.features import FEATURES, SETTINGS, get_feature
from corpus.tokens import Tokens
from tests.factories import tagged


def values(tokens, target, names):
    return [(get_feature(name).read(tokens, target) or [None])[0] for name in names.split()]


def test_windows_count_punctuation_and_stay_in_the_sentence():
    sentence = tagged("Well/UH ,/, *come/VB Back/RB")
    assert values(*sentence, "bwl_1 bwl_2 bwl_3 bwr_1 bwr_2 pbwr_1") == [",", "well", None, "back", None, "rb"]
    assert values(*sentence, "col_1 col_2 col_3 col_4") == ["back", None, ",", "well"]


def test_collocations_find_the_first_of_each_class():
    sentence = tagged("old/JJ men/NNS tried/VBD to/TO *go/VB out/RP with/IN nice/JJ dogs/NNS barking/VBG")
    found = values(*sentence, "col_5 col_6 col_7 col_8 col_9 col_10 col_11")
    assert found == ["dogs", "men", "nice", "old", "barking", "tried", "out"]


def test_content_words_include_particles_and_to_within_five_tokens():
    sentence = tagged("*go/VB back/RP to/IN the/DT school/NN of/IN art/NN")
    assert values(*sentence, "cwr_1 cwr_2 cwr_3 pcwr_3 cwr_4") == ["back", "to", "school", "nn", None]


def test_word_classes_follow_the_tagset():
    forms = ["他", "在", "中医", "医院"]
    tokens = Tokens("".join(forms), forms, forms, ["r", "p", "n", "n"], tagset="pku")
    assert values(tokens, 0, "col_5 col_11") == ["中医", "在"]


def test_subject_and_object_under_either_label_scheme():
    forms = ["She", "took", "it"]
    for label in ("dobj", "obj"):
        tokens = Tokens("She took it", forms, forms, heads=[1, -1, 1], relations=["nsubj", "ROOT", label])
        assert values(tokens, 1, "subj obj") == ["she", "it"]


def test_the_settings_have_the_papers_features():
    assert {name: len(set(names)) for name, names in SETTINGS.items()} == dict(S1=20, S2=22, S3=11, S4=13, S5=22)  # noqa: C408
    assert set().union(*SETTINGS.values()) <= FEATURES.keys()
