import pytest

from corpus.job_access import scope_of
from wsdreview.errors import Problem
from wsdreview.jobs.attempts import claim
from wsdreview.jobs.liveness import report_alive
from wsdreview.jobs.models import Job
from wsdreview.jobs.services import Part, submit


@pytest.fixture
def job(corpus, manager):
    return submit(kind="any", title="Import <b>", user=manager, scope=scope_of(corpus), parts=[Part("any", "go.v")])


@pytest.fixture
def page(client):
    def get(user, path):
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client.get(path)

    return get


def test_a_waiting_job_says_when_no_worker_is_alive(page, job, manager):
    assert "No worker is running" in page(manager, job.get_absolute_url()).text
    report_alive("host:1", 2)
    assert "No worker is running" not in page(manager, job.get_absolute_url()).text


def test_a_failure_lists_its_problems_and_offers_managers_a_retry(page, job, manager, reader):
    claim(job.parts.get().pk).fail("Bad rows.", [Problem("a.csv", 7, "no <sense>")])
    text = page(manager, job.get_absolute_url()).text
    assert all(part in text for part in ("go.v: Bad rows.", "a.csv", ">7<", "no &lt;sense&gt;", "Retry"))
    assert "Retry" not in page(reader, job.get_absolute_url()).text


def test_only_managers_cancel_and_retry(api, job, manager, annotator, outsider):
    for action, status in (("cancel", "cancelled"), ("retry", "queued")):
        path = f"/api/v1/jobs/{job.pk}/{action}/"
        assert [api(user).post(path).status_code for user in (outsider, annotator)] == [404, 403]
        assert api(manager).get(path).status_code == 405
        assert api(manager).post(path).data["status"] == status
    assert api(manager).post(f"/api/v1/jobs/{job.pk}/retry/").status_code == 409


def test_only_members_see_a_job_and_nobody_sees_a_part(api, job, reader, outsider, admin):
    assert api(reader).get(f"/api/v1/jobs/{job.pk}/").data["total"] == 1
    assert api(outsider).get(f"/api/v1/jobs/{job.pk}/").status_code == 404
    assert api(admin).get(f"/api/v1/jobs/{job.parts.get().pk}/").status_code == 404


def test_a_submitter_who_left_the_corpus_no_longer_sees_its_job(api, job, manager):
    manager.memberships.all().delete()
    assert api(manager).get(f"/api/v1/jobs/{job.pk}/").status_code == 404


def test_a_job_without_a_scope_is_for_its_submitter_and_admins(api, reader, manager, admin):
    job = submit(kind="any", title="Own", user=reader)
    assert [api(user).get(f"/api/v1/jobs/{job.pk}/").status_code for user in (reader, manager, admin)] == [
        200,
        404,
        200,
    ]


def test_the_list_is_for_admins_and_filters_by_status(page, job, manager, admin):
    assert page(manager, "/jobs/").status_code == 403
    assert "Import &lt;b&gt;" in page(admin, "/jobs/").text
    assert "No failed jobs" in page(admin, "/jobs/?status=failed").text


def test_polling_announces_the_end(page, job, reader):
    assert "HX-Trigger" not in page(reader, f"/jobs/{job.pk}/progress/").headers
    Job.objects.update(status="done")
    assert "job-ended" in page(reader, f"/jobs/{job.pk}/progress/").headers["HX-Trigger"]
    assert page(reader, f"/jobs/{job.pk}/progress/?reload=1").headers["HX-Refresh"] == "true"
