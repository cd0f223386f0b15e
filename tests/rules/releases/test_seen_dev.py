"""Figures on the dev split say when the rules were learnt from it."""

import pytest

from corpus.services.splits import put_dev_back, set_dev_aside
from rules.engine.notation import parse_rule
from rules.services.editing import write_rule
from rules.services.releases import publish
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from tests.factories import add_word

NOTICE = "before the dev split was drawn"


@pytest.fixture
def induce(corpus, manager, run_jobs):
    word = add_word(corpus, "go.v", [(f"w{n} *go {side}", side) for n in range(20) for side in ("in", "out")])

    def run():
        start_run(corpus=corpus, options={"feature_settings": ["S1"]})
        run_jobs()
        rule = word.rules.get(notation="bwr_1 = in")
        judge(rules=[rule], user=manager, marks=Marks(True, False))
        return rule

    return run


@pytest.fixture
def notices(client, corpus, manager):
    """Whether the card, the editor, the order page and a new release have the notice."""
    client.force_login(manager)

    def shown(rule):
        release = publish(corpus=corpus, user=manager)
        pages = rule.get_absolute_url(), f"/c/verbs/words/{rule.word_id}/order/", release.get_absolute_url()
        pages += (f"/c/verbs/review/{rule.word_id}/editor/?rule={rule.pk}",)
        return [NOTICE in client.get(page, follow=True).text for page in pages]

    return shown


def test_the_notice_lasts_from_each_draw_until_the_rule_is_learnt_again(client, corpus, induce, notices):
    rule = induce()
    assert not any(notices(rule))
    for seed in (0, 1):
        set_dev_aside(corpus=corpus, seed=seed)
        assert all(notices(rule))
        assert not any(notices(induce()))
        put_dev_back(corpus=corpus)
    assert NOTICE in client.get("/c/verbs/releases/2/").text


def test_an_edit_keeps_the_notice(corpus, manager, induce, notices):
    rule = induce()
    set_dev_aside(corpus=corpus)
    for text in ("near_3 = in", "near_5 = in"):
        rule = write_rule(
            word=rule.word, conditions=parse_rule(text)[0], sense=rule.sense, user=manager, sources=[rule]
        )
    assert all(notices(rule))
