"""Real imports and runs meet real faults. Each ends exactly once, or fails with a reason and can be tried again."""

import errno
import os
import signal

import pytest

from tests.servers import is_gone, wait_for
from tests.sites import DEMO

production_only = pytest.mark.parametrize("site", ["production"], indirect=True, scope="module")


class Importing:
    def __init__(self, site, api, corpus):
        self.site, self.api, self.corpus = site, api, corpus
        self.ours = f"corpus_id = (SELECT id FROM corpus_corpus WHERE name = '{corpus}')"

    def start(self):
        return self.api.upload(self.corpus, DEMO)

    def stored(self):
        return self.site.count("corpus_instance", f"source_id IN (SELECT id FROM corpus_import WHERE {self.ours})")

    def visible(self):
        return self.api.all(f"corpora/{self.corpus}/words/") + self.api.all(f"corpora/{self.corpus}/uploads/")

    def assert_done_once(self, job):
        assert self.api.result(job)["added"] == self.site.imported["added"] == self.stored()
        assert len(self.api.all(f"corpora/{self.corpus}/uploads/")) == 1


class Inducing(Importing):
    def __init__(self, site, api, corpus):
        super().__init__(site, api, corpus)
        api.result(api.upload(corpus, DEMO))

    def start(self):
        return self.api.induce(self.corpus)

    def stored(self):
        return self.site.count("rules_study", f"run_id IN (SELECT id FROM rules_run WHERE {self.ours})")

    def visible(self):
        return self.api.get("rules/", corpus=self.corpus)["results"]

    def assert_done_once(self, job):
        result, expected = self.api.result(job), self.site.induced
        assert all(result[name] == expected[name] for name in ("words", "trees", "rules", "selected"))
        assert self.stored() == expected["words"]
        words = f"word_id IN (SELECT id FROM corpus_word WHERE {self.ours})"
        assert self.site.count("rules_rule", words) == expected["rules"]


@pytest.fixture(params=[Importing, Inducing], ids=["import", "induction"])
def work(request, site, api, corpus):
    return request.param(site, api, corpus)


@pytest.fixture
def importing(site, api, corpus):
    return Importing(site, api, corpus)


def halfway(work, gate):
    """Start the work, and return its job once part of it is stored and none of it is visible."""
    gate.shut()
    job = work.start()
    gate.worker()
    assert work.stored()
    assert not work.visible()
    return job


def test_a_killed_worker_is_replaced(work, gate):
    job = halfway(work, gate)
    os.kill(gate.worker(), signal.SIGKILL)
    assert not work.visible()
    gate.open()
    work.assert_done_once(job)


def test_the_whole_app_is_killed(site, work, gate, annotator):
    job = halfway(work, gate)
    annotator.is_heard()
    site.kill()
    gate.open()
    site.start(workers=2)
    work.assert_done_once(job)


def test_the_app_is_stopped_in_good_order(site, api, importing, gate):
    job = halfway(importing, gate)
    for process in site.processes:
        process.terminate()
    assert [process.wait() for process in site.processes] == [0] * len(site.processes)
    assert site.rows(f"SELECT leased_until, interruptions FROM jobs_job WHERE id = {job['id']}") == [(None, 0)]
    gate.open()
    site.start(workers=2)
    importing.assert_done_once(job)


def test_messages_are_delivered_twice(site, api, work, gate):
    job = halfway(work, gate)
    api("POST", f"deliver-again/{job['id']}/")
    gate.open()
    work.assert_done_once(job)
    api("POST", f"deliver-again/{job['id']}/")
    work.assert_done_once(job)
    assert site.rows(f"SELECT MAX(attempt) FROM jobs_job WHERE {job['id']} IN (id, parent_id)") == [(1,)]


def test_the_broker_loses_its_messages(site, api, corpus, gate):
    work = Inducing(site, api, corpus)
    job = halfway(work, gate)
    if site.production:
        assert int(site.redis.ask("llen", "wsdreview")) > 0
        site.redis.ask("flushall")
    else:
        messages = list((site.home / "spool").glob("*.msg"))
        assert messages
        for message in messages:
            message.unlink(missing_ok=True)
    gate.open()
    work.assert_done_once(job)


