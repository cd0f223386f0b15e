"""A ranking is kept between requests, so every kind of change to rules must renew it."""

import pytest
from django.http import QueryDict

from corpus.services.corpora import configure_corpus
from corpus.services.removal import remove_import
from corpus.services.tags import describe_sense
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
        "renamed sense": lambda: describe_sense(sense=sense["vir"], actor=manager, label="voltear"),
        "emptied word": lambda: remove_import(source=corpus.imports.get()),
    }


def ranked(corpus, query):
    listing = RuleFilter(QueryDict(f"ordering=-novelty&{query}")).listing([corpus])
    return len(listing), list(listing[:1000])


@pytest.mark.parametrize(
    ("change", "query"),
    [
        ("verdict", "status=accepted"),
        ("verdicts needed", "status=accepted"),
        ("new rule", "status=all"),
        ("recount", "status=all"),
        ("run", "status=all"),
        ("merged senses", "status=all"),
        ("emptied word", "status=all"),
        ("renamed sense", "search=vol"),
        ("renamed sense", "sense=vir"),
        ("run", "setting=S1"),
        ("verdict", "feature=bwr_1&ordering=status"),
        ("renamed sense", "feature=bwr_1&ordering=sense"),
    ],
)
def test_a_ranking_follows_each_change(corpus, changes, change, query):
    ranked(corpus, query)
    changes[change]()
    # One word's rules are ranked afresh each time.
    assert ranked(corpus, query) == ranked(corpus, f"{query}&word=come")


def test_a_verdict_leaves_the_ranking_of_all_rules_standing(corpus, changes, django_assert_num_queries):
    before = ranked(corpus, "status=all")
    changes["verdict"]()
    with django_assert_num_queries(2):
        assert ranked(corpus, "status=all") == before
