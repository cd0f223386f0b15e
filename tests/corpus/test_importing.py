import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from corpus.formats.options import Options
from corpus.models import Corpus, Import, Instance, Role, Sense, Sentence, Word
from corpus.services import storing
from corpus.services.changes import undo_change
from corpus.services.imports import finish_import, run_import, start_import
from corpus.services.previews import preview
from corpus.services.summaries import missing_layers
from corpus.services.tags import describe_sense
from tests.corpus.formats.samples import ALL_WORDS, CONLLU, CSV, SEMCOR, SENSEVAL
from tests.corpus.importing import instances
from wsdreview.errors import ConflictError
from wsdreview.jobs.attempts import claim
from wsdreview.jobs.models import Job
from wsdreview.jobs.uploads import store_upload

BAD = CSV + "They sat.,come.v,vir\n,go,ir\n"
CHINESE = "sentence,word,sense\n我们学习中医理论。,中医,medicine\n"


def stored():
    return [model.objects.count() for model in (Corpus, Import, Word, Sense, Sentence, Instance)]


def start(corpus, text, **options):
    upload = store_upload(ContentFile(text.encode(), "a.csv"))
    return start_import(corpus=corpus, files=[upload], options=Options(**options))


def test_the_summary_describes_the_whole_corpus(load):
    load({"a.csv": CSV})
    summary = load({"b.csv": "sentence,word,sense\nCome back.,come.v,voltar|regressar\nCome.,come.v,"})
    assert (summary["corpus"], summary["added"], summary["skipped"]) == ("c", 2, [])
    assert summary["words"] == {
        "come.v": {"instances": 4, "senses": {"voltar": 2, "vir": 1, "regressar": 1}},
        "look.n": {"instances": 1, "senses": {"olhar": 1}},
    }
    assert list(Word.objects.order_by("name").values_list("size", "revision")) == [(4, 2), (1, 1)]


def test_a_bad_file_stores_nothing_and_names_each_row(load):
    with pytest.raises(CommandError, match=r"(?s)2 rows are invalid.*b\.csv, line 5: .*b\.csv, line 6: "):
        load({"a.xml": SENSEVAL, "b.csv": BAD})
    assert stored() == [0] * 6


def test_bad_rows_can_be_skipped(load):
    summary = load({"a.csv": BAD}, "--skip-invalid")
    assert (summary["added"], [(row["file"], row["line"]) for row in summary["skipped"]]) == (
        3,
        [("a.csv", 5), ("a.csv", 6)],
    )


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.txt": "Just some prose."}, [], "No corpus was recognised in a.txt"),
        ({"a.csv": ""}, [], "no instances in a.csv"),
        ({"a.conllu": CONLLU.replace("Sense=", "Note=")}, [], "a target has Sense="),
        ({"a.csv": CSV}, ["--words=go"], "none of the chosen words"),
        ({"a.csv": CSV}, ["--encoding=klingon"], "not a known encoding"),
        ({"a.csv": CSV}, ["--column=colour=2"], "No column can be"),
        ({"a.csv": CSV, "b.xml": SENSEVAL[:-20]}, ["--skip-invalid"], "the XML is broken"),
    ],
)
def test_an_upload_that_cannot_be_used_says_why(load, files, options, message):
    with pytest.raises(CommandError, match=message):
        load(files, *options)
    assert stored() == [0] * 6


def test_the_same_file_adds_only_what_is_new(load):
    chosen = [["--words=come"], ["--words=come.v"], ["--words=come,look"], []]
    assert [load({"a.csv": CSV}, *options)["added"] for options in chosen] == [2, 0, 1, 0]
    assert load({"renamed.csv": CSV, "b.xml": SENSEVAL})["added"] == 1
    assert load({"a.csv": CSV}, corpus="other")["added"] == 3


def test_a_named_file_that_is_no_corpus_is_mentioned(load):
    assert "README is not used" in load({"a.csv": CSV, "README": "Some prose."})["notes"][0]


def test_an_edited_file_is_added_with_a_warning(load):
    load({"a.csv": CSV})
    summary = load({"a.csv": CSV + "Come in.,come.v,entrar"})
    assert (summary["added"], summary["notes"][0][:31]) == (4, "3 of the first 4 instances repe")


def test_repeated_sentences_are_kept(load):
    assert load({"a.csv": "sentence,word,sense\n" + "Go.,go,ir\n" * 3})["added"] == 3


def test_a_key_and_a_dictionary_may_come_later(load, tmp_path):
    untagged = SENSEVAL.replace("craft", "")
    assert load({"a.xml": untagged}, "--split=test")["words"]["art.n"]["senses"] == {}
    (tmp_path / "answers").write_text("art.n art.1 skill")
    summary = load({"a.xml": untagged}, "--key", tmp_path / "answers")
    assert (summary["added"], summary["words"]["art.n"]["senses"]) == (0, {"skill": 1})
    load({"senses.xml": '<lexelt item="art.n"><sense id="skill" gloss="a craft"/></lexelt>'})
    assert (Sense.objects.get().gloss, Word.objects.get().revision) == ("a craft", 2)


