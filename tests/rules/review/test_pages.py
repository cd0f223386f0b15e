"""What the review pages say."""

import pytest

from rules.engine.measures import MEASURES


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return lambda address: client.get(address, follow=True).text


def test_every_measure_is_named_and_explained(page, back):
    text = page(f"/rules/{back.pk}/measures/")
    assert '<dt>Precision</dt><dd class="num">0.857</dd>' in text
    assert MEASURES["accuracy"].meaning in text
    assert "<dt></dt>" not in text
