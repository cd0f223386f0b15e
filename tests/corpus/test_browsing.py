import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.models import Sentence
from tests.factories import COME, add_word


@pytest.fixture
def texts(api, reader, come):
    def found(**query):
        answer = api(reader).get(reverse("api:instances", args=["verbs", come.pk]), query).json()
        return [row["text"] for row in answer["results"]]

    return found


def test_the_concordance_is_searched_filtered_and_sorted(texts):
    assert texts(search="HOME", order="right") == ["you come back home", "they come home"]
    assert texts(search="home", order="left") == ["they come home", "you come back home"]
    assert texts(search="home", sense="voltar") == ["they come home"]
    assert texts(search="%") == texts(search="é(") == []


def test_a_search_covers_translations_whatever_their_case_and_accent_encoding(texts):
    Sentence.objects.filter(text="they come home").update(translation="Às vezes voltam")
    assert texts(search="a\u0300s vezes") == ["they come home"]


def test_test_instances_are_never_listed(client, corpus, come, texts, manager):
    add_word(corpus, "come.v", [("*come/VB secretly/RB", "oculto", "test"), ("*come/VB along/RB", "", "dev")])
    assert texts(search="secretly") == texts(sense="oculto") == []
    assert texts(split="dev") == texts(sense="(untagged)") == ["come along"]
    client.force_login(manager)
    for url in (reverse("word", args=["verbs", come.pk]), reverse("corpus", args=["verbs"])):
        page = client.get(url, {"split": "test"}).text + client.get(url).text
        assert "voltar" in page
        assert "secretly" not in page
        assert "oculto" not in page


def test_words_are_found_by_the_start_of_their_names(api, corpus, come, reader):
    for name in ("become.v", "get.v", "Émigré.n"):
        add_word(corpus, name, COME[:2])
    found = api(reader).get(reverse("api:words", args=["verbs"]), {"search": "come, ém,"}).json()["results"]
    assert [(word["name"], word["instances"]) for word in found] == [("come.v", 20), ("Émigré.n", 2)]
    assert [(sense["label"], sense["instances"]) for sense in found[0]["senses"]][:2] == [("vir", 8), ("voltar", 7)]


def test_the_api_corrects_a_tag_unless_it_has_changed(api, come, annotator, reader):
    url = reverse("api:instance-tag", args=[come.instances.earliest("pk").pk])
    assert api(reader).put(url, {"senses": ["vir"]}).status_code == 403
    assert api(annotator).put(url, {"senses": ["vir"], "seen": ["entrar"]}).status_code == 409
    answer = api(annotator).put(url, {"senses": ["vir"], "seen": ["voltar"]}).json()
    assert (answer["senses"], answer["features"]["bwr_1"], len(answer["history"])) == (["vir"], ["back"], 1)


def test_the_corpus_page_asks_as_many_queries_for_many_words(client, corpus, come, reader):
    client.force_login(reader)

    def queries():
        with CaptureQueriesContext(connection) as asked:
            assert client.get(reverse("corpus", args=["verbs"])).status_code == 200
        return len(asked)

    few = queries()
    for number in range(30):
        add_word(corpus, f"word{number}", COME[:2])
    assert queries() <= few
