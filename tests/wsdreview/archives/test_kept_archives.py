"""Every version must open the archives in this folder."""

import json
from pathlib import Path

import pytest
from django.urls import reverse

from corpus.models import Corpus, Instance
from rules.models import Event, Verdict
from wsdreview.accounts.models import Token, User
from wsdreview.backups.restore import restore

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.mark.parametrize("path", ARCHIVES, ids=lambda path: path.stem)
def test_a_kept_archive_gives_a_working_site(transactional_db, path, api, monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=")
    assert path.stat().st_size < 300_000
    restore(path=path)

    corpus = Corpus.objects.get()
    assert not Token.objects.exists() and not any(user.has_usable_password() for user in User.objects.all())
    assert dict(corpus.memberships.values_list("user__username", "role")) == {"reader": 1, "annotator": 2, "manager": 3}
    assert sorted(corpus.words.values_list("name", flat=True)) == ["come.v", "go.v"]
    assert Instance.objects.count() == sum(word.size for word in corpus.words.all()) > 100
    assert Verdict.objects.get(user__username="manager").comment == "Também regressar."
    assert {"write", "verdict", "edit", "merge"} <= set(Event.objects.values_list("action", flat=True))
    assert {rule.text: rule.superseded_by.text for rule in corpus.rules.filter(status="superseded")} == {
        "IF bwr_2 = out THEN sair": "IF bwr_1 = out THEN sair",
        "IF bwr_1 = in THEN entrar": "IF bwr_1 in {in, into} THEN entrar",
        "IF bwr_1 = into THEN entrar": "IF bwr_1 in {in, into} THEN entrar",
    }

    reader = api(User.named("reader"))
    induced = corpus.rules.filter(origins__setting="S1").earliest("pk")
    assert reader.get(reverse("api:rule-tree", args=[induced.pk])).json()["nodes"]
    assert len(json.loads(reader.get(reverse("api:release", args=["Demo", 1])).content)["rules"]) == 3
    texts = {"texts": ["We come back.", "They go out.", "I go into the house."]}
    answers = reader.post(reverse("api:disambiguate", args=["Demo", 1]), texts).json()["results"]
    assert [answer["sense"] for answer in answers if not answer["fallback"]] == ["voltar", "sair", "entrar"]
