import pytest

from corpus.models import Corpus
from rules.services.rulesets import current_rule_set
from rules.services.runs import start_run
from rules.services.verdicts import Marks, judge
from tests.factories import add_rule


@pytest.fixture
def induce(corpus, come, run_jobs):
    def run(**options):
        start_run(corpus=corpus, learner="relational", options=options)
        run_jobs()
        return list(come.rules.filter(status="selected"))

    return run


def test_its_rules_enter_the_queue_as_weighted_evidence(corpus, induce):
    rules = induce(max_rules=3)
    assert [rule.kind for rule in rules] == ["evidence"] * 3
    assert all(rule.weight > 0 for rule in current_rule_set(corpus, "selected").words["come.v"].rules)


def test_a_second_run_keeps_verdicts_and_proposes_other_rules(come, induce):
    kept, rejected, replaced = induce(max_rules=3)
    written = add_rule(come, "cwr_5 = home THEN voltar", outcome="accepted")
    come.rules.filter(pk=kept.pk).update(outcome="accepted")
    come.rules.filter(pk=rejected.pk).update(outcome="rejected")
    come.rules.filter(pk=replaced.pk).update(superseded_by=written)
    assert len(induce(max_rules=3)) == 3
    assert not come.rules.filter(pk__in=[kept.pk, rejected.pk, replaced.pk], proposed=True)
    assert dict(come.rules.filter(status="accepted").values_list("pk", "kind")) == {
        kept.pk: "evidence",
        written.pk: "decisive",
    }


def test_a_rule_that_one_of_two_annotators_has_accepted_stays_decisive(corpus, come, annotator, induce):
    rule = induce(max_rules=3)[0]
    Corpus.objects.update(verdicts_needed=2)
    come.rules.update(proposed=False, passes_filter=True, kind="decisive")
    judge(rules=[rule], user=annotator, marks=Marks(True, False))
    kinds = {each: each.kind for each in induce(max_rules=3)}
    assert kinds.pop(rule) == "decisive"
    assert set(kinds.values()) == {"evidence"}
