import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rules.review.evidence import Evidence
from rules.review.queue import Queue
from tests.factories import add_rule, add_word
from tests.rules.review.conftest import give


def cards(word, user):
    return [(card.rule.id, card.state, [one.id for one in card.variants]) for card in Queue(word, user).cards]


def test_variants_leave_with_an_accepted_head_and_outlive_a_rejected_one(annotator, come, back, back_today):
    assert cards(come, annotator) == [(back.pk, "open", [back_today.pk])]
    give(annotator, "useful", back)
    assert cards(come, annotator) == [(back.pk, "accepted", [back_today.pk])]
    assert not back_today.verdicts.exists()
    give(annotator, "reject", back)
    assert cards(come, annotator) == [(back.pk, "rejected", []), (back_today.pk, "open", [])]


def test_a_rule_with_too_little_overlap_has_its_own_card(annotator, come, here):
    wide = add_rule(come, "pbwr_1 in {rb, in} AND bwr_1 != back THEN vir")
    assert wide.right == 8
    assert {pk for pk, _, _ in cards(come, annotator)} == {here.pk, wide.pk}


def test_a_judged_variant_reaches_colleagues(two_needed, annotator, colleague, come, back, back_today):
    give(annotator, "useful", back_today)
    assert cards(come, annotator) == [(back_today.pk, "accepted", []), (back.pk, "open", [])]
    assert cards(come, colleague) == [(back.pk, "open", []), (back_today.pk, "open", [])]


def test_cards_are_ordered_by_what_they_add(annotator, come, here):
    inside = add_rule(come, "bwr_1 = in THEN entrar")
    friday = add_rule(come, "bwr_2 in {friday, us, envelopes} THEN vir")
    assert [pk for pk, _, _ in cards(come, annotator)] == [here.pk, friday.pk, inside.pk]
    give(annotator, "useful", here)
    assert [(card.rule.id, card.adds_right) for card in Queue(come, annotator).cards][1:] == [
        (inside.pk, 4),
        (friday.pk, 2),
    ]


def test_verdicts_survive_added_sentences_and_counts_follow(annotator, corpus, come, back):
    give(annotator, "useful", back)
    assert Queue(come, annotator).cards[0].rule.counts.right == 6
    come = add_word(corpus, "come.v", [("she/PRP *come/VB back/RB", "voltar")])
    [card] = Queue(come, annotator).cards
    assert (card.state, card.rule.counts.right) == ("accepted", 7)


def test_warnings(api, annotator, corpus, come, back):
    add_word(corpus, "come.v", [("*come/VB back/RB", "regressar", "dev")] * 5)
    today = add_rule(come, "bwr_2 = today THEN vir")
    give(annotator, "useful", today)
    evidence = api(annotator).get(f"/api/v1/rules/{back.pk}/evidence/").json()
    assert (evidence["collapses"], evidence["dev"]["wrong"]) == (True, 5)
    assert [(one["id"], one["shared"]) for one in evidence["conflicts"]] == [(today.pk, 3)]
    shared = api(annotator).get(f"/api/v1/rules/{back.pk}/examples/?conflict={today.pk}").json()["results"]
    assert [one["tokens"][2:] for one in shared] == [["back", "today"]] * 3


def test_query_counts_do_not_grow_with_the_list(client, annotator, manager, come, back):
    client.force_login(manager)
    pages = [
        f"/c/verbs/review/{come.pk}/?rule={back.pk}",
        f"/api/v1/corpora/verbs/words/{come.pk}/queue/",
        *("/c/verbs/review/", "/c/verbs/rules/", "/c/verbs/team/", "/api/v1/rules/"),
    ]

    def counts():
        for page in pages:
            assert client.get(page).status_code == 200
        with CaptureQueriesContext(connection) as queries:
            for page in pages:
                client.get(page)
        return len(queries)

    def add_disputes(values):
        rules = [add_rule(come, f"bwl_1 = {value} THEN vir") for value in values]
        give(annotator, "useful", *rules)
        give(manager, "reject", *rules)

    add_disputes(["i"])
    few = counts()
    add_disputes(["we", "you", "they", "letters", "he", "she"])
    assert counts() == few


@pytest.mark.parametrize(
    ("train", "right", "wrong", "collapses"), [(7, 2, 1, False), (20, 2, 1, False), (7, 0, 3, True), (30, 6, 4, True)]
)
def test_a_collapse_must_be_beyond_the_chance_of_both_samples(corpus, train, right, wrong, collapses):
    rows = [("*go in", "a")] * train + [("*go in", "a", "dev")] * right + [("*go in", "b", "dev")] * wrong
    rule = add_rule(add_word(corpus, "go.v", rows), "bwr_1 = in THEN a")
    assert Evidence(rule.word, rule.tests, "a").collapses == collapses


@pytest.mark.parametrize("own", ["decisive", "evidence"])
@pytest.mark.parametrize("other", ["decisive", "evidence"])
def test_a_conflict_needs_a_decisive_rule(annotator, come, own, other):
    rule = add_rule(come, "bwr_1 = back THEN voltar", kind=own)
    add_rule(come, "bwr_2 = today THEN vir", kind=other, outcome="accepted")
    assert bool(Queue(come, annotator).conflicts(rule)) == ("decisive" in (own, other))
