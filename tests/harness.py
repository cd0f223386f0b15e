"""Fixtures for jobs and language models, and the rule that CI skips nothing."""

import os
import threading

import pytest
from django.db import connection

from corpus.tagging.languages import configured_model, model_installed
from wsdreview.jobs.liveness import report_alive
from wsdreview.jobs.models import Job
from wsdreview.jobs.runner import perform


def _refuse_skip(report):
    if os.environ.get("WSDREVIEW_TEST_NO_SKIPS") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped here. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, leave out the tests that would do just what they did on SQLite."""
    if connection.vendor == "sqlite":
        return
    fixtures = {"db", "transactional_db", "live_server"}
    kept = {item for item in items if item.get_closest_marker("django_db") or fixtures & set(item.fixturenames)}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


def run_ready_jobs():
    while job := Job.objects.ready().for_workers().order_by("pk").first():
        perform(job.pk)


@pytest.fixture
def run_jobs(db):
    """`run_jobs()` does every queued job here and now, as a worker would."""
    return run_ready_jobs


@pytest.fixture
def worker(transactional_db):
    """Does jobs in a background thread as they are submitted."""
    ended = threading.Event()

    def work():
        while not ended.wait(0.05):
            report_alive("test", 1)
            run_ready_jobs()
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    yield
    ended.set()
    thread.join()


def _model(language):
    if not model_installed(language):
        pytest.skip(f"needs a spaCy model for {language}: install one and name it in WSDREVIEW_MODELS")
    return configured_model(language)


@pytest.fixture(scope="session")
def english():
    """The name or path of the English spaCy model."""
    return _model("en")


@pytest.fixture(scope="session")
def chinese():
    """The name or path of the Chinese spaCy model."""
    return _model("zh")
