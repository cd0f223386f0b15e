import pytest

from rules.learners import get_learner
from rules.models.runs import Run
from rules.services.runs import start_run

PAGE, API = "/c/verbs/runs/", "/api/v1/corpora/verbs/runs/"


def form(**changes):
    return {**get_learner("c45").defaults, "max_error": "", "min_counts": "1, 3", "confidences": "0.25 1", **changes}


def test_a_manager_starts_a_run_with_other_thresholds_and_sees_it_through(client, manager, come, run_jobs):
    client.force_login(manager)
    assert "Start a run" in client.get(PAGE).text
    assert "<progress" in client.post(PAGE, form(words="come", min_right="2"), follow=True).text
    run_jobs()
    run, page = Run.objects.get(), client.get(PAGE).text
    assert (run.author, run.words, run.options) == (manager, ["come"], get_learner("c45").defaults | {"min_right": 2})
    assert "Right at least: 2" in page
    assert "Review rules" in page
    assert 'name="min_right" value="2"' in client.get(PAGE, {"like": run.pk}).text


@pytest.mark.parametrize(
    ("changes", "message"), [({"min_bound": "40"}, "less than or equal to 1"), ({"words": "<go>"}, "“&lt;go&gt;”")]
)
def test_a_mistake_is_shown_on_the_form_as_it_was_filled_in(client, manager, come, changes, message):
    client.force_login(manager)
    response = client.post(PAGE, form(min_right="7", **changes))
    assert response.status_code == 400
    assert message in response.text
    assert 'name="min_right" value="7"' in response.text
    assert not Run.objects.exists()


def test_each_learner_has_its_own_options(client, manager, come):
    client.force_login(manager)
    page = client.get(PAGE, {"learner": "relational"}).text
    assert 'name="max_rules"' in page
    assert 'name="min_right"' not in page


def test_only_managers_start_runs_and_only_members_see_them(client, api, come, annotator, outsider):
    for user, reading, starting in [(annotator, 200, 403), (outsider, 404, 404)]:
        client.force_login(user)
        assert "Start a run" not in client.get(PAGE).text
        assert [client.get(PAGE).status_code, api(user).get(API).status_code] == [reading] * 2
        assert [client.post(PAGE, form()).status_code, api(user).post(API, {}).status_code] == [starting] * 2
    assert not Run.objects.exists()


def test_a_client_starts_a_run_and_follows_its_job(api, manager, reader, come, run_jobs):
    started = api(manager).post(API, {"words": "come.v", "feature_settings": ["S3"], "max_error": 0.2})
    assert (started.status_code, started.data["status"]) == (202, "queued")
    run_jobs()
    result = api(manager).get(started["Location"]).data["result"]
    (listed,) = api(reader).get(API).json()["results"]
    assert listed == api(reader).get(f"{API}{result['run']}/").json()
    assert (listed["status"], listed["author"], listed["options"]["max_error"]) == ("done", "manager", 0.2)
    assert listed["totals"]["trees"] == result["trees"] == 4


@pytest.mark.parametrize(
    "body", [{"min_covrage": 0.2}, {"min_coverage": 2}, {"max_rules": 5}, {"learner": "x"}, {"words": [["come"]]}, []]
)
def test_the_api_refuses_what_it_cannot_honour(api, manager, come, body):
    assert api(manager).post(API, body or [1]).status_code == 400
    assert not Run.objects.exists()


def test_starting_a_run_stays_the_primary_action(come, client, manager, run_jobs):
    start_run(corpus=come.corpus)
    run_jobs()
    client.force_login(manager)
    page = client.get("/c/verbs/runs/").text
    assert "Review rules" in page
    assert page.count('primary"') == page.count('primary">Start a run') == 1
