import pytest

from corpus.columns import load_table
from rules.models import Event, Rule
from rules.review.team import agreement_figures, contributions
from rules.review.timeline import timeline, undo_notice
from rules.services.runs import start_run
from tests.factories import add_rule, add_word, make_user
from tests.rules.review.conftest import as_member, give, status


def merge(client, word, label, into):
    sense, target = word.senses.get(label=label), word.senses.get(label=into)
    return client.post(f"/api/v1/senses/{sense.pk}/merge/", {"into": target.pk})


def voltar_instances(word):
    word.refresh_from_db()
    return load_table(word).senses.having("voltar").bit_count()


def test_rules_and_verdicts_follow_and_come_back(api, manager, annotator, come):
    rule = add_rule(come, "bwr_2 = home THEN regressar")
    give(annotator, "unexpected", rule, comment="only at home")
    event = merge(api(manager), come, "regressar", "voltar").json()["event"]
    twin = Rule.objects.get(notation="bwr_2 = home", sense__label="voltar")
    assert (status(rule), twin.status, twin.right, voltar_instances(come)) == ("superseded", "accepted", 1, 8)
    assert (twin.verdicts.get().user, twin.verdicts.get().comment) == (annotator, "only at home")

    assert api(annotator).post(f"/api/v1/events/{event}/undo/").status_code == 403
    assert api(manager).post(f"/api/v1/events/{event}/undo/").status_code == 200
    assert (status(rule), status(twin), voltar_instances(come)) == ("accepted", "dropped", 7)


def test_a_rejection_does_not_fall_on_a_rule_that_stands_by_itself(api, manager, annotator, come, back):
    give(annotator, "reject", add_rule(come, "bwr_1 = back THEN regressar"))
    merge(api(manager), come, "regressar", "voltar")
    assert (status(back), back.sources.count()) == ("selected", 1)


def test_a_rule_once_edited_into_the_merged_sense_comes_back(api, manager, come, back):
    api(manager).post(f"/api/v1/rules/{back.pk}/edit/", {"sense": "regressar"})
    merge(api(manager), come, "regressar", "voltar")
    assert status(back) == "accepted"


def test_a_rule_that_was_edited_away_stays_away_under_the_other_sense(api, manager, come):
    rule = add_rule(come, "bwr_2 = home THEN regressar")
    api(manager).post(f"/api/v1/rules/{rule.pk}/edit/", {"text": "bwr_2 in {home, house} THEN regressar"})
    event = merge(api(manager), come, "regressar", "voltar").json()["event"]
    twin = Rule.objects.get(notation="bwr_2 = home", sense__label="voltar")
    assert twin.superseded_by.text == "IF bwr_2 in {home, house} THEN voltar"
    assert api(manager).post(f"/api/v1/events/{event}/undo/").status_code == 200
    assert (status(rule), status(twin)) == ("superseded", "dropped")


def test_refusals(api, manager, annotator, come):
    assert merge(api(annotator), come, "regressar", "voltar").status_code == 403
    assert merge(api(manager), come, "voltar", "voltar").status_code == 400
    merge(api(manager), come, "regressar", "voltar")
    assert merge(api(manager), come, "voltar", "regressar").status_code == 409


def test_the_page_offers_to_merge_senses_that_are_spelled_alike(corpus, manager, client):
    word = add_word(corpus, "go.v", [("*go/VB", "ir"), ("we/PRP *go/VB", "ir"), ("*go/VB on/RP", "Ir.")])
    client.force_login(manager)
    address = f"/c/verbs/words/{word.pk}/merge-senses/"
    assert "Merge into <bdi>ir</bdi>" in client.get(address).text
    assert "Spelled alike" not in client.post(address, {"sense": "Ir.", "into": "ir"}, follow=True).text


@pytest.mark.parametrize("conditions", ["bwr_2 = home", "bwr_1 = back"], ids=["a new twin", "a twin under review"])
def test_a_judgement_counts_once_however_often_it_follows(
    api, corpus, manager, annotator, colleague, come, back, conditions
):
    rule = add_rule(come, f"{conditions} THEN regressar")
    give(annotator, "useful", rule)
    give(colleague, "reject", rule)

    def figures():
        return agreement_figures(corpus), {person["user__username"]: person for person in contributions(corpus)}

    before = figures()
    assert before[0]["rules"] == 1
    for sense, into in (("regressar", "voltar"), ("voltar", "vir")):
        merge(api(manager), come, sense, into)
        assert figures() == before


