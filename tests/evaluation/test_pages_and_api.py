import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from evaluation.reports.comparison import compare
from tests.factories import COME, add_rule, add_word
from wsdreview.errors import InputError


@pytest.fixture
def both(tested, evaluate):
    return evaluate("mfs"), evaluate("naive-bayes")


def url(name, *arguments):
    return reverse(name, args=["verbs", *arguments])


def test_a_manager_runs_systems_through_the_api(tested, api, manager, reader, run_jobs):
    started = api(manager).post(url("api:evaluations"), {"systems": ["mfs", "tree"]})
    pending = api(reader).get(url("api:evaluations")).json()["results"]
    assert [(each["done"], each["accuracy"]) for each in pending] == [(False, None)] * 2
    assert api(manager).delete(url("api:evaluation", pending[0]["id"])).status_code == 409
    run_jobs()
    first, second = api(manager).get(started["Location"]).json()["result"]["evaluations"]
    assert api(reader).get(url("api:evaluation", first)).json()["accuracy"] == 0.25
    assert api(reader).get(url("api:evaluation-words", second)).json()["results"][0]["accuracy"] == 0.75
    assert api(manager).delete(url("api:evaluation", first)).status_code == 204
    assert [each.pk for each in tested.corpus.evaluations.all()] == [second]


def test_the_run_page_keeps_a_refused_choice(tested, client, manager):
    client.force_login(manager)
    refused = client.post(url("run-systems"), {"systems": ["kpca"], "words": "go"})
    assert (refused.status_code, refused.context["ticked"]) == (400, ["kpca"])
    assert "no word “go”" in refused.context["error"]
    assert client.post(url("run-systems"), {"systems": ["kpca"], "words": "come", "release": ""}).status_code == 302


def test_systems_that_need_a_test_split_link_to_the_upload_page(come, client, manager):
    client.force_login(manager)
    assert client.get(url("run-systems")).text.count(url("upload")) == 2
    add_word(come.corpus, "come.v", [("*come here", "vir", "test")])
    assert url("upload") not in client.get(url("run-systems")).text


def test_a_started_job_is_followed_under_the_evaluation_tab(tested, client, manager):
    client.force_login(manager)
    answers = {"kind": "answers", "file": SimpleUploadedFile("answers.txt", b"come.v 1 vir")}
    for view, sent in (("run-systems", {"systems": ["mfs"]}), ("evaluation-files", answers)):
        page = client.post(url(view), sent, follow=True).text
        assert "aria-current=page>Evaluation</a>" in page
        assert "<progress" in page


def test_the_list_says_when_only_some_words_were_scored(come, evaluate, client, reader):
    add_word(come.corpus, "get.v", COME)
    evaluate("mfs")
    evaluate("mfs", words=["get.v"])
    client.force_login(reader)
    page = client.get(url("evaluations")).text
    assert page.count("of 2 words") == page.count("1 of 2 words") == 1


def test_a_comparison_has_intervals_words_and_a_paired_test(both, api, reader):
    tables = api(reader).get(url("api:comparison"), {"id": [each.pk for each in both]}).json()
    best = tables["systems"][0]
    assert (best["system"], best["accuracy"], best["low"], best["high"]) == ("Naive Bayes", 0.75, 0.25, 1)
    assert tables["words"][0]["Most frequent sense accuracy"] == 0.25
    [pair] = tables["pairs"]
    assert (pair["wins"], pair["losses"], pair["p"]) == (2, 0, pytest.approx(0.5, abs=0.02))


@pytest.mark.parametrize(("format", "row"), [("csv", "come.v,4,0.75,0.25"), ("latex", r"come.v & 4 & 75.0\% & 25.0\%")])
def test_a_table_downloads(both, client, reader, format, row):
    client.force_login(reader)
    response = client.get(url("comparison-table", "words"), {"id": [each.pk for each in both], "format": format})
    assert row in b"".join(response.streaming_content).decode()


