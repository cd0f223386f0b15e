"""What the review pages say."""

import pytest

from rules.engine.measures import MEASURES
from tests.rules.review.conftest import give


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return lambda address: client.get(address, follow=True).text


def test_every_measure_is_named_and_explained(page, back):
    text = page(f"/rules/{back.pk}/measures/")
    assert '<dt>Precision</dt><dd class="num">0.857</dd>' in text
    assert MEASURES["accuracy"].meaning in text
    assert "<dt></dt>" not in text


@pytest.mark.parametrize(
    ("earlier", "undone", "offered"),
    [(None, "reject", "new"), ("useful", "reject", "new"), ("useful", "useful", "old")],
)
def test_an_undone_verdict_leaves_its_comment_in_the_box(page, api, manager, back, earlier, undone, offered):
    if earlier:
        give(manager, earlier, back, comment="old")
    give(manager, undone, back, comment="new")
    api(manager).post("/api/v1/corpora/verbs/undo/")
    assert f'name="comment" value="{offered}"' in page(back.get_absolute_url())
