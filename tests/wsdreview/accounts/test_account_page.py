import pytest
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD
from wsdreview.accounts.models import Token

NEW = "a fresh long phrase"


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return client


def call(secret):
    return Client().get("/api/v1/corpora/verbs/members/", headers={"Authorization": f"Token {secret}"})


def test_changing_the_password_ends_the_other_sessions(page, manager):
    elsewhere = Client()
    elsewhere.force_login(manager)
    assert page.post("/account/", {"current": PASSWORD, "password": NEW, "again": NEW}).status_code == 302
    assert [session.get("/account/").status_code for session in (page, elsewhere)] == [200, 302]


@pytest.mark.parametrize(("current", "new"), [("wrong", NEW), (PASSWORD, "12345678")])
def test_a_refused_change_keeps_the_password(page, manager, current, new):
    assert page.post("/account/", {"current": current, "password": new, "again": new}).context["password_form"].errors
    manager.refresh_from_db()
    assert manager.check_password(PASSWORD)


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(page):
    response = page.post("/account/", {"name": "script"})
    token = response.context["new_token"]
    assert token.secret in response.text
    assert token.secret not in page.get("/account/").text + str(Token.objects.values().get())
    assert call(token.secret).status_code == 200
    assert call(token.digest).status_code == 401
    page.post(f"/account/tokens/{token.pk}/revoke/")
    assert call(token.secret).status_code == 401


def test_nobody_revokes_anothers_token(page, reader):
    assert page.post(f"/account/tokens/{Token.issue(user=reader, name='x').pk}/revoke/").status_code == 404


def test_a_token_is_written_to_once_a_day(manager, django_assert_max_num_queries):
    secret = Token.issue(user=manager, name="script").secret
    call(secret)
    assert Token.objects.get().last_used == timezone.localdate()
    with django_assert_max_num_queries(3) as queries:
        call(secret)
    assert all(query["sql"].startswith("SELECT") for query in queries)


@pytest.mark.parametrize("secret", ["", "two words", "é", "0" * 48])
def test_a_bad_token_is_refused(db, secret):
    response = call(secret)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Token")
