import pytest

from rules.services.releases import publish
from tests.factories import add_rule


@pytest.fixture
def accepted(come):
    """Two decisive rules and two evidence rules of come.v."""
    decisive = ["bwr_1 = back THEN voltar", "bwr_1 = in THEN entrar"]
    evidence = ["near_5 = home THEN voltar", "near_5 = here THEN vir"]
    return [
        *(add_rule(come, text, outcome="accepted") for text in decisive),
        *(add_rule(come, text, outcome="accepted", kind="evidence") for text in evidence),
    ]


@pytest.fixture
def release(corpus, accepted, manager):
    return publish(corpus=corpus, user=manager, note="First")
