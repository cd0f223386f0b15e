import pytest

from rules.engine.notation import parse_rule
from rules.models import Rule
from rules.models.runs import Run
from rules.review.timeline import timeline
from rules.services.editing import merge_rules, write_rule
from rules.services.rulesets import applied_rules, ranked
from tests.factories import add_rule
from tests.rules.review.conftest import as_member, give, status


def edit(client, rule, **body):
    return client.post(f"/api/v1/rules/{rule.pk}/edit/", body)


def merge(client, *rules, **body):
    return client.post("/api/v1/rules/merge/", {"rules": [rule.pk for rule in rules], **body})


def test_an_edit_supersedes_and_gets_only_the_editors_verdict(api, annotator, colleague, back):
    give(annotator, "both", back)
    give(colleague, "useful", back)
    result = edit(api(annotator), back, text="IF col_1 = back AND bwr_2 != home").json()
    assert (result["text"], result["status"]) == ("IF bwr_1 = back AND bwr_2 != home THEN voltar", "accepted")
    assert result["counts"] == {"right": 6, "wrong": 0, "missed": 1, "rest": 13}
    assert [(one.user, one.label) for one in Rule.objects.get(pk=result["id"]).verdicts.all()] == [
        (annotator, "useful and unexpected")
    ]
    assert (status(back), back.verdicts.count()) == ("superseded", 2)

    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert (status(back), Rule.objects.get(pk=result["id"]).status) == ("accepted", "dropped")


def test_dropping_the_subject_merges_two_rules_as_in_the_paper(api, annotator, come):
    first, second = (add_rule(come, f"cwr_1 = in AND bwl_1 = {who} THEN entrar") for who in ("i", "we"))
    result = edit(api(annotator), first, text="cwr_1 = in").json()
    preview = api(annotator).post("/api/v1/rules/preview/", {"rule": second.pk, "text": "cwr_1 = in"}).json()
    assert (preview["id"], preview["gained"]["count"], preview["lost"]["count"]) == (result["id"], 3, 0)
    assert edit(api(annotator), second, text="cwr_1 = in").json()["id"] == result["id"]
    assert set(Rule.objects.get(pk=result["id"]).sources.all()) == {first, second}


def test_the_later_editor_is_told_and_a_late_verdict_is_kept(api, annotator, colleague, back):
    edit(api(annotator), back, sense="regressar")
    late = edit(api(colleague), back, text="bwr_2 = today")
    assert late.status_code == 409
    assert "annotator has replaced" in late.json()["detail"]
    give(colleague, "useful", back)
    assert (status(back), back.verdicts.get().user) == ("superseded", colleague)


def test_editing_back_restores_the_original_without_a_cycle(api, annotator, back):
    edited = Rule.objects.get(pk=edit(api(annotator), back, sense="regressar").json()["id"])
    assert edit(api(annotator), edited, sense="voltar").json()["id"] == back.pk
    assert (status(back), status(edited)) == ("accepted", "superseded")
    first_edit = edited.events.get(action="edit")
    assert api(annotator).post(f"/api/v1/events/{first_edit.pk}/undo/").status_code == 409
    api(annotator).post("/api/v1/corpora/verbs/undo/")
    assert (status(back), status(edited)) == ("superseded", "accepted")


@pytest.mark.parametrize(
    ("body", "message"),
    [({}, "as it already is"), ({"sense": "ir"}, "no sense “ir”"), ({"text": "nope = x"}, "no feature")],
)
def test_a_bad_edit_changes_nothing(api, annotator, back, body, message):
    assert message in edit(api(annotator), back, **body).json()["detail"]
    assert (Rule.objects.count(), status(back)) == (1, "selected")


def test_writing_a_rule_from_nothing(api, annotator, reader, come):
    body = {
        "corpus": "verbs",
        "word": "come.v",
        "sense": "vir",
        "conditions": [{"feature": "col_1", "values": ["With"]}],
    }
    assert api(reader).post("/api/v1/rules/", body).status_code == 403
    made = api(annotator).post("/api/v1/rules/", body).json()
    assert (made["text"], made["status"], made["weight"]) == ("IF bwr_1 = with THEN vir", "accepted", None)


def test_rules_that_differ_in_one_value_merge_into_a_set_and_unmerge(api, annotator, come, here):
    other = add_rule(come, "bwr_1 = with THEN vir")
    result = merge(api(annotator), here, other).json()
    assert (result["text"], result["counts"]["right"]) == ("IF bwr_1 in {here, with} THEN vir", 7)
    assert api(annotator).post(f"/api/v1/rules/{result['id']}/unmerge/").status_code == 200
    assert (status(here), status(other)) == ("selected", "selected")


def test_rules_that_only_coincide_merge_only_by_choice(api, annotator, come, back, back_today):
    twin = add_rule(come, "cwr_1 = back THEN voltar")
    suggested = api(annotator).get(f"/api/v1/rules/{back.pk}/duplicates/").json()["results"]
    assert [(one["id"], one["relation"]) for one in suggested] == [(back_today.pk, "specific"), (twin.pk, "coincides")]
    assert "Choose the one to keep" in merge(api(annotator), back, twin).json()["detail"]
    assert merge(api(annotator), back, twin, keep=back.pk).json()["id"] == back.pk
    assert merge(api(annotator), back, back_today).json()["id"] == back.pk
    assert [status(rule) for rule in (back, twin, back_today)] == ["accepted", "superseded", "superseded"]


