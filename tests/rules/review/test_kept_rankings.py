"""A ranking is kept between requests, so every kind of change to rules must renew it."""

import pytest
from django.http import QueryDict

from corpus.services.corpora import configure_corpus
from corpus.services.removal import remove_import
from rules.engine.notation import parse_rule
from rules.review.filters import RuleFilter
from rules.services.editing import write_rule
from rules.services.recount import recount
from rules.services.runs import start_run
from rules.services.sense_merging import merge_senses
from tests.factories import add_word
from tests.rules.review.conftest import give


@pytest.fixture
def changes(corpus, come, back, here, manager, run_jobs):
    give(manager, "useful", here)
    conditions, _ = parse_rule("bwr_1 = in THEN entrar")
    sense = {sense.label: sense for sense in come.senses.all()}
    return {
        "verdict": lambda: give(manager, "useful", back),
        "verdicts needed": lambda: configure_corpus(corpus=corpus, verdicts_needed=2),
        "new rule": lambda: write_rule(word=come, conditions=conditions, sense=sense["entrar"], user=manager),
        "recount": lambda: recount(add_word(corpus, "come.v", [("*come back", "voltar")] * 3)),
        "run": lambda: (start_run(corpus=corpus), run_jobs()),
        "merged senses": lambda: merge_senses(sense=sense["voltar"], into=sense["regressar"], user=manager),
        "emptied word": lambda: remove_import(source=corpus.imports.get()),
    }


def ranked(corpus, query):
    listing = RuleFilter(QueryDict(f"ordering=-novelty&{query}")).listing([corpus])
    return len(listing), listing[:1000]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("verdict", "accepted"),
        ("verdicts needed", "accepted"),
        ("new rule", "all"),
        ("recount", "all"),
        ("run", "all"),
        ("merged senses", "all"),
        ("emptied word", "all"),
    ],
)
def test_a_ranking_follows_each_change(corpus, changes, change, status):
    ranked(corpus, f"status={status}")
    changes[change]()
    # One word's rules are ranked afresh each time.
    assert ranked(corpus, f"status={status}") == ranked(corpus, f"status={status}&word=come")


def test_a_verdict_leaves_the_ranking_of_all_rules_standing(corpus, changes, django_assert_num_queries):
    before = ranked(corpus, "status=all")
    changes["verdict"]()
    with django_assert_num_queries(2):
        assert ranked(corpus, "status=all") == before
