import errno

import pytest
from django.db import OperationalError, transaction
from django.db.models.functions import Now

from wsdreview.errors import ConflictError, InputError, Problem
from wsdreview.jobs import broker
from wsdreview.jobs.attempts import Abandoned, claim
from wsdreview.jobs.inline import holding_jobs, run_here
from wsdreview.jobs.models import Job, Upload
from wsdreview.jobs.registry import register
from wsdreview.jobs.runner import perform
from wsdreview.jobs.services import Part, cancel, drop_scope, retry, submit

pytestmark = pytest.mark.django_db


def fresh(job):
    return Job.objects.get(pk=job.pk)


def raising(error):
    def step(*_):
        raise error

    return step


def submit_sum(numbers, square=lambda attempt: {"square": attempt.params["n"] ** 2}):
    register("square", work=square)
    register("sum", finish=lambda attempt, _: {"sum": sum(part.result["square"] for part in attempt.job.parts.all())})
    return submit(kind="sum", title="Sum", parts=[Part("square", f"Number {n}", {"n": n}) for n in numbers])


def test_a_message_delivered_twice_finishes_the_job_once():
    finished = []
    register("echo", work=lambda attempt: attempt.params["n"], finish=lambda _, n: finished.append(n) or {"n": n})
    job = submit(kind="echo", title="Echo", params={"n": 3})
    perform(job.pk)
    perform(job.pk)
    assert (finished, fresh(job).status, fresh(job).result) == ([3], "done", {"n": 3})


def test_a_claimed_job_cannot_be_claimed_again():
    job = submit(kind="echo", title="Echo")
    assert claim(job.pk).number == 1
    assert claim(job.pk) is None


def test_an_attempt_that_lost_its_lease_can_do_nothing():
    register("echo", finish=raising(AssertionError("finished by a stale attempt")))
    job = submit(kind="echo", title="Echo")
    stale = claim(job.pk)
    stale.interrupt("Lost.")
    assert claim(job.pk).number == 2
    for step in (lambda: stale.progress(1, 2), stale.batch().__enter__, lambda: stale.complete(None)):
        with pytest.raises(Abandoned):
            step()
    stale.fail("Too late.")
    assert fresh(job).status == "running"


def test_bad_input_fails_the_job_with_its_problems_and_discards_its_batches(run_jobs):
    discarded = []
    error = InputError("Bad file.", [Problem("a.csv", 7, "has \0 in it")])
    register("read", work=raising(error), discard=lambda attempt: discarded.append(attempt.tag))
    job = submit(kind="read", title="Read")
    run_jobs()
    job = fresh(job)
    assert (job.status, job.error, discarded) == ("failed", "Bad file.", [f"{job.pk}.1"])
    assert job.problems == [{"file": "a.csv", "line": 7, "reason": "has \ufffd in it"}]


def test_a_finish_that_fails_stores_nothing(run_jobs):
    def finish(attempt, value):
        Upload.objects.create(name="half", size=0)
        raise KeyError("secret")

    register("store", finish=finish)
    job = submit(kind="store", title="Store")
    run_jobs()
    assert not Upload.objects.exists()
    assert "KeyError" in fresh(job).error
    assert "secret" not in fresh(job).error


@pytest.mark.parametrize(
    ("error", "attempts", "reason"),
    [
        (OperationalError("connection lost"), 3, "connection lost"),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "disk is full"),
        (MemoryError(), 1, "out of memory"),
    ],
)
def test_faults_end_in_a_reason(run_jobs, error, attempts, reason):
    register("faulty", work=raising(error))
    job = submit(kind="faulty", title="Faulty")
    run_jobs()
    assert (fresh(job).status, fresh(job).attempt) == ("failed", attempts)
    assert reason in fresh(job).error


def test_cancelling_stops_the_work_at_its_next_report(run_jobs):
    steps = []

    def work(attempt):
        cancel(job=attempt.job)
        attempt.progress(1, 2)
        steps.append("went on")

    register("slow", work=work, discard=lambda _: steps.append("discarded"))
    job = submit(kind="slow", title="Slow")
    run_jobs()
    assert (fresh(job).status, steps) == ("cancelled", ["discarded"])


