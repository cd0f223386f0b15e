import os

import pytest

from tests.routes.visiting import FilledSite, rolled_back

#: Multiplies the number of random requests, for a longer search.
EFFORT = int(os.environ.get("WSDREVIEW_TEST_EFFORT", 1))


@pytest.fixture(scope="module")
def _filled(django_db_setup, django_db_blocker):
    with pytest.MonkeyPatch.context() as patch, django_db_blocker.unblock(), rolled_back():
        patch.setenv("WSDREVIEW_MODELS", "en=,pt=")
        yield FilledSite()


@pytest.fixture
def site(_filled, db):
    return _filled
