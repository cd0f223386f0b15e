"""Slips that are easily made with curl change nothing, and are answered with their remedy."""

import pytest
from django.urls import reverse

from tests.factories import COME, add_rule, add_word

FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def rule(come):
    return add_rule(come, "IF bwr_1 = back THEN voltar")


@pytest.mark.parametrize(
    ("route", "body", "remedy"),
    [
        ("api:rule-verdict", '{"useful": true}', "Content-Type: application/json"),
        ("api:rule-verdict", "usefull=true", "Give useful"),
        ("api:rule-decision", "acept=true", "accept: This field is required"),
    ],
)
def test_a_misread_body_rejects_no_rule(api, manager, rule, route, body, remedy):
    response = api(manager).put(reverse(route, args=[rule.pk]), body, content_type=FORM)
    assert response.status_code == 400 and remedy in response.json()["detail"]
    assert not rule.verdicts.exists()


def test_only_a_read_is_redirected_to_its_last_slash(api, manager, rule):
    path = reverse("api:rule-verdict", args=[rule.pk])
    assert api(manager).get(path[:-1])["Location"] == path
    response = api(manager).put(path[:-1], {"useful": True})
    assert response.status_code == 404 and "slash" in response.json()["detail"]


def test_a_lemma_names_a_word_unless_two_have_it(api, reader, come):
    def preview(word):
        body = {"corpus": "verbs", "word": word, "text": "IF bwr_1 = back THEN voltar"}
        return api(reader).post(reverse("api:rule-preview"), body).json()

    assert preview("Come")["counts"]["right"] == 6
    assert preview("go")["detail"] == "verbs has no word “go”."
    add_word(come.corpus, "come.n", COME[:1])
    assert "come.n, come.v" in preview("come")["detail"]


def test_a_wrong_choice_is_answered_with_the_right_ones(api, reader):
    assert "accepted" in api(reader).get(reverse("api:rules"), {"status": "good"}).json()["detail"]
