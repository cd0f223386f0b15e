import json
import logging

import pytest

from wsdreview.jobs.liveness import report_alive
from wsdreview.logs import JsonFormatter, TextFormatter
from wsdreview.operations.views import health


@pytest.mark.django_db
def test_health_names_the_part_that_is_down_and_no_more(client, monkeypatch):
    response = client.get("/healthz")
    assert response.status_code == 503
    assert response.json() == {"status": "down", "database": "ok", "broker": "ok", "workers": "down"}
    report_alive("host:1", 1)
    assert client.get("/healthz").status_code == 200

    def refuse():
        raise ConnectionError("redis://:password@broker")

    monkeypatch.setattr(health, "backlog", refuse)
    assert client.get("/healthz").json() == {"status": "down", "database": "ok", "broker": "down", "workers": "ok"}


def test_a_log_entry_is_one_line_with_its_plain_fields():
    fields = {"name": "wsdreview", "levelname": "INFO", "msg": "Job done", "kind": "a\nb", "request": object()}
    record = logging.makeLogRecord(fields)
    entry = json.loads(JsonFormatter().format(record))
    assert entry.pop("time")
    assert entry == {"level": "info", "logger": "wsdreview", "message": "Job done", "kind": "a\nb"}
    assert TextFormatter().format(record).endswith("info Job done kind='a\\nb'")