def test_later_files_may_use_the_label_that_a_sense_had(load, manager, tmp_path):
    load({"a.csv": "sentence,word,sense\nFine art.,art.n,42"})
    describe_sense(sense=Sense.objects.get(), actor=manager, label="arte")
    summary = load({"b.csv": "sentence,word,sense\nThe art of war.,art.n,42|arte"})
    assert summary["words"]["art.n"]["senses"] == {"arte": 2}
    assert "“42” as “arte”" in Job.objects.latest("pk").result["notes"][0]
    untagged = {"a.xml": SENSEVAL.replace("craft", "")}
    load(untagged)
    (tmp_path / "answers").write_text("art.n art.1 42")
    assert load(untagged, "--key", tmp_path / "answers")["words"]["art.n"]["senses"] == {"arte": 3}
    load({"senses.xml": '<lexelt item="art.n"><sense id="42" gloss="a craft"/></lexelt>'})
    assert Sense.objects.get().gloss == "a craft"


def test_a_label_that_was_undone_or_has_been_taken_again_is_not_followed(load, manager):
    load({"a.csv": "sentence,word,sense\nFine art.,art.n,a\nBad art.,art.n,b"})
    (a, b), corpus = Sense.objects.order_by("label"), Corpus.objects.get(name="c")
    corpus.role = Role.MANAGER
    undo_change(change=describe_sense(sense=a, actor=manager, label="slip"), actor=manager, corpus=corpus)
    describe_sense(sense=a, actor=manager, label="c")
    describe_sense(sense=b, actor=manager, label="a")
    summary = load({"b.csv": "sentence,word,sense\nAn art.,art.n,a\nThe art.,art.n,slip"})
    assert summary["words"]["art.n"]["senses"] == {"a": 2, "c": 1, "slip": 1}


def test_notes_name_an_unknown_tagset_and_a_language_that_has_no_model(load):
    rows = "1\tIşık\tışık\t_\tAd\t_\t_\t_\t_\tSense=light\n2\tyandı\tyan\t_\tEylem\t_\t_\t_\t_\t_\n"
    load({"a.conllu": rows}, "--language=tr")
    notes = " ".join(Job.objects.get().result["notes"])
    assert "no tagset that wsdreview knows" in notes and "publishes no model for Turkish" in notes


def test_a_corpus_has_one_language(load):
    load({"a.csv": CHINESE})
    assert Corpus.objects.get().language == "zh"
    with pytest.raises(CommandError, match="it is in en, but the corpus is in zh"):
        load({"b.xml": SEMCOR})
    with pytest.raises(CommandError, match="The corpus is in zh"):
        load({"b.csv": CSV}, "--language=en")


def test_a_corpus_has_one_tagset(load):
    load({"a.xml": SEMCOR})
    load({"b.xml": ALL_WORDS})
    assert (Corpus.objects.get().tagset, instances("c")[-1]["tags"]) == ("penn", ["NN"])


def test_without_a_model_the_corpus_knows_what_it_lacks(load):
    assert "Features that need tags or a parse" in load({"a.csv": CSV})["notes"][-1]
    load({"b.xml": SEMCOR}, "--words=come")
    assert missing_layers(Corpus.objects.get()) == {"tags": 0.75, "parse": 1}


def test_the_model_supplies_what_a_file_lacks(load, english, monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", f"en={english}")
    load({"a.csv": "sentence,word,sense\nThe children took a bus.,take.v,pegar"})
    features = instances("c")[0]["features"]
    assert [features[name] for name in ("subj", "obj", "col_1", "pbwl_1")] == ["child", "bus", "a", "nns"]
    assert missing_layers(Corpus.objects.get()) == {}


def test_an_abandoned_attempt_is_never_seen_and_leaves_nothing(load, come, corpus, monkeypatch):
    monkeypatch.setattr(storing, "BATCH_INSTANCES", 1)
    before, visible = stored(), Instance.objects.visible().count()
    attempt = claim(start(corpus, CSV.replace("voltar", "retornar")).pk)
    run_import(attempt)
    assert (Instance.objects.count(), Instance.objects.visible().count()) == (visible + 3, visible)
    assert list(corpus.words.visible()) == [come]
    storing.discard(attempt)
    assert stored() == before


def test_two_imports_of_one_file_at_once_add_it_once(load, corpus):
    attempts = [claim(start(corpus, CSV).pk) for _ in range(2)]
    first, second = map(run_import, attempts)
    finish_import(attempts[0], first)
    with pytest.raises(ConflictError):
        finish_import(attempts[1], second)
    storing.discard(attempts[1])
    assert (Instance.objects.count(), Sense.objects.count()) == (3, 3)


def test_a_preview_shows_what_would_happen_and_stores_nothing(load, tmp_path):
    (tmp_path / "a.csv").write_text(BAD, encoding="utf-16")
    shown = preview(paths=[tmp_path / "a.csv"])
    (file,) = shown.files
    assert (file.format, file.encoding, file.mapping["word"]) == ("table", "utf-16", "word")
    assert (shown.words[0].name, shown.words[0].senses) == ("come.v", {"voltar": 1, "vir": 1})
    assert (shown.examples[1].left, shown.examples[1].target) == ("She ", "came")
    assert ([problem.line for problem in shown.problems], shown.skippable, bool(shown.error)) == ([5, 6], True, True)
    assert not preview(paths=[tmp_path / "a.csv"], options=Options(skip_invalid=True)).error
    assert stored() == [0] * 6
