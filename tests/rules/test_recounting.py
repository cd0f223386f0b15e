import pytest

from corpus.models import Word
from corpus.services.tags import retag
from rules.services import recount as service
from rules.services import studies
from rules.services.recount import recount, recount_stale, stale_words
from rules.services.runs import start_run
from rules.tasks.recount import submit_recounts
from tests.factories import add_rule, add_word
from wsdreview.jobs.models import Job

BACK = "IF bwr_1 = back THEN voltar"


def counts(rule):
    rule.refresh_from_db()
    return (*rule.counts, rule.dev_right, rule.dev_wrong)


def test_counts_follow_new_sentences_but_never_the_test_split(corpus, come):
    rule = add_rule(come, BACK)
    more = [("*come back", "voltar"), ("*come back", "vir", "dev"), ("*come back", "voltar", "test")]
    add_word(corpus, "come.v", more)
    assert recount_stale(corpus) == 1
    assert counts(rule) == (7, 1, 1, 12, 0, 1)


def test_counts_follow_a_corrected_tag_even_through_an_old_word_object(come, manager):
    rule = add_rule(come, BACK)
    recount(come)
    retag(instance=come.instances.get(sentence__text="you come back home"), senses=["voltar"], seen=None, actor=manager)
    assert recount(come)
    assert counts(rule) == (7, 0, 1, 12, 0, 0)


@pytest.mark.parametrize("path", ["{pk}/", "?corpus=verbs"])
def test_the_api_does_not_wait_for_the_recount(api, reader, corpus, come, path):
    rule = add_rule(come, BACK)
    add_word(corpus, "come.v", [("*come back", "voltar")])
    answer = api(reader).get("/api/v1/rules/" + path.format(pk=rule.pk)).json()
    assert answer.get("results", [answer])[0]["counts"]["right"] == 7


def test_fresh_counts_cost_one_query(corpus, come, django_assert_num_queries):
    add_rule(come, BACK)
    add_word(corpus, "get.v", [("*get", "a")])
    recount(come)
    with django_assert_num_queries(2):
        assert not recount(come)
        assert recount_stale(corpus) == 0


def test_the_sweeper_starts_one_job_for_a_stale_corpus(corpus, come, run_jobs):
    rule = add_rule(come, BACK)
    add_word(corpus, "come.v", [("*come back", "vir")])
    submit_recounts()
    submit_recounts()
    run_jobs()
    submit_recounts()
    assert Job.objects.get().result["words"] == 1
    assert counts(rule)[:2] == (6, 2)


def test_a_change_while_counting_is_not_missed(corpus, come, monkeypatch):
    rule, count_fields = add_rule(come, BACK), service.count_fields

    def count_and_change(*arguments):
        monkeypatch.undo()
        add_word(corpus, "come.v", [("*come back", "vir")])
        return count_fields(*arguments)

    monkeypatch.setattr(service, "count_fields", count_and_change)
    recount(come)
    assert counts(rule)[:2] == (6, 2)


def test_rules_that_a_run_counted_before_a_change_are_recounted(corpus, come, run_jobs, monkeypatch):
    drafts = studies._drafts

    def change_first(*arguments):
        add_word(corpus, "come.v", [("*come back", "vir")])
        recount(Word.objects.get())
        return drafts(*arguments)

    monkeypatch.setattr(studies, "_drafts", change_first)
    start_run(corpus=corpus)
    run_jobs()
    assert list(stale_words()) == [come]
    recount_stale(corpus)
    assert counts(come.rules.get(notation="bwr_1 = back"))[:2] == (6, 2)
