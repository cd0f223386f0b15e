from corpus.job_access import scope_of
from tests.browser.driver import expect
from wsdreview.errors import Problem
from wsdreview.jobs.attempts import claim
from wsdreview.jobs.liveness import report_alive
from wsdreview.jobs.services import submit


def test_a_job_is_watched_cancelled_and_tried_again(open_as, assert_accessible, corpus, manager, admin):
    job = submit(kind="import", title="Import verbs.csv", user=manager, scope=scope_of(corpus))
    page = open_as(manager, job.get_absolute_url())
    expect(page.get_by_text("No worker is running")).to_be_visible()

    report_alive("host:1", 2)
    claim(job.pk).progress(300, 1200, "Tagging")
    expect(page.get_by_text("300 of 1,200")).to_be_visible()
    expect(page.get_by_text("No worker is running")).to_be_hidden()
    assert_accessible(page)

    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    claim(job.pk).fail("Nothing was imported.", [Problem("verbs.csv", 7, "the sense is empty")])
    expect(page.get_by_role("row", name="verbs.csv 7 the sense is empty")).to_be_visible()
    assert_accessible(page)

    jobs = open_as(admin, "/jobs/", color_scheme="dark")
    expect(jobs.get_by_role("row", name="Import verbs.csv")).to_contain_text("failed")
    assert_accessible(jobs)
