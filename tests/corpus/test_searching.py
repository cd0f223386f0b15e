import pytest

from corpus.inventory import find_rows, find_words
from tests.factories import add_word


@pytest.mark.parametrize(("search", "found"), [("%", 1), ("_", 1), ("\\", 1), ("5%", 1), ("c_me", 0), ("COME", 4)])
def test_wildcards_in_a_search_of_sentences_are_text(corpus, search, found):
    word = add_word(corpus, "come.v", [(f"*come {text}", "vir") for text in ("5%", "a_b", "a\\b", "55")])
    assert len(find_rows(word, search=search)) == found


@pytest.mark.parametrize(("search", "found"), [("COME_", ["come_up"]), ("%", [])])
def test_wildcards_in_a_search_of_words_are_text(corpus, search, found):
    for name in ("come_up", "comet"):
        add_word(corpus, name, [("*come", "vir")])
    assert [word.name for word in find_words(corpus, search)] == found
