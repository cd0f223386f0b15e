from corpus.tagging.contractions import Tally, expanded
from corpus.tokens import Tokens


def test_a_form_that_is_more_often_a_word_of_its_own_is_not_a_contraction():
    tally = Tally()
    tally.add(Tokens("Do rio vem nos barcos", ["De", "o", "rio", "vem", "em", "os", "barcos"]))
    assert tally.usual() == {"do": ["de", "o"], "nos": ["em", "os"]}
    tally.add(Tokens("Nos vemos", ["Nos", "vemos"]))
    assert tally.usual() == {"do": ["de", "o"]}


def test_a_kept_token_stays_whole_and_is_found_again():
    assert expanded(["Do", "do", "rio"], [1, 2], {"do": ["de", "o"]}) == (["de", "o", "do", "rio"], [2, 3])
