import pytest

from tests.corpus.alignment.texts import make_automatic


@pytest.fixture
def automatic(come):
    return make_automatic(come)
