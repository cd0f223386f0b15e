import pytest

from corpus.models import Corpus
from tests.factories import COME, add_rule, add_word


@pytest.fixture
def listed(api, reader, corpus, come, back, back_today, here):
    add_rule(come, "bwr_1 = nowhere THEN vir", passes_evidence=False)
    add_rule(add_word(corpus, "go.v", [("*go/VB out/RP", "sair")]), "bwr_1 = out THEN sair")
    add_rule(add_word(Corpus.objects.create(name="private"), "come.v", COME), "bwr_1 = in THEN entrar")

    def values(query):
        page = api(reader).get(f"/api/v1/rules/?{query}").json()
        return [rule["conditions"][-1]["values"][0] for rule in page["results"]]

    return values


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "back today here nowhere out"),
        ("corpus=verbs&word=go", "out"),
        ("word=come.v&status=selected", "back today here"),
        ("status=dropped", "nowhere"),
        ("sense=voltar", "back today"),
        ("feature=col_2", "today"),
        ("search=HERE", "here nowhere"),
        ("search=Sai", "out"),
        ("search=back AND bwr_2", "today"),
        ("search=HERE&ordering=-right", "here nowhere"),
        ("search=Sai&status=all&ordering=error", "out"),
        ("search=entrar&ordering=-right", ""),
        ("where=error>0", "back"),
        ("where=accuracy>=1&where=right>2", "today here"),
        ("ordering=-right&word=come", "back here today nowhere"),
        ("ordering=-error", "back here today out nowhere"),
        ("ordering=error", "here today out back nowhere"),
        ("ordering=-sebag_schoenauer&page_size=2&page=2", "out back"),
        ("ordering=-text&where=right>=6", "here back"),
        ("setting=S1", ""),
    ],
)
def test_filters_and_orders(listed, query, expected):
    assert listed(query) == expected.split()


@pytest.mark.parametrize("query", ["status=nice", "where=error", "where=luck>1", "ordering=luck", "feature=luck"])
def test_a_bad_filter_is_refused(api, reader, query):
    answer, name = api(reader).get(f"/api/v1/rules/?{query}"), query.partition("=")[0]
    assert (answer.status_code, list(answer.json()["fields"])) == (400, [name])
    assert answer.json()["detail"] == f"{name}: {answer.json()['fields'][name][0]}"


def test_a_page_of_passing_rules_may_lie_beyond_the_first_read(listed, monkeypatch):
    monkeypatch.setattr("rules.review.ranking._FIRST_READ", 1)
    assert listed("where=error<=0&page_size=2&page=2") == ["out"]


def test_another_corpus_is_not_found(api, reader, listed):
    assert api(reader).get("/api/v1/rules/?corpus=private").status_code == 404


def test_a_card_passes_when_a_variant_does(api, reader, come, back, back_today, here):
    cards = api(reader).get(f"/api/v1/corpora/verbs/words/{come.pk}/queue/?feature=bwr_2").json()["results"]
    assert [(card["rule"]["id"], card["variants"][0]["refinement"]) for card in cards] == [(back.pk, True)]