def test_rules_of_two_senses_do_not_merge(api, annotator, back, here):
    assert merge(api(annotator), back, here, keep=back.pk).status_code == 400


def test_suggestions_drop_an_idle_condition_and_remove_an_error(api, reader, back, back_today):
    def suggested(rule):
        found = api(reader).post("/api/v1/rules/preview/", {"rule": rule.pk, "suggest": True}).json()["suggestions"]
        return [(one["change"], one["counts"]["right"], one["counts"]["wrong"]) for one in found]

    assert suggested(back)[0] == ("add", 6, 0)
    idle = add_rule(back.word, "bwr_1 = here AND bwl_1 = we THEN vir")
    assert suggested(idle) == [("drop", 6, 0)]


def test_values_are_completed_from_training_sentences(api, reader, come):
    url = f"/api/v1/corpora/verbs/words/{come.pk}/values/?feature=col_1&prefix=H"
    assert api(reader).get(url).json()["results"] == [{"value": "here", "count": 6}, {"value": "home", "count": 1}]


def test_an_edited_rule_keeps_the_place_that_a_manager_gave_it(api, annotator, come):
    placed = add_rule(come, "bwr_1 = in THEN entrar", outcome="accepted", rank=1)
    assert Rule.objects.get(pk=edit(api(annotator), placed, text="cwr_1 = in").json()["id"]).rank == 1


def weighted(word, text, weight):
    rule = add_rule(word, text, kind="evidence", proposed=True)
    study = Run.objects.create(corpus=word.corpus, learner="relational").studies.create(word=word, state="current")
    rule.origins.create(study=study, learner="relational", weight=weight)
    return rule


def made(response):
    return Rule.objects.get(pk=response.json()["id"])


def starting_weights(word):
    return [ranked(rule).entry.weight for rule in applied_rules(word.rules.all(), "accepted")]


def test_evidence_stays_evidence_with_its_weight_through_edits_and_merges(api, annotator, come):
    rule = weighted(come, "bwr_1 in {here, in, home} THEN vir", 0.5)
    for text in ("bwr_1 in {here, in}", "bwr_1 = here"):
        rule = made(edit(api(annotator), rule, text=text))
        assert (rule.kind, starting_weights(come)) == ("evidence", [0.5])
    rule = made(merge(api(annotator), rule, weighted(come, "bwr_1 = with THEN vir", 1.5)))
    assert (rule.kind, starting_weights(come)) == ("evidence", [1.0])


def test_a_decisive_source_or_an_accepted_decisive_result_gives_a_decisive_rule(api, annotator, come, here, back):
    assert made(merge(api(annotator), here, weighted(come, "bwr_1 = with THEN vir", 1))).kind == "decisive"
    give(annotator, "useful", back)
    assert (
        made(edit(api(annotator), weighted(come, "near_3 = back THEN voltar", 1), text="bwr_1 = back")).kind
        == "decisive"
    )


def restore(client, *rules):
    for rule in rules:
        assert client.post(f"/api/v1/rules/{rule.pk}/restore/").status_code == 200


def test_restoring_the_last_source_takes_back_the_merge_and_can_be_undone(api, annotator, colleague, come, here):
    other = add_rule(come, "bwr_1 = with THEN vir")
    result = made(merge(api(annotator), here, other))
    restore(api(colleague), here)
    assert status(result) == "accepted"
    restore(api(colleague), other)
    assert (status(result), result.verdicts.count()) == ("dropped", 0)
    entries = timeline(result, as_member(come.corpus, colleague), colleague)
    assert [(entry.actor, entry.rules) for entry in entries[:3]] == [
        ("colleague", rules) for rules in ([], [other], [here])
    ]

    api(colleague).post("/api/v1/corpora/verbs/undo/")
    assert (status(result), status(other), result.verdicts.get().user) == ("accepted", "superseded", annotator)
    restore(api(colleague), other)
    assert status(result) == "dropped"


def test_a_result_that_someone_else_accepted_stays_as_it_is_and_says_so(api, client, annotator, colleague, come):
    source = weighted(come, "bwr_1 in {here, in} THEN vir", 1)
    result = made(edit(api(annotator), source, text="bwr_1 = here"))
    give(colleague, "useful", result)
    client.force_login(annotator)
    answer = client.post(f"/c/verbs/review/{come.pk}/restore/?rule={source.pk}", headers={"HX-Request": "true"})
    assert "is still accepted" in answer["HX-Trigger"]
    assert (status(result), result.kind, result.verdicts.get().user) == ("accepted", "evidence", colleague)


def test_the_writing_of_a_rule_is_not_undone_while_another_is_merged_into_it(api, annotator, come, back):
    wide = write_rule(word=come, conditions=parse_rule("bwr_1 in {back, again}")[0], sense=back.sense, user=annotator)
    merge_rules(rules=[wide, back], user=annotator)
    assert api(annotator).post(f"/api/v1/events/{wide.events.earliest('pk').pk}/undo/").status_code == 409
    assert (status(wide), status(back)) == ("accepted", "superseded")
