import pytest

from rules.models import Event, Rule, Verdict
from tests.factories import add_rule
from tests.rules.review.conftest import give, status


def put(client, rule, **body):
    return client.put(f"/api/v1/rules/{rule.pk}/verdict/", body)


def others(client, rule):
    return [verdict["user"] for verdict in client.get(f"/api/v1/rules/{rule.pk}/verdicts/").json()["results"]]


@pytest.mark.parametrize(
    ("useful", "unexpected", "expected"),
    [(True, False, "accepted"), (False, True, "accepted"), (True, True, "accepted"), (False, False, "rejected")],
)
def test_a_verdict_settles_the_status(api, annotator, back, useful, unexpected, expected):
    client = api(annotator)
    assert client.get(f"/api/v1/rules/{back.pk}/verdict/").status_code == 404
    assert put(client, back, useful=useful, unexpected=unexpected, comment="why").status_code == 200
    own = client.get(f"/api/v1/rules/{back.pk}/verdict/").json()
    assert (own["useful"], own["unexpected"], own["comment"], status(back)) == (useful, unexpected, "why", expected)


def test_repeating_a_verdict_changes_nothing_and_keeps_the_comment(api, annotator, back):
    put(api(annotator), back, useful=True, comment="why")
    assert put(api(annotator), back, useful=True).json()["comment"] == "why"
    assert back.events.count() == 1


def test_a_misspelt_body_does_not_reject_the_rule(api, annotator, back):
    assert put(api(annotator), back, usefull=True).status_code == 400
    assert status(back) == "selected"


def test_only_annotators_judge(api, reader, outsider, back):
    assert [put(api(user), back, useful=True).status_code for user in (reader, outsider)] == [403, 404]
    assert not Verdict.objects.exists()


def test_withdrawing_reopens_the_rule(api, annotator, back):
    give(annotator, "reject", back)
    assert api(annotator).delete(f"/api/v1/rules/{back.pk}/verdict/").status_code == 204
    assert status(back) == "selected"


def test_a_dropped_rule_can_be_accepted(annotator, come):
    rule = add_rule(come, "bwr_1 = in THEN entrar", passes_evidence=False)
    assert rule.status == "dropped"
    give(annotator, "useful", rule)
    assert status(rule) == "accepted"


def test_verdicts_are_blind_until_ones_own(api, client, two_needed, annotator, colleague, manager, back):
    give(annotator, "unexpected", back, comment="a secret thought")
    assert status(back) == "selected"
    for user in (colleague, manager):
        client.force_login(user)
        pages = [back.get_absolute_url(), f"/rules/{back.pk}/history/", f"/api/v1/rules/{back.pk}/history/"]
        assert not any("a secret thought" in client.get(page, follow=True).text for page in pages)
        assert "unexpected" not in client.get(pages[-1]).text
        assert others(api(user), back) == []
    give(colleague, "useful", back)
    assert others(api(colleague), back) == others(api(manager), back) == ["annotator", "colleague"]
    assert status(back) == "accepted"


def test_a_manager_settles_a_dispute_and_is_not_overwritten(api, annotator, colleague, manager, admin, back):
    give(annotator, "useful", back)
    url = f"/api/v1/rules/{back.pk}/decision/"
    assert api(manager).put(url, {"accept": True}).status_code == 409
    give(colleague, "reject", back)
    assert status(back) == "disputed"
    assert api(annotator).put(url, {"accept": True}).status_code == 403
    settled = api(manager).put(url, {"accept": False, "version": 0}).json()
    assert settled["status"] == "rejected"
    assert api(admin).put(url, {"accept": True, "version": 0}).status_code == 409
    assert api(admin).put(url, {"accept": True, "version": settled["version"]}).json()["status"] == "accepted"


def test_a_decision_does_not_settle_a_later_dispute(api, annotator, colleague, manager, back):
    give(annotator, "useful", back)
    give(colleague, "reject", back)
    api(manager).put(f"/api/v1/rules/{back.pk}/decision/", {"accept": True})
    give(annotator, "reject", back)
    assert status(back) == "rejected"
    give(colleague, "useful", back)
    assert status(back) == "disputed"
    for actor, expected in ((colleague, "rejected"), (annotator, "accepted")):
        event = Event.objects.filter(actor=actor, action="verdict").latest("pk")
        assert api(actor).post(f"/api/v1/events/{event.pk}/undo/").status_code == 200
        assert status(back) == expected


def test_a_merge_keeps_the_comment_on_the_rule_that_stays(api, annotator, come, back):
    give(annotator, "reject", back, comment="too wide")
    variant = add_rule(come, "bwr_1 = back AND bwr_2 = today THEN voltar")
    api(annotator).post("/api/v1/rules/merge/", {"rules": [variant.pk, back.pk], "keep": back.pk})
    assert (status(variant), back.verdicts.get().comment) == ("superseded", "too wide")


def test_outcomes_follow_the_number_of_verdicts_needed(api, annotator, manager, back):
    give(annotator, "useful", back)
    for needed, expected in ((2, "selected"), (1, "accepted")):
        assert api(manager).patch("/api/v1/corpora/verbs/", {"verdicts_needed": needed}).status_code == 200
        assert status(back) == expected


def test_a_bulk_verdict_is_undone_as_one(api, annotator, back, here):
    client = api(annotator)
    done = client.post("/api/v1/rules/bulk-verdict/", {"rules": [back.pk, here.pk], "useful": True}).json()
    assert (status(back), status(here)) == ("accepted", "accepted")
    assert client.post(f"/api/v1/events/{done['event']}/undo/").status_code == 200
    assert (status(back), status(here)) == ("selected", "selected")
    assert client.post(f"/api/v1/events/{done['event']}/undo/").status_code == 409


def test_undo_walks_back_through_ones_own_actions(api, annotator, colleague, manager, back, here):
    give(annotator, "useful", back, comment="first")
    give(annotator, "reject", back, comment="second")
    theirs = give(colleague, "useful", here)
    assert api(manager).post(f"/api/v1/events/{theirs.pk}/undo/").status_code == 403
    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert (status(back), back.verdicts.get().comment) == ("accepted", "first")
    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert (status(back), status(here)) == ("selected", "accepted")
    assert "nothing left" in api(annotator).post("/api/v1/corpora/verbs/undo/").json()["detail"]
    history = api(annotator).get(f"/api/v1/rules/{back.pk}/history/").json()["results"]
    assert [(entry["action"], entry["undone"]) for entry in history] == [("undo", False)] * 2 + [("verdict", True)] * 2


def test_agreement_is_counted_for_each_question(api, annotator, colleague, reader, back, here, back_today):
    give(annotator, "useful", back, here, back_today)
    give(colleague, "both", back)
    give(colleague, "reject", here)
    figures = api(reader).get("/api/v1/corpora/verbs/agreement/").json()
    assert figures["rules"] == 2
    assert figures["useful"] == figures["unexpected"] == pytest.approx({"percent": 0.5, "alpha": 0, "ac1": 0.2})


def test_history_opens_after_bulk_verdicts_that_reached_a_thousand_other_rules(api, annotator, come, back):
    cause = give(annotator, "useful", back)
    alike = {"corpus": come.corpus, "word": come, "sense": back.sense, "conditions": back.conditions}
    rules = Rule.objects.bulk_create(Rule(**alike, key=str(number)) for number in range(1100))
    Event.objects.bulk_create(
        Event(corpus=come.corpus, rule=rule, actor=annotator, action="verdict", cause=cause) for rule in rules
    )
    assert len(api(annotator).get(f"/api/v1/rules/{back.pk}/history/").json()["results"]) == 1
