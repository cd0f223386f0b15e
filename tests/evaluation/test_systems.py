import pytest
from django.core.management import CommandError

from corpus.models import Instance
from corpus.services.tags import describe_sense
from evaluation.scoring.scorer import Score
from evaluation.services.evaluations import start_evaluations
from evaluation.services.results import all_sheets
from rules.services.releases import publish
from rules.services.sense_merging import merge_senses
from tests.commands import command, result_of
from tests.evaluation.conftest import TEST, ids_of_test, scored
from tests.factories import add_rule, add_word
from wsdreview.errors import InputError


@pytest.mark.parametrize(
    ("system", "correct"),
    [("mfs", 1), *((name, 3) for name in ("tree", "rules", "naive-bayes", "maxent", "boosting", "kpca", "ensemble"))],
)
def test_a_system_learns_from_train_and_answers_test(tested, evaluate, system, correct):
    assert evaluate(system).score == Score(correct, 4, 4)


def test_neither_dev_nor_test_senses_are_learnt_from(tested, evaluate):
    add_word(tested.corpus, "come.v", [(TEST[3][0], "ocorrer", split) for split in ("dev", "test") for _ in range(9)])
    assert evaluate("ensemble").score == Score(3, 13, 13)


@pytest.mark.parametrize("system", ["mfs", "tree", "rules", "ensemble"])
def test_a_word_with_one_instance_is_answered_and_one_with_none_is_not(corpus, evaluate, system):
    add_word(corpus, "go.v", [("*go/VB", "ir"), ("*go/VB away/RB", "ir", "test")])
    add_word(corpus, "get.v", [("*get/VB", "obter", "test")])
    assert evaluate(system).score == Score(1, 1, 2)


def test_cross_validation_never_learns_from_a_copy_of_the_sentence(corpus, evaluate):
    add_word(corpus, "go.v", [(f"*go/VB {word}/NN", word) for word in "abcdefg" for _ in range(3)])
    evaluation = evaluate("naive-bayes")
    assert (evaluation.protocol, evaluation.score) == ("cross-validation", Score(0, 21, 21))


def test_reviewed_rules_join_the_relational_learner(tested, evaluate):
    add_rule(tested, "IF bwr_2 = mind THEN ocorrer", outcome="accepted")
    assert (evaluate("rules").score.correct, evaluate("reviewed").score.correct) == (3, 4)


def test_a_release_is_scored_as_it_was_published(tested, evaluate, manager):
    add_rule(tested, "IF bwr_1 = back THEN voltar", outcome="accepted")
    publish(corpus=tested.corpus, user=None)
    add_rule(tested, "IF bwr_1 = in THEN entrar", outcome="accepted")
    publish(corpus=tested.corpus, user=None)
    describe_sense(sense=tested.senses.get(label="voltar"), actor=manager, label="retornar")
    assert (evaluate("release", release=1).score.correct, evaluate("release").score.correct) == (2, 3)


def test_a_releases_fallback_follows_a_sense_that_has_no_rule_and_is_renamed(tested, evaluate, manager):
    add_rule(tested, "IF bwr_1 = back THEN voltar", outcome="accepted")
    publish(corpus=tested.corpus, user=None)
    for old, new in (("vir", "chegar"), ("chegar", "aparecer"), ("entrar", "vir")):
        describe_sense(sense=tested.senses.get(label=old), actor=manager, label=new)
        assert evaluate("release").score.correct == 2


@pytest.mark.parametrize("system", ["reviewed", "release"])
def test_what_reviewers_shaped_is_not_scored_on_what_they_saw(come, system):
    add_rule(come, "IF bwr_1 = back THEN voltar", outcome="accepted")
    publish(corpus=come.corpus, user=None)
    with pytest.raises(InputError, match="only on a test split"):
        start_evaluations(corpus=come.corpus, user=None, systems=["mfs", system])
    assert not come.corpus.evaluations.exists()


def test_kept_sheets_follow_a_merge_of_senses_and_a_new_gloss(tested, evaluate, manager):
    evaluation, sense = evaluate("mfs"), tested.senses.get
    [before] = all_sheets(evaluation)
    assert (before.result.correct, before.word.glosses) == (1, {})
    describe_sense(sense=sense(label="vir"), actor=manager, gloss="move here")
    [glossed] = all_sheets(evaluation)
    assert glossed.answers is before.answers
    assert glossed.word.glosses == {"vir": "move here"}
    merge_senses(sense=sense(label="voltar"), into=sense(label="vir"), user=manager)
    assert all_sheets(evaluation)[0].result.correct == 2


def test_a_score_follows_a_renamed_sense(tested, evaluate, manager):
    evaluation = evaluate("naive-bayes")
    describe_sense(sense=tested.senses.get(label="vir"), actor=manager, label="chegar")
    assert scored(evaluation).score.correct == 3


def test_the_command_writes_answers_that_score_agrees_with(tested, tmp_path):
    answers, key = tmp_path / "answers", tmp_path / "key"
    result = result_of("evaluate", "verbs", "--system", "maxent", "--answers", answers)
    assert (result["accuracy"], result["instances"], result["words"]) == (0.75, 4, {"come.v": 0.75})
    key.write_text("".join(f"come 0{pk} {row[1]}\n" for pk, row in zip(ids_of_test(tested), TEST, strict=True)))
    assert result_of("score", answers, key) == {
        "correct": 3,
        "attempted": 4,
        "total": 4,
        "precision": 0.75,
        "recall": 0.75,
    }


def test_test_senses_may_come_later_as_a_key(tested, tmp_path):
    Instance.objects.filter(split="test").update(sense_ids=[])
    result = result_of("evaluate", "verbs", "--system", "maxent")
    assert (result["accuracy"], result["instances"], result["words"]) == (None, 4, {"come.v": None})
    (key := tmp_path / "key").write_text("come.v {} voltar\ncome.v {} chegar\n".format(*ids_of_test(tested)))
    assert result_of("evaluate", "verbs", "--system", "mfs", "--key", key)["total"] == 2
    assert scored(tested.corpus.evaluations.get(pk=result["id"])).score == Score(1, 2, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--system", "svm"], "no system “svm”"),
        (["--system", "smt"], "needs a parallel text"),
        (["--system", "release"], "No release"),
        (["--system", "reviewed"], "No rule has been reviewed"),
        (["--system", "mfs", "--words", "go"], "no word “go”"),
        (["--system", "mfs,tree", "--answers", "out"], "one system"),
        (["--system", "mfs", "--answers", "nowhere/out"], "cannot be written"),
    ],
)
def test_the_command_says_why_it_cannot_run(tested, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command("evaluate", "verbs", *arguments)
    assert not tested.corpus.evaluations.exists()
