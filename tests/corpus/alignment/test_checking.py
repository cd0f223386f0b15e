import json

import pytest
from django.urls import reverse

from corpus.models import Change, Instance
from corpus.services.removal import remove_import
from corpus.services.tags import retag


@pytest.fixture
def decide(client, annotator):
    client.force_login(annotator)

    def post(instance, seen, senses=None, **fields):
        chosen = {} if senses is None else {"senses": json.dumps(senses)}
        address = reverse("check-decide", args=["verbs", instance.pk])
        return client.post(address, {"seen": json.dumps(seen), **chosen, **fields}, headers={"HX-Request": "true"})

    return post


def test_the_least_certain_comes_first_and_senses_in_its_translation_lead_the_choices(automatic, client, annotator):
    client.force_login(annotator)
    page = client.get(reverse("check-tags", args=["verbs"]))
    assert (page.context["instance"], page.context["left"]) == (automatic[0], 3)
    assert [(label, held) for label, _, held in page.context["choices"]][:2] == [("voltar", True), ("vir", False)]
    skipped = [client.get(reverse("check-card", args=["verbs"]), {"at": at}) for at in (1, 3, "junk")]
    assert [card.context["instance"] for card in skipped] == [automatic[1], automatic[0], automatic[0]]
    assert "Eu <mark>venho</mark> aqui" in skipped[0].text
    assert "Nothing to check" in client.get(reverse("check-tags", args=["verbs"]), {"word": "go.v"}).text


def test_decisions_empty_the_queue_and_undo_walks_back_through_them(automatic, decide, client):
    assert decide(automatic[0], ["regressar"], typed="retornar").context["instance"] == automatic[1]
    decide(automatic[1], ["vir"], ["vir"])
    card = decide(automatic[2], ["voltar"], [])
    assert "Nothing to check" in card.text
    assert list(Change.objects.values_list("summary", flat=True)) == [
        "changed “voltar” to no sense",
        "confirmed “vir”",
        "changed “regressar” to “retornar”",
    ]
    for original in reversed(automatic):
        card = client.post(reverse("check-undo", args=["verbs", card.context["last"].pk]))
        shown = card.context["instance"]
        assert (shown, shown.sense_ids, shown.confidence) == (original, original.sense_ids, original.confidence)
    assert card.context["last"] is None


def test_undo_offers_neither_a_colleagues_decision_nor_a_change_to_a_persons_tag(
    automatic, come, annotator, colleague, client
):
    theirs = retag(instance=automatic[0], senses=["vir"], seen=None, actor=colleague)
    retag(instance=come.instances.order_by("pk").last(), senses=["ir"], seen=None, actor=annotator)
    client.force_login(annotator)
    assert client.get(reverse("check-card", args=["verbs"])).context["last"] is None
    assert client.post(reverse("check-undo", args=["verbs", theirs.pk])).status_code == 403


def test_a_colleagues_correction_is_not_overwritten(automatic, decide, colleague):
    retag(instance=automatic[0], senses=["voltar"], seen=None, actor=colleague)
    assert "Your choice was not saved" in decide(automatic[0], ["regressar"], ["regressar"]).text
    assert Change.objects.count() == 1


def test_a_blank_sense_does_not_untag(automatic, decide):
    assert decide(automatic[0], ["regressar"], typed=" ").status_code == 400
    assert not Change.objects.exists()


def test_the_test_split_is_never_shown(automatic, decide, reader, api):
    Instance.objects.filter(pk=automatic[0].pk).update(split="test")
    assert decide(automatic[0], ["regressar"], ["vir"]).status_code == 404
    listed = api(reader).get(reverse("api:automatic-tags", args=["verbs"])).json()["results"]
    assert [(tag["id"], tag["word"], tag["senses"], tag["confidence"]) for tag in listed] == [
        (automatic[1].pk, "come.v", ["vir"], 0.7),
        (automatic[2].pk, "come.v", ["voltar"], 0.9),
    ]


def test_only_annotators_check(automatic, decide, reader, outsider, client, api):
    for user, status in ((reader, 403), (outsider, 404)):
        client.force_login(user)
        assert client.get(reverse("check-tags", args=["verbs"])).status_code == status
        assert decide(automatic[0], ["regressar"], ["vir"]).status_code == status
    assert api(outsider).get(reverse("api:automatic-tags", args=["verbs"])).status_code == 404


def test_a_decision_on_a_removed_sentence_says_what_happened(automatic, decide):
    remove_import(source=automatic[0].source)
    answer = decide(automatic[0], ["regressar"], ["voltar"])
    assert (answer.status_code, answer["Content-Type"]) == (404, "text/plain; charset=utf-8")
    assert "its import has been removed" in answer.text
