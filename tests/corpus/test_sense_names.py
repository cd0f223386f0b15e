from types import SimpleNamespace

import pytest

from corpus.models import Sense
from corpus.templatetags.pages import sense_name, short_name
from tests.factories import add_word

BANK = "(sloping land (especially the slope beside a body of water); a shore)"


@pytest.mark.parametrize(
    ("gloss", "name"),
    [
        (BANK, "sloping land; a shore"),
        ('(a long ridge or pile; "a huge bank of earth")', "a long ridge or pile"),
        ("(of a person) firm (in (all) things).", "firm"),
        ("(of a person) firm (in belief)", "firm"),
        ("打（电话）", "打"),
        ("(law) (dated)", "(law) (dated)"),
        ("a) first (and cut off", "a) first (and cut off"),
        ("()", "1"),
    ],
)
def test_a_gloss_that_stands_for_a_code_loses_its_parentheses(gloss, name):
    assert sense_name("1", SimpleNamespace(glosses={"1": gloss})) == name


def test_parentheses_stay_where_they_tell_senses_apart_and_in_labels():
    word = SimpleNamespace(glosses={"1": "(play (music))", "2": "play (a game)", "3": "act (a part)", "ir (a pé)": "x"})
    assert sense_name(list(word.glosses), word) == "play (music), play (a game), act, ir (a pé)"


def test_a_sense_on_its_own_loses_only_the_parentheses_around_its_gloss():
    assert short_name(Sense(label="1", gloss=BANK)) == BANK[1:-1]


def test_the_corpus_page_has_the_short_names(client, corpus, reader):
    add_word(corpus, "bank.n", [("the *bank", "1")]).senses.update(gloss=BANK)
    client.force_login(reader)
    assert "sloping land; a shore" in client.get("/c/verbs/").text