def test_a_verdict_given_afresh_after_a_merge_counts(api, corpus, manager, annotator, come):
    give(annotator, "useful", add_rule(come, "bwr_2 = home THEN regressar"))
    merge(api(manager), come, "regressar", "voltar")
    give(annotator, "reject", Rule.objects.get(sense__label="voltar"))
    assert contributions(corpus)[0]["given"] == 2
    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert contributions(corpus)[0]["given"] == 1


def test_reports_count_a_rule_that_followed_once(api, manager, come):
    give(manager, "useful", add_rule(come, "bwr_2 = home THEN regressar"))
    merge(api(manager), come, "regressar", "voltar")
    for report in ("accepted", "errors"):
        rows = api(manager).get(f"/api/v1/corpora/verbs/reports/{report}/").json()["results"]
        assert [row["rule"] for row in rows] == ["IF bwr_2 = home THEN voltar"]


def test_the_latest_action_may_be_a_merge_on_another_word(api, client, corpus, manager, come):
    rule, go = add_rule(come, "bwr_2 = home THEN regressar"), add_word(corpus, "go.v", [("*go/VB", "ir")])
    give(manager, "useful", rule)
    merge(api(manager), come, "regressar", "voltar")
    client.force_login(manager)
    answer = client.post(f"/c/verbs/review/{go.pk}/undo/", headers={"HX-Request": "true"})
    assert "“regressar” is a sense of come.v again" in client.get(answer["HX-Redirect"], follow=True).text
    assert (status(rule), voltar_instances(come)) == ("accepted", 7)


def test_what_a_merge_has_passed_on_is_not_undone_behind_it(api, manager, annotator, come):
    rule = add_rule(come, "bwr_2 = home THEN regressar")
    give(annotator, "useful", rule)
    merge(api(manager), come, "regressar", "voltar")
    refusal = api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert refusal.status_code == 409
    assert "manager has since merged the sense “regressar” of come.v" in refusal.json()["detail"]
    assert api(manager).post("/api/v1/corpora/verbs/undo/").json()["action"] == "merge_sense"
    assert status(rule) == "accepted"
    assert api(annotator).post("/api/v1/corpora/verbs/undo/").status_code == 200


def test_the_words_page_lists_a_merge_and_managers_undo_it_there(api, client, manager, annotator, come):
    event = merge(api(manager), come, "regressar", "voltar").json()["event"]
    address, button = f"/c/verbs/words/{come.pk}/", f'name="undo" value="{event}"'
    for user in (annotator, manager):
        client.force_login(user)
        page = client.get(address).text
        assert "merged “regressar” into “voltar”" in page
        assert (button in page) == (user == manager)
    undone = client.post(f"{address}merge-senses/", {"undo": event, "from_word": ""}, follow=True)
    assert undone.redirect_chain == [(address, 302)]
    assert "undid: merged “regressar”" in undone.text
    assert button not in undone.text


def test_a_merge_is_not_undone_beneath_an_edit_of_a_rule_that_it_made(api, manager, annotator, come, back):
    event = merge(api(manager), come, "voltar", "vir").json()["event"]
    status(back)
    api(annotator).post(f"/api/v1/rules/{back.superseded_by_id}/edit/", {"text": "bwr_1 in {back, again} THEN vir"})
    assert api(manager).post(f"/api/v1/events/{event}/undo/").status_code == 409
    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert api(manager).post(f"/api/v1/events/{event}/undo/").status_code == 200


def test_a_run_while_senses_are_one_leaves_the_merged_senses_rules_for_the_undo(client, api, manager, come, run_jobs):
    def run():
        start_run(corpus=come.corpus)
        run_jobs()

    run()
    selected = come.rules.filter(sense__label="voltar", status="selected").order_by("pk")
    before = list(selected)
    event = Event.objects.get(pk=merge(api(manager), come, "voltar", "vir").json()["event"])
    run()
    api(manager).post(f"/api/v1/events/{event.pk}/undo/")
    assert list(selected.all()) == before != []
    assert "start a new run" in undo_notice(event)


def test_the_history_does_not_show_which_blind_verdicts_followed(api, manager, annotator, come, back, two_needed):
    give(annotator, "useful", back)
    merge(api(manager), come, "voltar", "vir")
    status(back)
    corpus = as_member(come.corpus, annotator)
    for user, told in ((annotator, True), (make_user("other"), False)):
        assert any("verdict" in entry.text for entry in timeline(back.superseded_by, corpus, user)) == told
