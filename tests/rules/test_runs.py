import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from corpus.services.tags import describe_sense
from rules.engine.notation import parse_rule
from rules.engine.study import study
from rules.models import Kind, Rule
from rules.models.runs import Origin, Run, Study, Tree
from rules.services import studies
from rules.services.editing import draft_rule, write_rule
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from rules.tasks.runs import tidy_stopped_runs
from tests.factories import COME, add_word
from wsdreview.errors import InputError
from wsdreview.jobs import services as jobs
from wsdreview.jobs.attempts import claim
from wsdreview.jobs.models import Job
from wsdreview.jobs.runner import perform

NOTHING_PASSES = {"max_error": 0, "min_right": 1000}


@pytest.fixture
def induce(corpus, run_jobs):
    def run(**arguments):
        started = start_run(corpus=corpus, **arguments)
        run_jobs()
        return Run.objects.get(pk=started.pk)

    return run


def rule(word, notation):
    return word.rules.get(notation=notation)


def do_first_word(run):
    perform(run.job.parts.earliest("pk").pk)


def test_a_run_stores_each_rule_once_with_its_counts_and_origins(come, induce):
    run = induce()
    back = rule(come, "bwr_1 = back")
    assert (back.sense.label, back.counts, back.status) == ("voltar", (6, 1, 1, 12), "selected")
    assert (back.passes_filter, back.passes_evidence) == (True, True)
    origin = back.origins.visible().get(setting="S3", min_count=1, confidence=0.25)
    # The tree's data leaves out the one sentence of "regressar".
    assert (origin.known, origin.unknown, origin.selected) == ((6, 0, 1, 12), (0, 0, 0, 0), True)
    assert back.origins.count() > 4
    assert run.totals == {
        "words": 1,
        "trees": 20,
        "branches": sum(Tree.objects.values_list("branches", flat=True)),
        "rules": come.rules.visible().count(),
        "selected": come.rules.filter(status="selected").count(),
    }


def test_a_stored_rule_is_the_one_that_a_person_would_write(corpus, induce):
    cases = [("a", '"', "x"), ("a", "não", "y"), ("b", '"', "y"), ("b", "não", "x"), ("b", "não", "x")]
    word = add_word(corpus, "go.v", [(f"{left} *go {right}", sense) for left, right, sense in cases * 5])
    induce()
    assert {len(stored.tests) for stored in word.rules.all()} == {2}
    for stored in word.rules.all():
        written = draft_rule(word, parse_rule(stored.text)[0], stored.sense)
        for name in ("key", "notation", "conditions", "counts"):
            assert getattr(stored, name) == getattr(written, name)


def test_nothing_shows_until_every_word_is_done(corpus, come, run_jobs):
    add_word(corpus, "get.v", COME)
    run = start_run(corpus=corpus)
    do_first_word(run)
    assert Rule.objects.exists()
    assert not Rule.objects.visible().exists()
    assert not Origin.objects.visible().exists()
    run_jobs()
    assert not Rule.objects.filter(pending=True).exists()
    assert Origin.objects.visible().count() == Origin.objects.count()


def test_a_new_run_replaces_origins_and_selection_but_not_verdicts_or_edits(come, induce, annotator):
    induce()
    back, here, origins = rule(come, "bwr_1 = back"), rule(come, "bwr_1 = here"), Origin.objects.count()
    judge(rules=[back], user=annotator, marks=Marks(True, False))
    conditions = parse_rule("bwr_1 = here AND bwl_1 = i")[0]
    edited = write_rule(word=come, conditions=conditions, sense=here.sense, user=annotator, sources=[here])
    run = induce(options=NOTHING_PASSES)
    assert run.totals["selected"] == 0
    statuses = dict(come.rules.exclude(status="dropped").values_list("pk", "status"))
    assert statuses == {back.pk: "accepted", here.pk: "superseded", edited.pk: "accepted"}
    assert Origin.objects.count() == Origin.objects.filter(study__run=run).count() == origins


def test_a_rule_that_a_later_run_misses_is_dropped_but_keeps_its_origins(come, induce):
    first = induce()
    induce(options={"feature_settings": ["S5"]})
    back = rule(come, "bwr_1 = back")
    assert back.status == "dropped"
    assert {origin.study.run for origin in back.origins.visible()} == {first}
    assert all(Tree.objects.values_list("structure", flat=True))


def test_a_run_on_one_word_leaves_the_others_alone(corpus, come, induce):
    get = add_word(corpus, "get.v", COME)
    induce()
    induce(words=["GET"], options=NOTHING_PASSES)
    assert come.rules.filter(status="selected").exists()
    assert not get.rules.filter(status="selected").exists()


def test_the_two_learners_do_not_undo_each_other(come, induce, annotator):
    induce()
    from_trees = set(come.rules.filter(status="selected"))
    judge(rules=[rule(come, "bwr_1 = back")], user=annotator, marks=Marks(True, False))
    add_word(come.corpus, "come.v", [("*come/VB to/TO", "chegar")] * 9)
    induce(learner="relational", options={"max_rules": 3})
    proposed = set(come.rules.filter(proposed=True))
    assert {(found.kind, found.status) for found in proposed - from_trees} == {(Kind.EVIDENCE, "selected")}
    assert {found.kind for found in come.rules.filter(outcome="accepted")} == {Kind.DECISIVE}
    assert from_trees <= set(come.rules.exclude(status="dropped"))
    induce()
    assert set(come.rules.filter(proposed=True)) == proposed
    assert all(found.origins.visible().filter(weight__isnull=False, order__gte=1).count() == 1 for found in proposed)