def test_systems_are_compared_on_the_instances_that_they_share(come, evaluate):
    folded = evaluate("mfs")
    add_word(come.corpus, "come.v", [("*come here", "vir", "test")])
    early = evaluate("mfs")
    add_word(come.corpus, "come.v", [("*come back", "voltar", "test")])
    compared = compare(come.corpus, [early.pk, evaluate("mfs").pk])
    assert (compared.narrowed, [each.accuracy for each in compared.standings]) == (True, [1, 1])
    with pytest.raises(InputError, match="Choose one kind"):
        compare(come.corpus, [folded.pk, early.pk])


def test_the_comparison_says_what_review_did(tested, evaluate):
    add_rule(tested, "IF bwr_2 = mind THEN ocorrer", outcome="accepted")
    compared = compare(tested.corpus, [evaluate("rules").pk, evaluate("reviewed").pk])
    assert "100.0% with the reviewed rules and 75.0% without" in compared.effect_of_review


def test_a_confusion_leads_to_its_sentences(both, tested, api, manager):
    baseline, better = both

    def texts(**query):
        found = api(manager).get(url("api:evaluation-sentences", baseline.pk), query).json()["results"]
        return [each["text"] for each in found]

    cells = api(manager).get(url("api:confusions", baseline.pk), {"word": tested.pk}).json()["results"]
    assert {"right": "entrar", "answer": "vir", "instances": 1} in cells
    assert texts(word=tested.pk, right="entrar", answer="vir") == ["she come in"]
    assert texts(beaten_by=better.pk) == ["she come back tomorrow", "she come in"]
    assert len(texts(show="wrong")) == 3


def test_an_annotator_sees_figures_but_no_test_sentence(both, tested, client, api, annotator, outsider):
    pk, query = both[0].pk, {"id": [each.pk for each in both], "word": tested.pk}
    figures = [("evaluations",), ("evaluation", pk), ("confusions", pk), ("comparison",)]
    sentences = [("evaluation-sentences", pk), ("evaluation-answers", pk), ("unmapped", pk), ("source-text",)]
    for user, statuses in ((annotator, (200, 403)), (outsider, (404, 404))):
        client.force_login(user)
        for routes, status in zip((figures, sentences), statuses, strict=True):
            for name, *arguments in routes:
                for response in (
                    client.get(url(name, *arguments), query),
                    api(user).get(url(f"api:{name}", *arguments), query),
                ):
                    assert (response.status_code, b"tomorrow" in response.getvalue()) == (status, False), name


def test_only_a_manager_changes_anything(both, client, api, annotator):
    client.force_login(annotator)
    pk = both[0].pk
    pages = [url("run-systems"), url("evaluation-files"), url("delete-evaluation", pk), url("unmapped", pk)]
    responses = [client.post(page) for page in [*pages, url("delete-suite-score", 1)]]
    responses += [api(annotator).post(url(f"api:{name}")) for name in ("evaluations", "evaluation-upload", "glosses")]
    responses.append(api(annotator).delete(url("api:evaluation", pk)))
    assert {response.status_code for response in responses} == {403}


def test_a_mucow_suite_is_scored_through_the_api_and_shown(corpus, api, client, manager, run_jobs):
    suite = json.dumps([{"ambig word": "<b>\0", "errors": [{}]}]).encode()
    files = {"file": SimpleUploadedFile("costs", b"1\n2\n"), "suite": SimpleUploadedFile("suite.json", suite)}
    api(manager).post(url("api:evaluation-upload"), {"kind": "mucow", **files}, format="multipart")
    run_jobs()
    [scored] = api(manager).get(url("api:suite-scores")).json()["results"]
    client.force_login(manager)
    page = client.get(url("suite-score", scored["id"])).content.decode()
    assert "1 of 1 correct" in page
    assert "<bdi>&lt;b&gt;</bdi>" in page
