import pytest

from wsdreview.jobs import broker, registry


@pytest.fixture(autouse=True)
def _own_handlers():
    """Forget what a test registers."""
    registry.load()
    handlers, periodic = dict(registry.HANDLERS), dict(registry.PERIODIC)
    yield
    for table, before in ((registry.HANDLERS, handlers), (registry.PERIODIC, periodic)):
        table.clear()
        table.update(before)


@pytest.fixture
def sent(monkeypatch):
    """The ids that were sent to the broker."""
    ids = []
    monkeypatch.setattr(broker, "send", ids.extend)
    return ids