def test_a_cancelled_run_shows_nothing_and_can_be_resumed(corpus, come, run_jobs):
    add_word(corpus, "get.v", COME)
    run = start_run(corpus=corpus)
    do_first_word(run)
    jobs.cancel(job=run.job)
    run_jobs()
    tidy_stopped_runs()
    assert not Rule.objects.visible().exists()
    jobs.retry(job=run.job)
    run_jobs()
    assert Run.objects.get().totals["trees"] == 40


def test_a_run_that_stays_stopped_is_deleted_except_for_what_people_wrote(corpus, come, annotator, run_jobs):
    run = start_run(corpus=corpus)
    do_first_word(run)
    jobs.cancel(job=run.job)
    back = rule(come, "bwr_1 = back")
    write_rule(word=come, conditions=back.tests, sense=back.sense, user=annotator)
    Job.objects.update(finished=timezone.now() - timedelta(days=2))
    tidy_stopped_runs()
    run_jobs()
    assert list(Rule.objects.all()) == [back]
    assert not Study.objects.exists()
    assert Run.objects.get().status == "cancelled"


def test_a_word_that_fails_half_way_leaves_nothing(come, induce, monkeypatch):
    store = studies._store

    def fail_second_batch(*arguments):
        if Rule.objects.exists():
            raise InputError("Broken.")
        store(*arguments)

    monkeypatch.setattr(studies, "BATCH", 2)
    monkeypatch.setattr(studies, "_store", fail_second_batch)
    assert induce().job.error.endswith("Broken.")
    assert not Rule.objects.exists()
    assert not Study.objects.exists()


def test_an_attempt_that_lost_its_worker_is_not_counted_twice(corpus, come, run_jobs):
    run = start_run(corpus=corpus)
    lost = claim(run.job.parts.get().pk)
    studies.study_word(run=run, word=come, attempt=lost.number, batch=lost.batch)
    origins = Origin.objects.count()
    Job.objects.update(leased_until=None)
    run_jobs()
    assert Study.objects.get().attempt == 2
    assert Origin.objects.visible().count() == Origin.objects.count() == origins


def test_no_job_is_made_for_a_word_that_can_give_no_tree(corpus, come):
    add_word(corpus, "one.n", [("*one", "a")] * 9 + [("*one", "b")] * 2)
    add_word(corpus, "held.n", [("*held", "a")] * 3 + [("*held", "b", "test")] * 3 + [("*held", "")] * 3)
    assert [part.title for part in start_run(corpus=corpus).job.parts.all()] == ["come.v"]
    with pytest.raises(InputError, match="two senses with at least 3"):
        start_run(corpus=corpus, words=["one"])
    assert start_run(corpus=corpus, words=["one"], options={"min_sense_count": 2}).job.total == 1


def test_a_word_whose_senses_became_one_loses_its_selected_rules(come, induce):
    induce()
    vir = come.senses.get(label="vir")
    come.senses.exclude(pk=vir.pk).update(merged_into=vir)
    add_word(come.corpus, "come.v", [("*come", "vir")])
    assert induce().totals["trees"] == 0
    assert not come.rules.filter(status="selected").exists()


def test_starting_the_same_run_twice_gives_one(corpus, come):
    assert start_run(corpus=corpus) == start_run(corpus=corpus) == Run.objects.get()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"words": ["came"]}, "no word “came”"),
        ({"learner": "cart"}, "no learner “cart”"),
        ({"options": {"max_rules": 3}}, "no option max_rules"),
        ({"options": {"min_coverage": 10}}, "min_coverage: .* less than or equal to 1"),
        ({"options": {"min_support": "nan"}}, "min_support: Enter a number"),
        ({"options": {"confidences": [0]}}, "confidences"),
        ({"options": {"min_counts": "1,2,3,4,5,6"}}, "at most 5"),
        ({"options": {"feature_settings": []}}, "required"),
    ],
)
def test_bad_input_starts_nothing(corpus, come, arguments, message):
    with pytest.raises(InputError, match=message):
        start_run(corpus=corpus, **arguments)
    assert not Run.objects.exists()
    assert not Job.objects.exists()


def test_the_command_says_that_another_learners_option_has_no_effect(come, capsys):
    call_command("induce", "verbs", "--learner", "c45", "--max-rules", "1", "--json")
    printed = capsys.readouterr()
    assert json.loads(printed.out)["rules"] > 1
    assert "--max-rules has no effect" in printed.err


def test_the_command_takes_each_option(come, capsys):
    arguments = ["--words", "come", "--feature-settings", "S1,S3", "--min-counts", "2", "--confidences", "0.1"]
    call_command("induce", "verbs", *arguments, "--json")
    result = json.loads(capsys.readouterr().out)
    assert (result["trees"], result["rules"]) == (2, come.rules.visible().count())
    assert result["selected"] == come.rules.filter(status="selected").count() > 0
    with pytest.raises(CommandError, match=r"no corpus “nouns”\. There are: verbs"):
        call_command("induce", "nouns")


def test_a_sense_that_is_renamed_while_the_trees_grow_keeps_its_rules(come, manager, induce, monkeypatch):
    def rename_and_study(table, plan):
        describe_sense(sense=come.senses.get(label="voltar"), actor=manager, label="retornar")
        return study(table, plan)

    monkeypatch.setattr("rules.learners.c45.study", rename_and_study)
    assert induce().status == "done"
    assert rule(come, "bwr_1 = back").sense.label == "retornar"
