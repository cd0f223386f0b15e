import pytest
from django.urls import reverse

from corpus.columns import load_table
from corpus.inventory import inventory
from corpus.models import Sense
from corpus.services.changes import undo_change
from corpus.services.tags import describe_sense, retag
from rules.models import Rule
from rules.services.verdicts import Marks, judge
from tests.factories import add_rule, add_word
from wsdreview.errors import ConflictError, InputError


@pytest.fixture
def voltar(come):
    return come.senses.get(label="voltar")


@pytest.fixture
def managed(corpus):
    corpus.role = 3
    return corpus


def counts(word):
    return {entry.sense.label: entry.count for entry in inventory(word)}


def test_the_inventory_counts_merged_senses_once_and_hides_the_test_split(corpus, come, voltar):
    add_word(corpus, "come.v", [("*come/VB", "voltar;regressar", "dev"), ("*come/VB", "vir;secreto", "test")])
    assert counts(come) == {"vir": 8, "voltar": 8, "entrar": 4, "regressar": 2}
    come.senses.filter(label="regressar").update(merged_into=voltar)
    assert counts(come) == {"voltar": 9, "vir": 8, "entrar": 4}
    assert inventory(come)[0].merged == ["regressar"]


def test_a_large_words_counts_are_kept_only_until_a_tag_changes(come, manager, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("corpus.columns._TAG_COUNTS_KEPT_FROM", 1)
    assert counts(come)["voltar"] == 7
    with django_assert_num_queries(1):
        assert counts(come)["voltar"] == 7
    retag(instance=come.instances.earliest("pk"), senses=["vir"], seen=None, actor=manager)
    come.refresh_from_db()
    assert counts(come)["voltar"] == 6


def test_rules_and_verdicts_follow_a_new_label_and_its_undo(come, voltar, manager, managed):
    rule = add_rule(come, "IF bwr_1 = back THEN voltar")
    judge(rules=[rule], user=manager, marks=Marks(True, False))
    change = describe_sense(sense=voltar, actor=manager, label="retornar", gloss="to return")
    renamed = Rule.objects.get()
    assert (renamed.text, renamed.status) == ("IF bwr_1 = back THEN retornar", "accepted")
    assert load_table(renamed.word).senses.having("retornar").bit_count() == 7
    undo_change(change=change, actor=manager, corpus=managed)
    assert Sense.objects.filter(pk=voltar.pk, label="voltar", gloss="").exists()


def test_a_label_in_use_points_to_merging(voltar, manager):
    with pytest.raises(InputError, match="Merge"):
        describe_sense(sense=voltar, actor=manager, label="vir")


def test_an_undo_never_overwrites_a_later_change(voltar, manager, managed):
    first = describe_sense(sense=voltar, actor=manager, gloss="return")
    second = describe_sense(sense=voltar, actor=manager, gloss="go back")
    with pytest.raises(ConflictError, match="later change"):
        undo_change(change=first, actor=manager, corpus=managed)
    undo_change(change=second, actor=manager, corpus=managed)
    undo_change(change=first, actor=manager, corpus=managed)
    with pytest.raises(ConflictError, match="already"):
        undo_change(change=first, actor=manager, corpus=managed)


def test_the_form_writes_only_what_its_user_edited(client, voltar, manager, admin):
    describe_sense(sense=voltar, actor=admin, label="retornar")
    client.force_login(manager)
    form = {"label": "voltar", "initial-label": "voltar", "translations": "voltar; vir de volta;"}
    assert client.post(reverse("sense", args=[voltar.pk]), form)["HX-Refresh"] == "true"
    voltar.refresh_from_db()
    assert (voltar.label, voltar.translations) == ("retornar", ["voltar", "vir de volta"])


def test_the_api_describes_lists_and_undoes_for_managers(api, come, voltar, manager, annotator, outsider):
    url = reverse("api:sense", args=[voltar.pk])
    assert api(outsider).get(url).status_code == 404
    assert api(annotator).patch(url, {"gloss": "x"}).status_code == 403
    assert api(manager).patch(url, {"gloss": "return"}).json()["gloss"] == "return"
    [change] = api(annotator).get(reverse("api:changes", args=["verbs", come.pk])).json()["results"]
    undo = reverse("api:undo-change", args=[change["id"]])
    assert api(annotator).post(undo).status_code == 403
    assert api(manager).post(undo).json()["undoes"] == change["id"]
    assert api(annotator).get(url).json()["gloss"] == ""
