import json

import pytest
from django.urls import reverse

from corpus.columns import load_table
from corpus.models import Change, Instance, Role
from corpus.services.changes import undo_change
from corpus.services.tags import retag
from tests.factories import add_word
from wsdreview.errors import ConflictError, InputError


@pytest.fixture
def instance(come):
    """“i come back today”, tagged voltar."""
    return come.instances.earliest("pk")


def first_tag(word):
    word.refresh_from_db()
    return load_table(word).senses.values(0)


def post_tag(client, instance, seen=("voltar",), senses=("vir",), typed=""):
    data = {"seen": json.dumps(seen), "senses": json.dumps(senses), "typed": typed}
    return client.post(reverse("instance-tag", args=[instance.pk]), data, headers={"HX-Request": "true"})


def test_a_correction_reaches_the_table_and_the_history(come, instance, annotator):
    assert first_tag(come) == ["voltar"]
    change = retag(instance=instance, senses=["vir"], seen=["voltar"], actor=annotator)
    assert first_tag(come) == ["vir"]
    assert (change.actor, change.summary) == (annotator, "changed “voltar” to “vir”")


def test_a_new_label_is_one_sense_however_it_is_typed(come, instance, annotator):
    retag(instance=instance, senses=[" avanc\u0327ar ", "avançar", ""], seen=None, actor=annotator)
    assert first_tag(come) == ["avançar"]


@pytest.mark.parametrize("label", ["a\0b", "x" * 201, "\ud800"])
def test_a_bad_label_changes_nothing(come, instance, annotator, label):
    with pytest.raises(InputError):
        retag(instance=instance, senses=["novo", label], seen=None, actor=annotator)
    assert first_tag(come) == ["voltar"]
    assert not come.senses.filter(label="novo").exists()


def test_confirming_clears_the_confidence_and_leaves_the_counts_fresh(come, instance, annotator):
    Instance.objects.filter(pk=instance.pk).update(confidence=0.4)
    change = retag(instance=instance, senses=["voltar"], seen=["voltar"], actor=annotator)
    assert (change.action, change.word.revision) == ("confirm", come.revision)
    assert Instance.objects.get(pk=instance.pk).confidence is None
    assert retag(instance=instance, senses=["voltar"], seen=["voltar"], actor=annotator) is None


def test_the_later_of_two_corrections_is_refused(come, instance, annotator, colleague):
    stale = Instance.objects.get(pk=instance.pk)
    retag(instance=instance, senses=["vir"], seen=["voltar"], actor=annotator)
    with pytest.raises(ConflictError, match="“vir”"):
        retag(instance=stale, senses=["entrar"], seen=["voltar"], actor=colleague)
    assert first_tag(come) == ["vir"]


def test_the_dialog_saves_and_announces_a_correction(client, come, instance, annotator):
    client.force_login(annotator)
    response = post_tag(client, instance, typed="vir | chegar")
    assert "retagged" in response["HX-Trigger"]
    assert first_tag(come) == ["vir", "chegar"]


def test_the_dialog_keeps_the_draft_after_a_conflict(client, come, instance, annotator):
    client.force_login(annotator)
    page = post_tag(client, instance, seen=["entrar"]).text
    assert "Someone has changed this tag" in page
    assert 'name="typed" value="vir"' in page
    assert first_tag(come) == ["voltar"]


def test_undo_restores_the_tag_and_its_confidence_once(client, come, instance, annotator):
    Instance.objects.filter(pk=instance.pk).update(confidence=0.4)
    change = retag(instance=instance, senses=["vir"], seen=None, actor=annotator)
    client.force_login(annotator)
    assert client.post(reverse("undo-tag", args=[change.pk])).status_code == 200
    assert (first_tag(come), Instance.objects.get(pk=instance.pk).confidence) == (["voltar"], 0.4)
    assert [change.action for change in Change.objects.all()] == ["undo", "retag"]


def test_only_a_manager_undoes_another_persons_change(client, come, instance, annotator, colleague, manager):
    url = reverse("undo-tag", args=[retag(instance=instance, senses=["vir"], seen=None, actor=annotator).pk])
    client.force_login(colleague)
    assert client.post(url).status_code == 403
    client.force_login(manager)
    assert client.post(url).status_code == 200


def test_readers_look_and_outsiders_find_nothing(client, instance, reader, outsider):
    url = reverse("instance", args=[instance.pk])
    client.force_login(reader)
    page = client.get(url).text
    assert "<mark>come</mark> back" in page
    assert "bwr_1" in page
    assert "Save tag" not in page
    assert post_tag(client, instance).status_code == 403
    client.force_login(outsider)
    assert client.get(url).status_code == post_tag(client, instance).status_code == 404


def test_a_test_instance_is_hidden_even_from_a_manager(client, corpus, manager):
    instance = add_word(corpus, "go.v", [("*go/VB", "ir", "test")]).instances.get()
    client.force_login(manager)
    assert client.get(reverse("instance", args=[instance.pk])).status_code == 404
    assert post_tag(client, instance, seen=["ir"]).status_code == 404


def test_an_undo_frees_a_label_that_only_the_undone_tag_had(instance, come, manager):
    come.corpus.role = Role.MANAGER
    first, second, third = (
        retag(instance=instance, senses=[label], seen=None, actor=manager) for label in ("typo", "vir", "typo")
    )
    for change, kept in ((third, True), (second, True), (first, False)):
        undo_change(change=change, actor=manager, corpus=come.corpus)
        assert come.senses.filter(label="typo").exists() == kept
    assert first_tag(come) == ["voltar"]
