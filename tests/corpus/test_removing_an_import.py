import pytest

from corpus.models import Corpus, Import, Instance, Sentence, Word
from corpus.services.changes import undo_change
from corpus.services.imports import start_import
from corpus.services.removal import remove_import
from corpus.services.splits import put_dev_back, set_dev_aside
from corpus.services.tags import retag
from rules.engine.notation import parse_rule
from rules.services.editing import write_rule
from rules.services.recount import recount_stale
from tests.corpus.importing import instances
from wsdreview.errors import ConflictError

HEADER = "sentence,word,sense,split\n"
GOOD = {"good.csv": HEADER + "Come back.,come,voltar,\nCome here.,come,vir,\nThey come back.,come,voltar,\n"}
WRONG = {"wrong.csv": HEADER + "We come back.,come,typo,\nGo out.,go,sair,\nGo home.,go,ir,test\n"}


@pytest.fixture
def wrong(load):
    load(GOOD)
    load(WRONG)
    return Import.objects.get(name="wrong.csv", split="train")


def written(name, text, user):
    word = Word.objects.get(name=name)
    conditions, label = parse_rule(text)
    return write_rule(word=word, conditions=conditions, sense=word.senses.get(label=label), user=user)


def test_the_corpus_is_as_if_the_upload_had_not_been(wrong, load):
    assert remove_import(source=wrong) == 3
    assert [row["text"] for row in instances("c")] == ["Come back.", "Come here.", "They come back."]
    (word,) = wrong.corpus.words.visible()
    assert (word.size, Sentence.objects.count()) == (3, 3)
    assert {sense.label for sense in word.senses.all()} == {"voltar", "vir"}
    assert load(WRONG)["added"] == 3


@pytest.mark.parametrize(("first", "options"), [(GOOD, []), (GOOD | WRONG, ["--words", "come"])])
def test_what_was_removed_can_come_back_though_a_later_upload_repeated_it(load, first, options):
    added = load(first, *options)["added"]
    load(GOOD | WRONG)
    remove_import(source=Import.objects.earliest("pk"))
    assert load(GOOD | WRONG)["added"] == added
    assert len(instances("c")) == 6
    assert load(GOOD | WRONG)["added"] == 0


def test_rules_keep_their_verdicts_and_are_counted_again(wrong, admin):
    rule = written("come", "IF bwr_1 = back THEN voltar", admin)
    assert (rule.right, rule.wrong) == (2, 1)
    remove_import(source=wrong)
    recount_stale(wrong.corpus)
    rule.refresh_from_db()
    assert (rule.right, rule.wrong, rule.status) == (2, 0, "accepted")


def test_an_emptied_words_rules_are_hidden_until_it_is_back(wrong, admin, load):
    rule = written("go", "IF bwr_1 = out THEN sair", admin)
    remove_import(source=wrong)
    recount_stale(wrong.corpus)
    assert not wrong.corpus.rules.visible().exists()
    load(WRONG)
    recount_stale(wrong.corpus)
    assert [(each, each.right, each.status) for each in wrong.corpus.rules.visible()] == [(rule, 1, "accepted")]


def test_its_instances_leave_the_dev_split(wrong):
    set_dev_aside(corpus=wrong.corpus, share=0.5)
    remove_import(source=Import.objects.get(name="good.csv"))
    assert Instance.objects.filter(split="dev").count() == put_dev_back(corpus=wrong.corpus)


def test_it_waits_for_running_jobs_and_happens_once(wrong, admin):
    job = start_import(corpus=wrong.corpus, files=[], user=admin)
    with pytest.raises(ConflictError, match="under way"):
        remove_import(source=wrong)
    job.delete()
    remove_import(source=wrong)
    with pytest.raises(ConflictError, match="already"):
        remove_import(source=wrong)


def test_the_page_asks_first_and_warns_of_lost_corrections(wrong, admin, client):
    retag(instance=wrong.instances.get(word__name="come"), senses=["voltar"], seen=None, actor=admin)
    client.force_login(admin)
    url = f"/c/c/remove-import/{wrong.pk}/"
    page = client.get(url).text
    assert "Remove 3 instances" in page
    assert "confirmed 1 of these tags" in page
    assert Instance.objects.count() == 6
    assert "Removed wrong.csv, with its 3 instances." in client.post(url, follow=True).text


def test_the_api_can_empty_a_corpus_for_files_of_another_tagset(wrong, admin, api):
    Corpus.objects.update(tagset="penn")
    for pk in (wrong.pk, Import.objects.get(name="good.csv").pk):
        assert api(admin).delete(f"/api/v1/corpora/c/uploads/{pk}/").status_code == 204
    assert (Corpus.objects.get().tagset, Instance.objects.count()) == ("", 0)


def test_an_upload_is_listed_once_with_its_splits_as_they_are_now(wrong, admin, client):
    remove_import(source=Import.objects.get(name="good.csv"))
    client.force_login(admin)
    assert "2 train and 1 test instances" in client.get("/c/c/").text
    set_dev_aside(corpus=wrong.corpus, share=0.5)
    for address in ("/c/c/", "/c/c/imports/", f"/c/c/remove-import/{wrong.pk}/"):
        page = client.get(address).text
        assert "1 train, 1 dev and 1 test instances" in page
        assert page.count("<bdi>wrong.csv</bdi>") == 1


def test_an_undone_correction_is_no_work_to_lose(wrong, admin, client):
    change = retag(instance=wrong.instances.get(word__name="come"), senses=["voltar"], seen=None, actor=admin)
    undo_change(change=change, actor=admin, corpus=Corpus.objects.visible_to(admin).get())
    client.force_login(admin)
    assert "of these tags" not in client.get(f"/c/c/remove-import/{wrong.pk}/").text
