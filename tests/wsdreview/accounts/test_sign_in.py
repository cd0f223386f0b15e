from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD
from wsdreview.accounts.services.users import change_password, set_active


def attempt(name, password="wrong", forwarded=None, **fields):
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    return Client().post("/sign-in/", {"username": name, "password": password, **fields}, headers=headers)


def lock_out(name, forwarded=None):
    assert [attempt(name, forwarded=forwarded).status_code for _ in range(5)] == [200] * 4 + [429]


def test_a_stranger_is_sent_to_sign_in(client):
    assert client.get("/account/").url == "/sign-in/?next=/account/"


def test_an_open_page_is_told_that_its_session_ended(client):
    response = client.post("/account/", headers={"HX-Request": "true"})
    assert (response.status_code, response["Content-Type"]) == (401, "text/plain; charset=utf-8")


def test_the_name_may_be_typed_in_any_case(outsider):
    assert attempt(" OutSider ", PASSWORD).status_code == 302


@pytest.mark.parametrize(("asked", "reached"), [("/account/", "/account/"), ("https://elsewhere.example/", "/")])
def test_signing_in_leads_only_to_this_site(outsider, asked, reached):
    assert attempt("outsider", PASSWORD, next=asked).url == reached


def test_a_wrong_name_a_wrong_password_and_a_deactivated_user_get_one_answer(outsider, reader):
    set_active(user=reader, active=False)
    answers = [attempt("nobody"), attempt("outsider"), attempt("reader", PASSWORD)]
    assert {answer.context["form"].non_field_errors()[0] for answer in answers} == {
        "The username or the password is wrong."
    }


def test_five_failures_lock_every_spelling_of_one_name_for_a_while(outsider, reader):
    lock_out("outsider")
    assert "Too many failed sign-ins" in attempt("OUTSIDER", PASSWORD).text
    assert attempt("reader", PASSWORD).status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert attempt("outsider", PASSWORD).status_code == 302


def test_signing_in_forgets_earlier_failures(reader):
    for _ in range(2):
        assert [attempt("Reader").status_code for _ in range(4)] == [200] * 4
        assert attempt("Reader", PASSWORD).status_code == 302


def test_a_new_password_lifts_the_lock(outsider):
    lock_out("Outsider")
    change_password(user=outsider, password="a fresh long phrase")
    assert attempt("outsider", "a fresh long phrase").status_code == 302


def test_behind_a_proxy_the_lock_follows_the_address_that_the_proxy_saw(settings, outsider):
    settings.TRUSTED_PROXIES = 1
    lock_out("outsider", "192.0.2.1")
    assert attempt("outsider", PASSWORD, "192.0.2.99, 192.0.2.1").status_code == 429
    assert attempt("outsider", PASSWORD, "192.0.2.2").status_code == 302


def test_without_a_proxy_the_forwarded_address_is_ignored(outsider):
    lock_out("outsider", "192.0.2.1")
    assert attempt("outsider", PASSWORD, "192.0.2.2").status_code == 429


def test_signing_out_takes_a_post(client, outsider):
    client.force_login(outsider)
    assert client.get("/sign-out/").status_code == 405
    client.post("/sign-out/")
    assert client.get("/account/").status_code == 302
