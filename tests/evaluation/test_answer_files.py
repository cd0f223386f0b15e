import pytest

from corpus.models import Sense
from corpus.services.tags import describe_sense
from evaluation.reports.comparison import compare
from evaluation.scoring.answers import join
from evaluation.scoring.scorer import Score
from evaluation.services.results import answer_file
from rules.services.sense_merging import merge_senses
from tests.evaluation.conftest import ids_of_test, scored
from tests.factories import add_word
from wsdreview.errors import InputError


def test_an_answer_file_is_scored_on_the_whole_test_split(tested, send):
    job = send("answers", "come.v {} voltar/3 vir/1\ncome {} nonsense\n".format(*ids_of_test(tested)), label="Mine")
    evaluation = tested.corpus.evaluations.get(pk__in=job.result["evaluations"])
    assert (evaluation.label, scored(evaluation).score) == ("Mine", Score(0.75, 2, 4))


def test_downloaded_answers_score_the_same_when_uploaded(corpus, evaluate, send):
    rows = [("*go/VB away/RB", "ir embora"), ("*go/VB off/RP", "ir embora", "test"), ("*go/VB", "ir", "test")]
    add_word(corpus, "go away.v", rows)
    add_word(corpus, "go away.v", rows).instances.filter(split="test", sentence__text="go").update(external_id="7")
    send("answers", "".join(answer_file(evaluate("mfs"))))
    assert [scored(each).score for each in corpus.evaluations.all()] == [Score(2, 4, 4)] * 2


@pytest.mark.parametrize("kind", ["answers", "key"])
def test_unknown_ids_are_named_and_nothing_is_stored(tested, send, kind):
    trained_on = tested.instances.filter(split="train").first().pk
    job = send(kind, f"come.v {ids_of_test(tested)[0]} novo\ncome.v {trained_on} vir\n")
    assert job.error == "sent.txt has ids that are not in the test split of verbs: 1 of 2."
    assert job.problems[0]["reason"] == f"unknown id “come.v {trained_on}”"
    assert not tested.corpus.evaluations.exists()
    assert not Sense.objects.filter(label="novo").exists()


def test_an_id_spelled_differently_joins_only_if_one_instance_can_be_meant():
    known = {("art.n", "a.1"), ("art.v", "a.1"), ("中医", "中医.01")}
    assert join({("中医", "中医.1"): "x"}, known, "file", "key") == {("中医", "中医.01"): "x"}
    for reference in [("art", "a.1"), ("art.a", "a.1")]:
        with pytest.raises(InputError, match="unknown id"):
            join({reference: "x"}, known, "file", "key")


def test_a_sense_map_gives_coarse_scores(tested, evaluate, send):
    ids = [evaluate("mfs").pk]
    with pytest.raises(InputError, match="needs a sense map"):
        compare(tested.corpus, ids, "coarse")
    send("sensemap", "vir\nvoltar 2 vir\nentrar 2 vir\n")
    assert [compare(tested.corpus, ids, grain).standings[0].accuracy for grain in ("fine", "coarse")] == [0.25, 0.75]


def test_only_a_fine_comparison_links_to_confusions_which_name_their_grain(client, manager, tested, evaluate, send):
    pk = evaluate("mfs").pk
    send("sensemap", "vir\nvoltar 2 vir\n")
    client.force_login(manager)
    fine, coarse = (client.get("/c/verbs/comparison/", {"id": pk, "grain": grain}).text for grain in ("fine", "coarse"))
    link = f"/c/verbs/evaluations/{pk}/confusions/?word={tested.pk}"
    assert (link in fine, link in coarse) == (True, False)
    assert "at fine grain" in client.get(link).text


def test_sentences_are_shown_as_printed_and_codes_with_their_glosses(client, corpus, manager, evaluate):
    add_word(corpus, "bank.n", [("a *bank", "42"), ("the employee 's *bank , <too> .", "42", "test")])
    Sense.objects.update(gloss="a lender")
    client.force_login(manager)
    text = client.get(f"/c/verbs/evaluations/{evaluate('mfs').pk}/sentences/").text
    assert "the employee&#x27;s <mark>bank</mark>, &lt;too&gt;." in text
    assert text.count("42 – a lender") == 2


def test_a_refused_file_links_back_to_its_form(client, manager, tested, send):
    client.force_login(manager)
    page = client.get(send("answers", "come.v unknown vir\n").get_absolute_url())
    assert 'href="/c/verbs/evaluations/files/#answers">Choose another file' in page.text


def test_the_parallel_texts_coverage_of_a_single_word(tested, evaluate):
    compared = compare(tested.corpus, [evaluate("mfs").pk])
    compared.occurrences = {tested.pk: 12}
    assert compared.coverage == "The parallel text has the word 12 times."


def test_coarse_and_mixed_scores_stand_when_senses_are_renamed(tested, evaluate, send, manager):
    ids = [evaluate("mfs").pk]
    send("sensemap", "vir\nvoltar 2 vir\nentrar 2 vir\n")

    def scores():
        return [compare(tested.corpus, ids, grain).standings[0].accuracy for grain in ("coarse", "mixed")]

    before = scores()
    for label in ("vir", "voltar"):
        describe_sense(sense=tested.senses.get(label=label), actor=manager, label=f"to {label}")
    assert scores() == before
    assert before[0] == 0.75


def test_answers_and_a_key_may_use_a_label_that_has_been_renamed(tested, send, manager):
    describe_sense(sense=tested.senses.get(label="voltar"), actor=manager, label="go back")
    lines = "".join(f"come.v {pk} voltar\n" for pk in ids_of_test(tested))
    send("key", lines)
    send("answers", lines.replace("voltar", "go_back", 1))
    assert scored(tested.corpus.evaluations.get()).score == Score(4, 4, 4)
    assert not Sense.objects.filter(label="voltar").exists()


def test_merging_a_parent_away_lowers_no_coarse_score(tested, send, manager):
    send("sensemap", "voltar 2 vir\nentrar 2 vir\n")
    ids = send("answers", "".join(f"come.v {pk} voltar\n" for pk in ids_of_test(tested))).result["evaluations"]
    before = compare(tested.corpus, ids, "coarse").standings[0].credits
    merge_senses(sense=tested.senses.get(label="vir"), into=tested.senses.get(label="regressar"), user=manager)
    assert before.sum() == 3
    assert all(compare(tested.corpus, ids, "coarse").standings[0].credits >= before)


@pytest.mark.parametrize("kind", ["answers", "key"])
def test_an_id_that_two_imports_have_is_refused_unless_the_file_has_the_exports_ids(corpus, send, kind):
    for sense in ("vir", "voltar"):
        word = add_word(corpus, "come.v", [("*come/VB", sense, "test")])
    word.instances.update(external_id="1")
    assert "either of two imports" in send(kind, "come.v 1 voltar\n").error
    assert send(kind, f"come.v 1 vir\ncome.v 1-{ids_of_test(word)[1]} voltar\n").status == "done"


def test_answers_to_the_exported_training_split_pass_over_a_dev_instance_with_the_same_id(corpus, send):
    for row in (("*come/VB", "vir", "dev"), ("*come/VB back/RB", "voltar")):
        word = add_word(corpus, "come.v", [row])
    word.instances.update(external_id="1")
    send("answers", "come.v 1 voltar\n")
    assert scored(corpus.evaluations.get()).score == Score(1, 1, 1)
