"""Tagging a corpus from parallel text, by command, API and page."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from corpus.models import Corpus, Import, Instance, Membership, Role, Sense
from corpus.models.parallel import PairBatch, ParallelText
from corpus.services import aligning
from corpus.services.corpora import delete_corpus
from tests.commands import result_of
from tests.corpus.alignment.texts import PAIRS, write_files

pytestmark = pytest.mark.django_db
LANGUAGES = {"source_language": "en", "target_language": "pt"}


def table(pairs=PAIRS):
    return SimpleUploadedFile("memory.tsv", "".join(f"{source}\t{target}\n" for source, target in pairs).encode())


@pytest.fixture
def files(tmp_path):
    return [*write_files(tmp_path), "--from", "en", "--to", "pt-BR"]


@pytest.fixture
def text(corpus, files):
    return ParallelText.objects.get(pk=result_of("import_parallel", "memory", *files, "--corpus", corpus.name)["id"])


def test_the_command_makes_a_corpus_of_automatic_tags_with_their_translations(files, english):
    summary = result_of("align", "new", *files, "--words", "come.v,bank,zebra.n")
    assert summary["words"] == {
        "bank.n": {"instances": 24, "senses": {"banco": 12, "margem": 12}},
        "come.v": {"instances": 60, "senses": {"vir": 36, "voltar": 24}},
    }
    assert (summary["added"], summary["skipped"]) == (84, [])
    assert any("Not in the en text: zebra.n" in note for note in summary["notes"])
    assert Corpus.objects.values_list("language", "target_language", "tagset").get() == ("en", "pt", "penn")
    assert Sense.objects.get(label="voltar").translations == ["voltar"]
    for instance in Instance.objects.select_related("sentence", "word"):
        assert (instance.sentence.text, instance.sentence.translation) in PAIRS
        assert instance.sentence.lemmas[instance.position] == instance.word.lemma
        assert 0 < instance.confidence < 1


def test_a_text_can_be_the_test_split_and_then_stays_unseen(corpus, files, manager, api, english):
    result_of("align", corpus.name, *files, "--words", "come.v", "--split", "test")
    assert set(Instance.objects.values_list("split", flat=True)) == {"test"}
    assert api(manager).get(f"/api/v1/corpora/{corpus.name}/automatic-tags/").json()["results"] == []


def test_the_same_pairs_add_only_new_words_whatever_file_they_come_in(files, tmp_path, english):
    result_of("align", "new", *files, "--words", "come.v")
    (tmp_path / "again.tsv").write_bytes(table().read())
    summary = result_of("align", "new", tmp_path / "again.tsv", *files[2:], "--words", "come,bank.n")
    assert (summary["added"], summary["words"]["come.v"]["instances"]) == (24, 60)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--words", "zebra.n"], "Nothing was tagged. Not in the en text: zebra.n"),
        (["--words", "come back"], "is not one word"),
        (["--words", " , "], "Choose from 1"),
        (["--words", "come.v", "--from", "pt", "--to", "en"], "Swap the files"),
        (["--words", "come.v", "--keep-as", "a/b"], "That name will not do"),
    ],
)
def test_bad_input_stores_nothing(files, options, message):
    with pytest.raises(CommandError, match=message):
        result_of("align", "new", *files, "--keep-as", "kept", *options)
    assert not (Corpus.objects.exists() or ParallelText.objects.exists())


def test_when_nothing_is_tagged_the_columns_that_were_read_are_shown(tmp_path, files):
    (path := tmp_path / "memory.tsv").write_bytes(b"source\ttarget\n" + table().read())
    with pytest.raises(CommandError, match=r"(?s)Nothing was tagged.*columns 1 \(source\) and 2 \(target\)"):
        result_of("align", "new", path, *files[2:], "--words", "zebra.n")


def test_a_corpus_keeps_its_languages(come, files):
    with pytest.raises(CommandError, match="translations into pt, not es"):
        result_of("align", "verbs", *files, "--to", "es", "--words", "come.v")


def test_a_job_that_fails_at_its_end_leaves_nothing(corpus, files, monkeypatch):
    def fail(stored):
        raise aligning.ConflictError("Too late.")

    monkeypatch.setattr(aligning, "_describe_senses", fail)
    with pytest.raises(CommandError, match="Too late"):
        result_of("align", corpus.name, *files, "--words", "come.v", "--keep-as", "kept")
    assert [model.objects.count() for model in (Import, Instance, ParallelText, PairBatch)] == [0] * 4


def test_a_name_stands_for_one_text(files, tmp_path):
    assert [result_of("import_parallel", "memory", *files)["pairs"] for _ in range(2)] == [len(PAIRS)] * 2
    write_files(tmp_path, PAIRS[:50])
    with pytest.raises(CommandError, match="Another parallel text is named memory"):
        result_of("import_parallel", "memory", *files)
    assert ParallelText.objects.get().pairs() == PAIRS


def test_pairs_are_paged_across_batches(corpus, files, manager, api, monkeypatch):
    monkeypatch.setattr(PairBatch, "SIZE", 7)
    url = reverse("api:parallel-pairs", args=[result_of("import_parallel", "memory", *files, "--shared")["id"]])
    page = api(manager).get(url, {"page": 2, "page_size": 10}).json()
    assert [(pair["sentence"], pair["translation"]) for pair in page["results"]] == PAIRS[10:20]
    assert api(manager).get(url, {"page": 99}).json() == {"next": None, "results": []}


def test_who_sees_and_deletes_which_texts(text, files, admin, manager, annotator, outsider, api):
    result_of("import_parallel", "site", *files)
    shared = result_of("import_parallel", "shared", *files, "--shared")["id"]
    Membership.objects.create(corpus=Corpus.objects.create(name="other"), user=outsider, role=Role.MANAGER)
    listed = [api(user).get(reverse("api:parallel-texts")).json() for user in (admin, manager, outsider, annotator)]
    names = [[found["name"] for found in page["results"]] for page in listed]
    assert names == [["memory", "shared", "site"], ["memory", "shared"], ["shared"], []]
    assert api(outsider).get(reverse("api:parallel-pairs", args=[text.pk])).status_code == 404
    tagging = {"text": "memory", "words": ["come.v"]}
    assert api(outsider).post(reverse("api:alignments", args=["other"]), tagging).status_code == 404
    attempts = [(outsider, text.pk), (manager, shared), (manager, text.pk), (admin, shared)]
    statuses = [api(user).delete(reverse("api:parallel-text", args=[pk])).status_code for user, pk in attempts]
    assert statuses == [404, 403, 204, 204]


def test_a_text_goes_with_its_corpus(text, corpus):
    delete_corpus(corpus=corpus, typed_name=corpus.name)
    assert not (ParallelText.objects.exists() or PairBatch.objects.exists())


def test_the_api_previews_uploads_and_tags(corpus, manager, api, run_jobs):
    def post(endpoint, **fields):
        return api(manager).post(reverse(endpoint, args=[corpus.name]), LANGUAGES | fields, format="multipart")

    shown = post("api:parallel-preview", file=table([*PAIRS, ("Alone.", "")])).json()
    assert (shown["pairs"], shown["first"][0]["translation"]) == (len(PAIRS), PAIRS[0][1])
    assert shown["skipped"][0]["line"] == len(PAIRS) + 1
    assert not ParallelText.objects.exists()
    first = post("api:parallel-uploads", file=table(), name="memory", words="come.v")
    run_jobs()
    second = api(manager).post(reverse("api:alignments", args=[corpus.name]), {"text": "memory", "words": ["bank.n"]})
    run_jobs()
    assert [api(manager).get(job["Location"]).json()["result"]["added"] for job in (first, second)] == [60, 24]


def test_the_page_previews_before_it_stores_and_can_induce(corpus, manager, client, run_jobs):
    client.force_login(manager)
    shown = client.post(reverse("align", args=[corpus.name]), {"source": table(), **LANGUAGES}, follow=True)
    assert f"{len(PAIRS)} sentence pairs" in shown.text
    assert PAIRS[0][1] in shown.text
    assert not ParallelText.objects.exists()
    address = shown.redirect_chain[-1][0]
    assert "there is no column 3" in client.get(address + "&columns=1,3").text
    assert "is not one word" in client.post(address, {"name": "memory", "words": "come back"}).text
    started = client.post(address, {"name": "memory", "words": "come.v", "induce": "on"})
    run_jobs()
    ended = client.get(started.url).text
    assert "Review the rules" in ended
    assert "Check the tags" in ended
    assert (corpus.words.get().size, corpus.parallel_texts.ready().get().size) == (60, len(PAIRS))
    assert corpus.words.get().rules.filter(sense__label="voltar").exists()


def test_a_stored_text_is_tagged_and_deleted_on_its_page(text, corpus, manager, client, run_jobs):
    client.force_login(manager)
    address = reverse("align-text", args=[corpus.name, text.pk])
    assert address in client.get(reverse("align", args=[corpus.name])).text
    client.post(address, {"words": "bank.n", "split": "test"})
    run_jobs()
    assert corpus.imports.get().split == "test"
    client.post(reverse("delete-parallel-text", args=[corpus.name, text.pk]))
    assert (ParallelText.objects.count(), Instance.objects.visible().count()) == (0, 24)


def test_only_managers_align_and_an_upload_is_its_senders_alone(text, manager, admin, annotator, outsider, client, api):
    client.force_login(manager)
    preview = client.post(reverse("align", args=["verbs"]), {"source": table(), **LANGUAGES}).url
    pages = [preview, reverse("align", args=["verbs"])]
    pages += [reverse(name, args=["verbs", text.pk]) for name in ("align-text", "delete-parallel-text")]
    names = ("api:parallel-uploads", "api:parallel-preview", "api:alignments")
    endpoints = [reverse(name, args=["verbs"]) for name in names]
    for user, status in ((annotator, 403), (outsider, 404)):
        client.force_login(user)
        assert {client.post(page).status_code for page in pages} == {status}
        assert {api(user).post(endpoint).status_code for endpoint in endpoints} == {status}
    client.force_login(admin)
    assert client.get(preview).status_code == 404
