from datetime import timedelta

import pytest
from django.db.models.functions import Now

from wsdreview.jobs import broker, sweeper
from wsdreview.jobs.attempts import claim
from wsdreview.jobs.inline import holding_jobs
from wsdreview.jobs.models import Job
from wsdreview.jobs.registry import periodic, register
from wsdreview.jobs.services import Part, cancel, submit

pytestmark = pytest.mark.django_db
PAST = Now() - timedelta(seconds=1)


def test_a_live_lease_is_left_alone():
    attempt = claim(submit(kind="any", title="Any").pk)
    sweeper.take_back_stale_jobs()
    assert attempt.renew()


def test_a_job_that_keeps_losing_its_worker_fails():
    job = submit(kind="any", title="Any")
    for number in (1, 2, 3):
        attempt = claim(job.pk)
        Job.objects.update(leased_until=PAST)
        sweeper.take_back_stale_jobs()
        assert (attempt.number, attempt.renew()) == (number, False)
    job.refresh_from_db()
    assert (job.status, job.error) == ("failed", "Its worker stopped answering. The job was tried 3 times.")


def test_a_planned_stop_does_not_count_against_a_job():
    job = submit(kind="any", title="Any")
    for _ in range(5):
        claim(job.pk).release()
    assert Job.objects.ready().get() == job


def test_the_next_attempt_first_discards_what_the_last_one_stored(run_jobs):
    steps = []
    register("any", work=lambda a: steps.append(("work", a.number)), discard=lambda a: steps.append(("undo", a.number)))
    claim(submit(kind="any", title="Any").pk).interrupt("Lost.")
    run_jobs()
    sweeper.discard_abandoned_batches()
    assert steps == [("undo", 1), ("work", 2)]


def test_a_dead_workers_batches_are_discarded_once():
    discarded = []
    register("any", discard=lambda attempt: discarded.append(attempt.tag))
    job = submit(kind="any", title="Any")
    attempt = claim(job.pk)
    sweeper.discard_abandoned_batches()
    assert discarded == []
    cancel(job=job)
    sweeper.discard_abandoned_batches()
    sweeper.discard_abandoned_batches()
    assert discarded == [attempt.tag]


@pytest.mark.django_db(transaction=True)
def test_jobs_are_sent_again_only_when_the_broker_is_empty(sent, monkeypatch):
    submit(kind="any", title="Alone")
    submit(kind="any", title="Many", parts=[Part("any", "Part")] * 30)
    first = list(sent)
    for backlog, expected in ((1, []), (0, first)):
        sent.clear()
        monkeypatch.setattr(broker, "backlog", lambda backlog=backlog: backlog)
        sweeper.resend_lost_messages()
        assert sent == expected


def test_a_commands_job_is_its_own_until_the_command_dies(sent):
    with holding_jobs():
        job = submit(kind="any", title="Any", parts=[Part("any", "Part")])
        attempt = claim(job.parts.get().pk)
        Job.objects.filter(parent=job).update(leased_until=PAST)
        sweeper.take_back_stale_jobs()
        assert attempt.renew()
        Job.objects.filter(pk=job.pk).update(held_until=PAST)
        sweeper.take_back_stale_jobs()
    job.refresh_from_db()
    assert (job.status, job.error) == ("failed", "The command that was running this job stopped.")


@pytest.mark.django_db(transaction=True)
def test_a_chore_runs_when_due_even_if_another_fails():
    calls = []
    periodic(0)(lambda: 1 / 0)
    periodic(3600)(lambda: calls.append("hourly"))
    periodic(0)(lambda: calls.append("always"))
    sweeping = sweeper.Sweeper()
    sweeping.tick()
    sweeping.tick()
    assert calls == ["hourly", "always", "always"]