def test_a_done_job_can_be_neither_cancelled_nor_retried(run_jobs):
    job = submit_sum([])
    run_jobs()
    for action in (cancel, retry):
        with pytest.raises(ConflictError):
            action(job=job)
    assert fresh(job).result == {"sum": 0}


def test_a_job_waits_for_all_its_parts(run_jobs):
    job = submit_sum([1, 2, 3])
    perform(job.parts.earliest("pk").pk)
    perform(job.pk)
    assert (fresh(job).status, fresh(job).done, fresh(job).total) == ("running", 1, 3)
    run_jobs()
    assert fresh(job).result == {"sum": 14}


def test_a_failed_part_fails_the_job_and_a_retry_keeps_the_done_ones(run_jobs):
    calls = []

    def square(attempt):
        calls.append(attempt.params["n"])
        if calls == [1, 2]:
            raise InputError("Not today.")
        return {"square": attempt.params["n"] ** 2}

    job = submit_sum([1, 2, 3], square)
    run_jobs()
    assert (fresh(job).status, fresh(job).error) == ("failed", "Number 2: Not today.")
    retry(job=job)
    run_jobs()
    assert (calls, fresh(job).result, fresh(job).error) == ([1, 2, 2, 3], {"sum": 14}, "")


@pytest.mark.django_db(transaction=True)
def test_messages_follow_the_commit_a_window_at_a_time(sent):
    with transaction.atomic():
        job = submit_sum(range(20))
        assert sent == []
    assert len(sent) == broker.WINDOW
    for job_id in sent:
        perform(job_id)
    assert (len(sent), fresh(job).status) == (21, "done")


def test_a_key_admits_one_active_job(run_jobs):
    register("recount")
    first = submit(kind="recount", title="Recount", key="word:1")
    assert submit(kind="recount", title="Recount", key="word:1") == first
    assert submit(kind="recount", title="Recount", key="word:2") != first
    run_jobs()
    assert submit(kind="recount", title="Recount", key="word:1") != first


def test_periodic_work_that_failed_is_not_resubmitted_at_once(run_jobs, admin):
    register("recount", work=raising(InputError("No.")))
    failed = submit(kind="recount", title="Recount", key="word:1")
    run_jobs()
    assert submit(kind="recount", title="Recount", key="word:1") == failed
    assert submit(kind="recount", title="Recount", key="word:1", user=admin) != failed
    with pytest.raises(ConflictError):
        retry(job=failed)


def test_dropping_a_scope_abandons_its_jobs():
    kept = submit(kind="echo", title="Other", scope="corpus:2")
    job = submit(kind="sum", title="Sum", scope="corpus:1", parts=[Part("square", "One")])
    attempt = claim(job.parts.get().pk)
    drop_scope(scope="corpus:1")
    assert list(Job.objects.all()) == [kept]
    with pytest.raises(Abandoned):
        attempt.progress(1, 2)


@pytest.mark.django_db(transaction=True)
def test_a_command_keeps_its_jobs_from_workers(sent):
    with holding_jobs():
        job, forgotten = submit_sum([1, 2]), submit_sum([3])
        assert not Job.objects.for_workers().exists()
        assert run_here(job) == {"sum": 5}
    assert (sent, fresh(forgotten).result) == ([], {"sum": 9})


def test_a_command_takes_over_the_same_job_from_one_that_was_killed():
    job = submit_sum([1, 2])
    claim(job.parts.earliest("pk").pk)
    Job.objects.filter(pk=job.pk).update(held_until=Now())
    Job.objects.exclude(leased_until=None).update(leased_until=Now())
    with holding_jobs():
        assert run_here(job) == {"sum": 5}


def test_an_interrupted_command_cancels_its_job():
    with pytest.raises(KeyboardInterrupt), holding_jobs():
        run_here(submit_sum([1, 2], raising(KeyboardInterrupt())))
    assert set(Job.objects.values_list("status", flat=True)) == {"cancelled"}
