"""The command, the API and the page give the same files, to the right people."""

import csv
import io
import json

import jsonschema
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from rules.engine.document import from_document
from rules.engine.notation import parse_rule
from rules.exports import FORMATS
from rules.exports.discover import write_rule
from rules.services import rulesets
from rules.services.exports import export_rules
from rules.services.releases import publish
from tests.factories import add_rule, add_word

DOWNLOAD = "/api/v1/corpora/verbs/rules/export/"


@pytest.fixture
def stored(come):
    return {
        "accepted": add_rule(come, "bwr_1 = back THEN voltar", outcome="accepted"),
        "selected": add_rule(come, "obj = <b> THEN vir"),
        "rejected": add_rule(come, "bwr_1 = home THEN vir", outcome="rejected"),
        "dropped": add_rule(come, "bwr_1 = with THEN vir", passes_evidence=False),
        "pending": add_rule(come, "bwr_1 = in THEN entrar", pending=True),
    }


def command(*arguments):
    call_command("export_rules", "verbs", *arguments, stdout=(out := io.StringIO()), stderr=(err := io.StringIO()))
    return out.getvalue(), err.getvalue()


@pytest.mark.parametrize(("status", "count"), [("accepted", 1), ("selected", 2), ("all", 4)])
def test_status(stored, status, count):
    listed = json.loads(command("--status", status)[0])["rules"]
    assert [rule["status"] for rule in listed] == list(stored)[:count]


@pytest.mark.parametrize("format", FORMATS)
def test_the_api_streams_what_the_command_writes(stored, corpus, api, reader, format):
    publish(corpus=corpus, user=None, status="selected")
    for option, value in (("status", "all"), ("release", "latest")):
        response = api(reader).get(DOWNLOAD, {"format": format, option: value}, HTTP_ACCEPT="text/csv")
        written = command("--format", format, f"--{option}", value)[0]
        assert b"".join(response.streaming_content).decode() == written and "voltar" in written
        assert response["Content-Disposition"].endswith(f'{FORMATS[format].suffix}"')
        assert ("home" in written.partition("training instances, with")[0]) == (
            option == "status" and not FORMATS[format].program
        )


def test_a_release_stays_as_published(stored, corpus):
    release = publish(corpus=corpus, user=None)
    before = [command("--release", "1", "--format", format)[0] for format in FORMATS]
    corpus.rules.update(outcome="rejected")
    assert [command("--release", "1", "--format", format)[0] for format in FORMATS] == before
    assert before[0] == release.document


def test_json_fits_its_schema_and_can_be_applied(stored, corpus, api, reader):
    document, schema = json.loads(command()[0]), api(reader).get("/api/v1/schemas/rule-set/").json()
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"format_version": 2}, schema)
    assert from_document(document) == rulesets.current_rule_set(corpus, "selected")


def test_what_is_left_out_is_told_everywhere(stored, api, reader, client):
    written, told = command("--format", "lrx")
    line = f"Left out: R{stored['selected'].pk} of come.v, IF obj = <b> THEN vir. Apertium has no parse"
    assert line in written and line in told and "Rules left out: 1 of 2." in told
    assert api(reader).get(DOWNLOAD, {"format": "lrx"})["Rules-Left-Out"] == "1"
    (caveat,) = api(reader).get(f"{DOWNLOAD}caveats/", {"format": "lrx"}).json()["results"]
    assert (caveat["rule"], caveat["left_out"]) == (stored["selected"].pk, True)
    client.force_login(reader)
    page = client.get("/c/verbs/export/?format=lrx", headers={"HX-Request": "true"}).text
    assert "IF obj = &lt;b&gt; THEN vir" in page and "Apertium has no parse" in page


def test_pages_link_to_downloads(stored, corpus, client, reader):
    publish(corpus=corpus, user=None)
    client.force_login(reader)
    for path in (reverse("releases", args=["verbs"]), reverse("release", args=["verbs", 1])):
        assert f"{DOWNLOAD}?format=csv&amp;release=1" in client.get(path).text
    assert "/c/verbs/export/?format=lrx" in client.get(reverse("rules", args=["verbs"])).text
    assert (
        f"{DOWNLOAD}?format=lrx&amp;status=accepted" in client.get("/c/verbs/export/?format=lrx&status=accepted").text
    )


@pytest.mark.parametrize("path", [DOWNLOAD, f"{DOWNLOAD}caveats/", "/c/verbs/export/"])
def test_wrong_users_and_bad_requests(stored, client, reader, outsider, path):
    client.force_login(outsider)
    assert client.get(path).status_code == 404
    client.force_login(reader)
    queries = ({"format": "pdf"}, {"status": "rejected"}, {"release": "7"}, {"release": "x"})
    assert [client.get(path, query).status_code for query in queries] == [400, 400, 404, 404]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--release 3", "no release “3”"),
        ("--format csv --json", "--output"),
    ],
)
def test_bad_options(stored, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments.split())


@pytest.mark.parametrize("format", FORMATS)
def test_a_corpus_without_rules(corpus, format):
    written, told = command("--format", format)
    assert written and "has no selected or accepted rule" in told


def test_csv_is_safe_in_a_spreadsheet(corpus):
    word = add_word(corpus, "come.v", [("*come/VB é,/NN", "=1+1"), ("*come/VB here/RB", "vir")])
    rule = add_rule(word, 'bwr_1 = "é," THEN "=1+1"')
    (row,) = csv.DictReader(io.StringIO(command("--format", "csv")[0].encode().decode("utf-8-sig")))
    assert (row["sense"], row["order"], row["right"], row["rest"]) == ("'=1+1", "1", "1", "1")
    assert parse_rule(row["text"]) == (rule.tests, "=1+1")


def test_the_papers_figure():
    known, unknown = (
        {"right": 10, "wrong": 1, "missed": 4, "rest": 139},
        {"right": 0, "wrong": 3, "missed": 0, "rest": 0},
    )
    origin = {"setting": "S3", "min_count": 1, "confidence": 0.25, "selected": True, "known": known, "unknown": unknown}
    rule = {"id": 18, "word": "get.v", "sense": "levantar", "status": "selected", "weight": None}
    rule["conditions"] = [{"feature": "bwr_1", "op": "in", "values": ["up"]}]
    rule["origins"] = [origin | {"selected": False, "known": unknown}, origin]
    assert write_rule(rule).splitlines()[1:] == [
        "R18 IF bwr_1 = up",
        "THEN CLASS = levantar [0.0649, 0.0065, 0.9026, 0.0260, 154] ?[0.0000, 1.0000, 0.0000, 0.0000, 3]",
    ]


def test_rules_are_read_as_the_file_is(stored, corpus, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(rulesets, "batches", lambda items: ([item] for item in items))
    rules = rulesets.current_parts(corpus, "all").rules
    with django_assert_max_num_queries(1):
        first = next(rules)
    corpus.rules.filter(pk=first["id"]).update(outcome="rejected")
    assert [rule["status"] for rule in rules] == ["selected", "rejected", "dropped"]
    assert len(json.loads("".join(export_rules(corpus=corpus, format="json").chunks))["rules"]) == 4


def test_a_release_goes_out_whole(stored, corpus, api, reader):
    publish(corpus=corpus, user=None, status="selected")
    assert command("--release", "1", "--status", "selected")[0] == command("--release", "1")[0]
    with pytest.raises(CommandError, match="only selected"):
        command("--release", "1", "--status", "accepted")
    assert api(reader).get(DOWNLOAD, {"release": 1, "status": "accepted"}).status_code == 400
