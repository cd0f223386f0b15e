import pytest

from corpus.models import Corpus
from rules.services.verdicts import judge, marks_named
from tests.factories import add_rule


@pytest.fixture
def back(come):
    return add_rule(come, "bwr_1 = back THEN voltar")


@pytest.fixture
def back_today(come):
    """A variant of `back`."""
    return add_rule(come, "bwr_1 = back AND bwr_2 = today THEN voltar")


@pytest.fixture
def here(come):
    return add_rule(come, "bwr_1 = here THEN vir")


@pytest.fixture
def two_needed(corpus):
    Corpus.objects.filter(pk=corpus.pk).update(verdicts_needed=2)


def give(user, name, *rules, comment=None):
    return judge(rules=rules, user=user, marks=marks_named(name, comment))


def status(rule):
    rule.refresh_from_db()
    return rule.status


def as_member(corpus, user):
    return Corpus.objects.visible_to(user).get(pk=corpus.pk)
