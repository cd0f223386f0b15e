import pytest
from django.urls import reverse

from corpus.models import Corpus
from corpus.services import corpora

SETTINGS = {"description": "Seven verbs", "language": "English", "target_language": "pt-BR", "verdicts_needed": 2}


def test_home_lists_only_the_users_corpora(client, come, reader, outsider):
    Corpus.objects.create(name="private")
    client.force_login(reader)
    page = client.get("/").text
    assert "verbs" in page
    assert f"{come.size} instances" in page
    assert "private" not in page
    client.force_login(outsider)
    assert "Ask the manager" in client.get("/").text


def test_an_admin_creates_a_corpus_and_goes_on_to_upload(client, admin):
    client.force_login(admin)
    response = client.post("/", {"name": " 中文 verbs ", "language": "ZH"})
    assert response.url == reverse("upload", args=["中文 verbs"])
    assert Corpus.objects.get().language == "zh"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "verbs", "language": "en"}, "already exists"),
        ({"name": "a/b", "language": "en"}, "Use letters"),
        ({"name": "..", "language": "en"}, "Use letters"),
        ({"name": "nouns", "language": "en us"}, "language code"),
    ],
)
def test_a_bad_new_corpus_is_explained(client, api, corpus, admin, fields, message):
    client.force_login(admin)
    assert message in client.post("/", fields).text
    assert message in api(admin).post(reverse("api:corpora"), fields).json()["detail"]
    assert Corpus.objects.count() == 1


def test_only_admins_create_corpora(client, api, manager, admin):
    client.force_login(manager)
    assert client.post("/", {"name": "mine", "language": "en"}).status_code == 403
    assert api(manager).post(reverse("api:corpora"), {"name": "mine"}).status_code == 403
    created = api(admin).post(reverse("api:corpora"), {"name": "mine"})
    assert (created.status_code, created.json()["role"], created.json()["language"]) == (201, "manager", "en")
    assert [row["name"] for row in api(manager).get(reverse("api:corpora")).json()["results"]] == ["verbs"]


def test_a_change_of_verdicts_needed_is_announced_once(client, api, corpus, manager, monkeypatch):
    heard = []
    monkeypatch.setattr(corpora, "ON_VERDICTS_NEEDED", [lambda changed: heard.append(changed.verdicts_needed)])
    client.force_login(manager)
    client.post(reverse("corpus-settings", args=["verbs"]), SETTINGS)
    client.post(reverse("corpus-settings", args=["verbs"]), SETTINGS | {"description": "Verbs"})
    api(manager).patch(reverse("api:corpus", args=["verbs"]), {"verdicts_needed": 3})
    assert heard == [2, 3]
    corpus.refresh_from_db()
    assert (corpus.description, corpus.language, corpus.target_language) == ("Verbs", "en", "pt")


def test_settings_are_for_managers(client, api, annotator, outsider):
    page, endpoint = reverse("corpus-settings", args=["verbs"]), reverse("api:corpus", args=["verbs"])
    for user, status in ((annotator, 403), (outsider, 404)):
        client.force_login(user)
        assert client.get(page).status_code == client.post(page, SETTINGS).status_code == status
        assert api(user).patch(endpoint, {"description": "x"}).status_code == status


def test_raising_the_verdicts_needed_says_what_becomes_of_judged_rules(client, corpus, manager):
    def saved(needed):
        return client.post("/c/verbs/settings/", SETTINGS | {"verdicts_needed": needed}, follow=True).text

    client.force_login(manager)
    assert "with fewer verdicts wait for more" in client.get("/c/verbs/settings/").text
    assert "lowering the number to 1 brings those rules back" in saved(2)
    assert "A rule now needs" not in saved(2) + saved(1)