def fill(folder):
    ballast = folder / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError) as caught:
        while True:
            file.write(bytes(2**20))
    assert caught.value.errno == errno.ENOSPC
    return ballast


def test_the_disk_fills_up(site, api, importing, gate):
    if not site.home.parent.is_mount():
        pytest.skip("needs the right to mount a small disk")
    job = halfway(importing, gate)
    if not site.production:  # Or the log's used space would take the rest of the import.
        wait_for(lambda: site.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0, "a checkpoint")
    ballast = fill(site.home.parent)
    try:
        gate.open()
        wait_for(lambda: any(r["message"] == "Job failed" and r["job"] == job["id"] for r in site.records()), "a fault")
    finally:
        ballast.unlink()
        if site.production:  # It shuts down if it cannot write its log.
            site.postgres.stop()
            site.postgres.start()
    ended = api.ended(job)
    if ended["status"] == "failed":
        assert "disk is full" in ended["error"]
        assert not importing.visible()
        api("POST", f"jobs/{job['id']}/retry/")
    importing.assert_done_once(job)


def test_a_cancelled_import_leaves_nothing_and_can_be_tried_again(api, importing, gate):
    job = halfway(importing, gate)
    assert api("POST", f"jobs/{job['id']}/cancel/")["status"] == "cancelled"
    gate.open()
    wait_for(lambda: not importing.stored(), "its rows to go")
    api("POST", f"jobs/{job['id']}/retry/")
    importing.assert_done_once(job)


def test_compiled_loops_stop_at_the_time_limit_and_when_cancelled(api, importing, gate):
    endless = api("POST", "start/runaway/")
    worker = gate.worker()
    limited = api.ended(api("POST", "start/limited-runaway/"))
    assert (limited["status"], limited["error"]) == ("failed", "The job was stopped at its time limit of 4 seconds.")
    # By now the other has outlasted a lease, which its supervisor has renewed for it.
    assert api.get(f"jobs/{endless['id']}/")["note"] == ""
    api("POST", f"jobs/{endless['id']}/cancel/")
    wait_for(lambda: is_gone(worker), "the worker to be killed")
    importing.assert_done_once(importing.start())


def test_verdicts_are_stored_between_the_batches_of_a_long_import(api, importing, annotator, tmp_path):
    text = "\n".join(path.read_text() for path in DEMO)
    long = tmp_path / "long.conllu"
    long.write_text("\n".join(text.replace("# sent_id = ", f"# x = {copy}.") for copy in range(10)))
    job = api.upload(importing.corpus, [long])
    wait_for(importing.stored, "the first batch")
    seen = set()
    for _ in range(50):
        api("PUT", f"rules/{next(annotator.rules)}/verdict/", json={"useful": True})
        seen.add(importing.stored())
    assert len({count for count in seen if count < api.result(job)["added"]}) >= 2
    assert not annotator.refusals


@production_only
def test_redis_restarts_and_a_job_is_submitted_while_it_is_down(site, api, corpus, gate, annotator):
    work = Inducing(site, api, corpus)
    job = halfway(work, gate)
    site.redis.stop()
    try:
        assert site.health()["broker"] == "down"
        late = Importing(site, api, api("POST", "corpora/", json={"name": f"{corpus}-late"})["name"])
        late_job = late.start()
        annotator.is_heard()
        gate.open()
    finally:
        site.redis.start()
    work.assert_done_once(job)
    late.assert_done_once(late_job)
    assert not annotator.refusals


@production_only
def test_postgresql_crashes(site, work, gate, annotator):
    job = halfway(work, gate)
    annotator.is_heard()
    site.postgres.stop()
    try:
        gate.open()
        assert site.health()["database"] == "down"
    finally:
        site.postgres.start()
    work.assert_done_once(job)
