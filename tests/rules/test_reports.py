import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.services.tags import describe_sense
from rules.models.runs import Origin
from rules.reports.catalogue import REPORTS
from rules.services.releases import publish
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from tests.factories import COME, add_rule, add_word

PAGE, API = "/c/verbs/reports/", "/api/v1/corpora/verbs/reports/"


@pytest.fixture
def reviewed(corpus, come, annotator, manager, run_jobs):
    """One tree rule accepted and one rejected, a written rule accepted, and a release before and after that one."""
    add_word(corpus, "come.v", [("secret *come/VB over/RP", "visitar", "test")])
    start_run(corpus=corpus)
    run_jobs()
    judge(rules=[come.rules.get(notation="bwr_1 = back")], user=annotator, marks=Marks(True, False, "private"))
    judge(rules=[come.rules.get(notation="bwr_1 = here")], user=annotator, marks=Marks(False, False))
    publish(corpus=corpus, user=manager)
    written = add_rule(come, "IF bwr_1 = in AND pbwr_1 = rp THEN entrar", passes_evidence=False, author=annotator)
    judge(rules=[written], user=annotator, marks=Marks(True, True))
    publish(corpus=corpus, user=manager)
    return come


@pytest.fixture
def rows(api, reader):
    def fetch(key, *columns, **query):
        results = api(reader).get(f"{API}{key}/", query).json()["results"]
        return [tuple(row[column] for column in columns or row) for row in results]

    return fetch


def test_the_study_is_reported_as_in_the_papers_tables(reviewed, rows):
    assert rows("sample") == [("come.v", 20, 4, 19, 3, 8 / 19)]
    passed = Origin.objects.filter(selected=True)
    assert rows("filter", "pruning", "s3_n1", "s5_n3", "total") == [
        (
            name,
            trees.filter(setting="S3", min_count=1).count(),
            trees.filter(setting="S5", min_count=3).count(),
            len(trees),
        )
        for name, trees in [
            ("pruned at 0.25", passed.filter(confidence=0.25)),
            ("unpruned", passed.filter(confidence=1)),
        ]
    ]
    assert rows("accepted", "word_rules", "settings", "rule", "right", "wrong", "support") == [
        (2, "S1, S2, S3, S4", "IF bwr_1 = back THEN voltar", 6, 1, 0.3),
        (2, "written", "IF bwr_1 = in AND pbwr_1 = rp THEN entrar", 4, 0, 0.2),
    ]


def test_the_funnel_follows_the_latest_run_only(reviewed, rows, api, reader, run_jobs):
    start_run(corpus=reviewed.corpus)
    run_jobs()
    found = reviewed.rules.filter(author=None)
    selected = found.exclude(status="dropped").count()
    stages = ("trees", "usable", "rules", "selected", "under_review", "judged", "accepted")
    assert rows("funnel", *stages) == [(20, Origin.objects.count(), found.count(), selected, selected + 1, 3, 2)]
    report = api(reader).get(f"{API}funnel/").json()
    assert report["totals"] == report["results"][0] | {"word": "Total"}


def test_the_funnels_chart_narrows_although_other_rules_are_under_review(reviewed, client, reader):
    add_rule(reviewed, "near_5 = home THEN voltar", passes_evidence=False, proposed=True)
    client.force_login(reader)
    bars = client.get(f"{PAGE}funnel/").context["chart"].bars
    lengths = [bar.values[0] for bar in bars]
    assert lengths == sorted(lengths, reverse=True)
    assert [bar.text for bar in bars[3:]] == ["", f"{lengths[3]} + 2 others", "2 + 1 other", "1 + 1 other"]


def test_the_chart_of_coverage_draws_what_is_covered(reviewed, client, reader):
    add_word(reviewed.corpus, "get.v", COME[:5])
    client.force_login(reader)
    bars = client.get(f"{PAGE}coverage/").context["chart"].bars
    assert [(bar.values, bar.text) for bar in bars] == [([0.5, 0.05], "11 of 20"), ([0, 0], "0 of 5")]


def test_the_chart_of_settings_explains_its_labels(reviewed, client, reader):
    client.force_login(reader)
    page = client.get(f"{PAGE}filter/").text
    assert "S1: words and tags within five tokens." in page
    assert "N: a value that" in page


def test_features_and_sources_count_each_rule_once(reviewed, rows):
    assert rows("features", "feature", "rules", "share", "alone") == [("bwr_1", 2, 1, 1), ("pbwr_1", 1, 0.5, 0)]
    assert rows("sources") == [("nearby word", 2, 1, 1), ("part of speech", 1, 0.5, 0)]
    assert ("cwr_1",) in rows("features", "feature", status="selected")


def test_error_and_coverage_are_listed_for_rules_under_review(reviewed, rows):
    listed = rows("errors", "rule", "status", "error", "coverage")
    assert ("IF bwr_1 = back THEN voltar", "accepted", 1 / 7, 7 / 20) in listed
    assert len(listed) == reviewed.rules.exclude(status="dropped").count()


