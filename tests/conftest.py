"""The cast of users and the small corpus that most tests share."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from corpus.columns import forget_cached
from corpus.models import Corpus, Membership, Role
from tests.factories import COME, add_word, make_user

pytest_plugins = ["tests.harness"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _fresh_columns():
    forget_cached()


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    folder = os.environ.get("WSDREVIEW_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public corpora: set WSDREVIEW_TEST_DATA (see docs/benchmarks.md)")
    return Path(folder).resolve()


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(name="verbs", language="en", target_language="pt", tagset="penn")


@pytest.fixture
def come(corpus):
    """The word come.v with the instances of `factories.COME`."""
    return add_word(corpus, "come.v", COME)


def _member(corpus, name, role):
    user = make_user(name)
    Membership.objects.create(corpus=corpus, user=user, role=role)
    return user


@pytest.fixture
def admin(db):
    return make_user("admin", is_superuser=True)


@pytest.fixture
def manager(corpus):
    return _member(corpus, "manager", Role.MANAGER)


@pytest.fixture
def annotator(corpus):
    return _member(corpus, "annotator", Role.ANNOTATOR)


@pytest.fixture
def colleague(corpus):
    """A second annotator."""
    return _member(corpus, "colleague", Role.ANNOTATOR)


@pytest.fixture
def reader(corpus):
    return _member(corpus, "reader", Role.READER)


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def api():
    """`api(user)` is a REST client signed in as that user."""

    def client_of(user):
        client = APIClient()
        client.force_authenticate(user)
        return client

    return client_of
