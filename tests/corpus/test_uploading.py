import gzip
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.models import Corpus, Instance
from rules.models.runs import Run
from wsdreview.jobs.models import Job, Upload

ROWS = [f"They came back at {hour}.,come.v,voltar\nThey came here at {hour}.,come.v,vir\n" for hour in range(6)]
TABLE = "sentence,word,sense\n" + "".join(ROWS) + "We got up.,get.v,levantar\n"
TMX = (
    '<tmx><body><tu><tuv xml:lang="en"><seg>Come here.</seg></tuv>'
    '<tuv xml:lang="pt"><seg>Venha aqui.</seg></tuv></tu></body></tmx>'
)
HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def _no_model(monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=xx_absent")


def file(text=TABLE, name="verbs.csv", encoding="utf-8"):
    return SimpleUploadedFile(name, text.encode(encoding))


@pytest.fixture
def send(api, manager):
    def post(endpoint, user=manager, **fields):
        return api(user).post(reverse(f"api:{endpoint}", args=["verbs"]), {"file": file()} | fields, "multipart")

    return post


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return lambda view, **fields: client.post(reverse(view, args=["verbs"]), fields, headers=HTMX)


def held(response):
    return re.findall(r'name="uploads" value="(\d+)"', response.text)


def test_a_preview_describes_the_file_and_stores_nothing(send):
    found = send("upload-preview", file=file(TABLE + "Nothing here.,come.v,vir\n")).json()
    assert (found["instances"], found["skippable"], found["files"][0]["format"]) == (13, True, "table")
    assert found["words"][0] == {"name": "come.v", "instances": 12, "untagged": 0, "senses": {"voltar": 6, "vir": 6}}
    assert [problem["line"] for problem in found["problems"]] == [15]
    assert found["examples"][0]["target"] == "came"
    assert not (Instance.objects.exists() or Upload.objects.exists() or Job.objects.exists())


def test_an_upload_is_imported_with_its_options_once(api, send, manager, run_jobs):
    renamed = TABLE.replace("sentence,word,sense", "Frase,Verbo,Tradução")
    options = {"column": ["sentence=Frase", "word=2", "sense=Tradução"], "words": "come", "split": "dev"}
    for added in (12, 0):
        answer = send("uploads", file=file(renamed, encoding="cp1252"), encoding="cp1252", **options)
        run_jobs()
        assert (answer.status_code, Job.objects.get(pk=answer.json()["id"]).result["added"]) == (202, added)
    [listed] = api(manager).get(reverse("api:uploads", args=["verbs"])).json()["results"]
    assert (listed["name"], listed["split"], listed["instances"]) == ("verbs.csv", "dev", 12)
    assert not Run.objects.exists()


def test_rules_are_induced_after_the_import_when_asked(corpus, send, run_jobs):
    send("uploads", induce=True)
    run_jobs()
    assert corpus.rules.visible().filter(notation="bwr_1 = back", status="selected").exists()


def test_an_import_with_nothing_to_learn_still_succeeds(send, run_jobs):
    send("uploads", words="get.v", induce=True)
    run_jobs()
    result = Job.objects.get().result
    assert result["added"] == 1
    assert "nothing to learn" in result["run_error"]


def test_a_files_name_and_cells_stay_text_on_the_pages(client, page, run_jobs):
    files = [file(TABLE + "We came <b>in</b>.,come.v,<i>entrar\n"), file("Not a corpus.", "<u>.txt")]
    preview = page("upload-preview", file=files)
    finished = page("start-import", uploads=held(preview))["HX-Redirect"]
    run_jobs()
    for text in (preview.text, client.get(finished).text):
        assert "&lt;u&gt;.txt" in text
        assert not re.search("<[iu]>|<b>in", text)


def test_only_managers_upload(client, send, annotator, outsider):
    for user, status in ((annotator, 403), (outsider, 404)):
        assert send("uploads", user).status_code == send("upload-preview", user).status_code == status
        client.force_login(user)
        for view in ("upload-preview", "start-import"):
            assert client.post(reverse(view, args=["verbs"]), {"file": file()}).status_code == status
    assert not Upload.objects.exists()


def test_the_limit_is_on_all_the_files_together(send, page, settings):
    settings.MAX_UPLOAD_BYTES = len(TABLE) + 10
    assert send("uploads", file=[file(), file(name="more.csv")]).status_code == 413
    first = held(page("upload-preview", file=file()))
    assert page("upload-preview", uploads=first, file=file(name="more.csv")).status_code == 413
    assert Upload.objects.count() == 1


def test_the_page_adds_replaces_and_removes_files(page):
    first = held(page("upload-preview", file=file()))
    both = held(page("upload-preview", uploads=first, file=file(TABLE + ROWS[0], "more.csv")))
    replaced = held(page("upload-preview", uploads=both, file=file()))
    assert (len(both), len(replaced), first[0] in replaced) == (2, 2, False)
    assert held(page("upload-preview", uploads=replaced, remove=replaced[0])) == replaced[1:]


def test_another_users_upload_cannot_be_read_or_imported(client, page, admin):
    ids = held(page("upload-preview", file=file()))
    client.force_login(admin)
    assert page("upload-preview", uploads=ids).status_code == page("start-import", uploads=ids).status_code == 400


def test_a_table_without_headings_keeps_its_first_row(page, run_jobs):
    ids = held(page("upload-preview", file=file("".join(ROWS))))
    columns = {"column_sentence": "1:They came back at 0.", "column_word": "2:come.v", "column_sense": "3:voltar"}
    page("start-import", uploads=ids, headless="on", **columns)
    run_jobs()
    assert Instance.objects.visible().count() == 12


def test_the_example_file_imports_and_the_missing_model_is_explained(client, page, run_jobs, settings):
    assert "spacy download xx_absent" in client.get(reverse("upload", args=["verbs"])).text
    example = (settings.ASSETS / "static" / "example.csv").read_text(encoding="utf-8")
    page("start-import", uploads=held(page("upload-preview", file=file(example))))
    run_jobs()
    assert sorted(Instance.objects.values_list("position", flat=True)) == [0, 1, 6]
    assert "unavailable for 100% of the instances" in client.get(reverse("corpus", args=["verbs"])).text


def test_a_manager_downloads_the_chosen_words(api, send, run_jobs, manager, annotator):
    send("uploads")
    run_jobs()
    url = reverse("api:corpus-export", args=["verbs"])
    answer = api(manager).get(url, {"words": "get"}, headers={"Accept": "application/jsonl"})
    assert answer["Content-Disposition"] == 'attachment; filename="verbs.jsonl"'
    assert json.loads(answer.getvalue())["senses"] == ["levantar"]
    assert api(manager).get(url, {"words": "absent"}).status_code == 400
    assert api(annotator).get(url).status_code == 403


@pytest.mark.parametrize("sent", [("memory.TMX", TMX.encode()), ("memory.tmx.gz", gzip.compress(TMX.encode()))])
def test_a_tmx_file_leads_on_to_the_preview_of_parallel_text(corpus, client, page, sent):
    Corpus.objects.update(target_language="pt")
    assert "1 sentence pair" in client.get(page("upload-preview", file=SimpleUploadedFile(*sent))["HX-Redirect"]).text


def test_a_tmx_file_whose_target_language_is_unknown_leads_to_a_question(corpus, client, page):
    Corpus.objects.update(target_language="")
    asked = client.get(page("upload-preview", file=file(TMX, "memory.tmx"))["HX-Redirect"])
    assert "Which languages" in asked.text
    assert (asked.context["reading"].errors, asked.context["reading"]["source_language"].value()) == ({}, "en")


def test_several_tmx_files_get_one_notice_and_one_beside_a_corpus_is_passed_over(page):
    notice = page("upload-preview", file=[file(TMX, "a.tmx"), file(TMX, "b.tmx")]).text
    assert 'href="/c/verbs/align/"' in notice
    assert "error" not in notice
    assert "Import 13 instances" in page("upload-preview", file=[file(TMX, "a.tmx"), file()]).text


def test_invalid_rows_are_listed_directly_under_their_error(page):
    text = page("upload-preview", file=file(TABLE + "Nothing here.,come.v,vir\n")).text
    assert text.index("1 row is invalid") < text.index("does not occur") < text.index("<dt>Instances")


def test_a_run_that_selects_nothing_says_what_to_do(client, page, run_jobs):
    rows = [f"They came {number}.,come.v,{sense}" for number, sense in enumerate(["vir", "voltar"] * 3)]
    preview = page("upload-preview", file=file("\n".join(["sentence,word,sense", *rows])))
    finished = page("start-import", uploads=held(preview), induce="on")["HX-Redirect"]
    run_jobs()
    ended, review = client.get(finished).text, client.get("/c/verbs/review/").text
    assert "Review the rules" not in ended
    assert "Write rules yourself" in ended
    assert "No rule was selected for review" in review
    assert "The run found" in review
    assert "Write a rule for come.v" in review


def test_unknown_headings_lead_with_the_column_menus_unless_there_are_too_few_columns(page):
    text = page("upload-preview", file=file(TABLE.replace("sentence,word,sense", "Frase,Verbo,Tradução"))).text
    assert text.index("Sentence column") < text.index('aria-label="Summary"')
    assert not re.search("cannot be read|parallel text|Correct the file", text)
    assert "parallel text" in page("upload-preview", file=file("en,pt\nCome here.,Venha aqui.\n", "pairs.csv")).text
