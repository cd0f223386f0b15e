import pytest

from rules.engine.assembly import Score
from rules.services.effects import effect
from rules.services.releases import publish
from tests.factories import add_rule, add_word

DEV = [("we *come back", "voltar", "dev"), ("we *come back", "vir", "dev"), ("we *come in", "entrar", "dev")]


def test_without_a_dev_split_the_figures_are_on_train_and_say_so(come):
    found = effect(come, add_rule(come, "bwr_1 = back THEN voltar"))
    assert (found.split, found.before, found.after) == ("train", Score(20, 8, 0, 0), Score(20, 14, 7, 6))


def test_it_counts_the_dev_answers_that_a_rule_fixes_and_breaks(corpus, come):
    come = add_word(corpus, "come.v", [*DEV, ("we *come back", "voltar", "test")])
    add_rule(come, "bwr_1 = in THEN entrar", outcome="accepted")
    found = effect(come, add_rule(come, "bwr_1 = back THEN voltar"))
    assert (found.split, found.fixed, found.broken) == ("dev", 1, 1)
    assert (found.before, found.after) == (Score(3, 2, 1, 1), Score(3, 2, 3, 2))


@pytest.mark.parametrize("kind", ["decisive", "evidence"])
def test_it_foretells_the_release(corpus, come, accepted, kind):
    rule = add_rule(come, "bwr_2 in {envelopes, us} THEN vir", kind=kind)
    foretold = effect(come, rule)
    come.rules.filter(pk=rule.pk).update(outcome="accepted")
    (published,) = publish(corpus=corpus, user=None).summary
    assert foretold.after == effect(come).before == Score(*(published[name] for name in Score._fields))
    assert foretold.before == effect(come, rule).before != foretold.after


def test_it_follows_a_change_of_order(come, accepted):
    exception = add_rule(come, "gram_r2 = “back home” THEN regressar", outcome="accepted")
    before = effect(come).before.right
    come.rules.filter(pk=exception.pk).update(rank=1)
    assert effect(come).before.right == before + 1


def test_a_word_without_training_sentences_has_no_figures(corpus):
    assert effect(add_word(corpus, "go.v", [("we *go", "ir", "test")])).before.accuracy is None
