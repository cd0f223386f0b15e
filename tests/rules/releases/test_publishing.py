import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from corpus.services.tags import describe_sense
from rules.engine.document import from_document
from rules.services.releases import publish
from rules.services.rulesets import current_parts
from tests.factories import add_rule, add_word

LIST = "/api/v1/corpora/verbs/releases/"


def test_a_release_holds_the_accepted_rules_in_order_with_fitted_weights(corpus, come, accepted):
    for outcome, value in (("", "here"), ("rejected", "with"), ("disputed", "home")):
        add_rule(come, f"bwr_1 = {value} THEN vir", outcome=outcome)
    come.senses.filter(label="vir").update(gloss="move nearer")
    document = json.loads(publish(corpus=corpus, user=None).document)
    rules, (word,) = document["rules"], document["words"]
    assert [(rule["id"], rule["weight"]) for rule in rules[:2]] == [(accepted[0].pk, None), (accepted[1].pk, None)]
    assert {rule["id"] for rule in rules[2:] if rule["weight"] > 0.1} == {accepted[2].pk, accepted[3].pk}
    assert len(rules) == 4
    assert rules[0]["counts"] == {"right": 6, "wrong": 1, "missed": 1, "rest": 12}
    assert (word["most_frequent"], word["senses"][0]["gloss"]) == ("vir", "move nearer")
    assert publish(corpus=corpus, user=None, status="selected").rule_count == 5
    everything = current_parts(corpus, "all").whole()
    assert (len(everything["rules"]), len(from_document(everything).words["come.v"].rules)) == (7, 5)


def test_dev_and_test_sentences_do_not_shape_a_release(corpus, accepted):
    before = current_parts(corpus).whole()
    add_word(corpus, "come.v", [("we *come home", "secret", "test"), ("we *come home", "entrar", "dev")] * 20)
    add_word(corpus, "go.v", [("we *go", "secret", "test")])
    assert from_document(current_parts(corpus).whole()) == from_document(before)


def test_a_release_never_changes_and_is_fetched_once(api, reader, manager, come, release):
    first = api(reader).get(f"{LIST}latest/")
    assert first["ETag"] == f'"{hashlib.sha256(first.content).hexdigest()}"'
    come.rules.filter(kind="evidence").update(outcome="rejected")
    describe_sense(sense=come.senses.get(label="vir"), actor=manager, label="chegar")
    held = {"If-None-Match": first["ETag"]}
    unchanged = api(reader).get(f"{LIST}latest/", headers=held)
    assert (unchanged.status_code, unchanged.content, unchanged["ETag"]) == (304, b"", first["ETag"])
    made = api(manager).post(LIST, {"note": "Fewer"})
    assert (made.status_code, made.data["release"], made.data["rules"]) == (201, 2, 2)
    assert api(reader).get(f"{LIST}latest/", headers=held).json()["release"] == 2
    assert api(reader).get(f"{LIST}1/").content == first.content
    assert [item["note"] for item in api(reader).get(LIST).data["results"]] == ["Fewer", "First"]
    assert {getattr(api(manager), method)(f"{LIST}1/").status_code for method in ("put", "patch", "delete")} == {405}


@pytest.mark.parametrize("number", ["2", "0", "first", "9" * 30, "²"])
def test_an_unknown_release_is_not_found(api, reader, release, number):
    assert api(reader).get(f"{LIST}{number}/").status_code == 404


def test_only_managers_publish_and_only_members_read(api, client, annotator, outsider, release):
    assert api(annotator).post(LIST).status_code == 403
    assert {api(outsider).get(LIST + path).status_code for path in ("", "1/", "latest/")} == {404}
    assert api(outsider).post(f"{LIST}1/disambiguate/", {"text": "Come."}).status_code == 404
    pages = [f"/c/verbs/releases/{path}" for path in ("", "1/", "1/try/", "1/rules/?word=come.v")]
    client.force_login(annotator)
    assert client.post("/c/verbs/releases/publish/").status_code == 403
    assert {client.get(page).status_code for page in pages} == {200}
    client.force_login(outsider)
    assert {client.get(page).status_code for page in pages} == {404}
    assert release.corpus.releases.count() == 1


def test_the_command_says_why_there_is_nothing_to_publish(corpus, come):
    with pytest.raises(CommandError, match="Induce some"):
        call_command("release", "verbs")
    add_rule(come, "bwr_1 = back THEN voltar")
    with pytest.raises(CommandError, match="--status selected"):
        call_command("release", "verbs")
    call_command("release", "verbs", "--status", "selected", "--json", stdout=(output := StringIO()))
    assert json.loads(output.getvalue()) == {"release": 1, "rules": 1, "words": 1}


def test_simultaneous_releases_get_a_number_each(transactional_db, corpus, accepted):
    def publish_one(_):
        try:
            release = publish(corpus=corpus, user=None)
            return release.number, json.loads(release.document)["release"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(publish_one, range(6))) == [(number, number) for number in range(1, 7)]