def test_gaps_are_what_accepted_rules_leave(reviewed, rows):
    assert rows("coverage") == [("come.v", 2, 4, 2, 20, 9, 0.45)]
    assert rows("uncovered-senses") == [("come.v", "vir", "", 8, 0.4, 0), ("come.v", "regressar", "", 1, 0.05, 1)]
    sentences = rows("uncovered-sentences", "sense", "sentence")
    assert len(sentences) == 9
    assert ("voltar", "they come home") in sentences


def test_gaps_follow_verdicts_and_new_sentences(reviewed, rows, annotator):
    assert rows("coverage", "uncovered") == [(9,)]
    judge(rules=[reviewed.rules.get(notation="bwr_1 = here")], user=annotator, marks=Marks(True, False))
    assert rows("coverage", "uncovered") == [(3,)]
    add_word(reviewed.corpus, "come.v", [("*come over", "vir", "dev")])
    assert rows("coverage", "uncovered") == [(4,)]


def test_releases_are_compared_in_either_direction(reviewed, rows, api, reader):
    rule = "IF bwr_1 = in AND pbwr_1 = rp THEN entrar"
    assert rows("releases", "word", "change", "rule") == [("come.v", "added", rule)]
    assert rows("releases", "change", "rule", "after", old=2, new=1, word="come") == [("removed", rule, "")]
    assert "no release 7" in api(reader).get(f"{API}releases/", {"old": 7}).json()["detail"]
    assert list(api(reader).get(f"{API}releases/", {"old": "first"}).json()["fields"]) == ["old"]


def test_a_renamed_sense_neither_adds_nor_removes_a_rule(reviewed, rows, corpus, manager):
    describe_sense(sense=reviewed.senses.get(label="voltar"), actor=manager, label="retornar")
    publish(corpus=corpus, user=manager)
    assert rows("releases") == [("come.v", "sense renamed", "IF bwr_1 = back THEN retornar", "voltar", "retornar")]


def test_every_report_is_a_page_a_csv_and_a_latex_table_and_names_no_judge(reviewed, client, api, colleague):
    client.force_login(colleague)
    assert [entry["key"] for entry in api(colleague).get(API).json()["results"]] == list(REPORTS)
    for key in REPORTS:
        page, report = client.get(f"{PAGE}{key}/").text, api(colleague).get(f"{API}{key}/").json()
        sheet = client.get(f"{PAGE}{key}/", {"format": "csv"}).getvalue().decode("utf-8-sig")
        latex = api(colleague).get(f"{API}{key}/", {"format": "latex"}).getvalue().decode()
        assert page.count("<tr>") == latex.count("\\\\\n") == 1 + len(report["results"]) + bool(report["totals"])
        expected = [
            {name: "" if value is None else str(value) for name, value in row.items()} for row in report["results"]
        ]
        assert list(csv.DictReader(io.StringIO(sheet))) == expected != []
        assert "<svg aria-hidden" in page or key == "accepted"
        for hidden in ("annotator", "private", "secret", "visitar"):
            assert hidden not in page + sheet


def test_an_empty_report_says_what_to_do(client, api, reader):
    client.force_login(reader)
    for key in REPORTS:
        assert "Nothing to report yet" in client.get(f"{PAGE}{key}/").text
        assert api(reader).get(f"{API}{key}/").json()["results"] == []
    assert "Nothing here for “<bdi>&lt;go" in client.get(PAGE, {"word": "<go>"}).text


def test_outsiders_and_bad_choices_are_refused(client, api, reader, outsider):
    client.force_login(outsider)
    assert client.get(PAGE).status_code == client.get(PAGE, {"format": "csv"}).status_code == 404
    assert api(outsider).get(API).status_code == api(outsider).get(f"{API}funnel/").status_code == 404
    assert api(reader).get(f"{API}nothing/").status_code == 404
    for query in ({"format": "pdf"}, {"status": "all"}):
        assert api(reader).get(f"{API}accepted/", query).status_code == 400


def test_queries_do_not_grow_with_the_words(reviewed, client, reader, run_jobs):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for key in ("funnel", "sample", "filter", "accepted", "errors", "features"):
                client.get(f"{PAGE}{key}/", {"status": "selected"})
        return len(made)

    client.force_login(reader)
    before = queries()
    for name in ("get.v", "go.v"):
        add_word(reviewed.corpus, name, COME)
    start_run(corpus=reviewed.corpus)
    run_jobs()
    assert queries() <= before


def test_the_chart_of_senses_with_no_rule_has_the_largest_of_every_page_by_gloss(client, corpus, manager):
    for number in range(16):
        word = add_word(corpus, f"w{number}.n", [("*w a", "a")] * 4 + [("*w b", "b")])
        add_rule(word, "bwr_1 = a THEN a", outcome="accepted")
    small = add_word(corpus, "small.n", [("*small", "42601")] * 3)
    describe_sense(sense=small.senses.get(), actor=manager, gloss="<little>")
    client.force_login(manager)
    bars = client.get(f"{PAGE}uncovered-senses/").context["chart"].bars
    assert [(bar.label, *bar.values) for bar in bars[:2]] == [("small.n → <little>", 3), ("w0.n → b", 1)]
    assert "<td><bdi>&lt;little&gt;</bdi></td>" in client.get(f"{PAGE}uncovered-senses/?word=small").text
