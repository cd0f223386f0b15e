import multiprocessing
from types import SimpleNamespace

import pytest

from wsdreview.accounts import throttling

URL = "/api/v1/corpora/verbs/members/"


@pytest.fixture(autouse=True)
def clock(settings, tmp_path, monkeypatch):
    settings.HOME, settings.API_REQUESTS_A_MINUTE = tmp_path, 2
    clock = SimpleNamespace(now=6015, time=lambda: clock.now)
    monkeypatch.setattr(throttling, "time", clock)
    return clock


def test_each_user_has_a_limit_each_minute(api, manager, admin, clock, tmp_path):
    answers = [api(manager).get(URL) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "45"
    assert api(admin).get(URL).status_code == 200
    clock.now += 45
    assert api(manager).get(URL).status_code == 200
    assert len(list((tmp_path / "rates" / str(manager.pk)).iterdir())) == 1


def test_zero_turns_the_limit_off(api, manager, settings):
    settings.API_REQUESTS_A_MINUTE = 0
    assert api(manager).get(URL).status_code == 200


def test_a_count_that_cannot_be_written_stops_nobody(api, manager, tmp_path):
    (tmp_path / "rates").touch()
    assert api(manager).get(URL).status_code == 200


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork, as gunicorn does")
def test_processes_share_one_exact_count():
    with multiprocessing.get_context("fork").Pool(3) as pool:
        counts = pool.starmap(throttling.count_request, [(1, 100)] * 600, chunksize=50)
    assert sorted(counts) == list(range(1, 601))
