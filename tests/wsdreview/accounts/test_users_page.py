import pytest
from django.test import Client
from django.utils import timezone

from rules.models import Verdict
from tests.factories import add_rule
from wsdreview.accounts.models import AccountLink, Token
from wsdreview.accounts.services.links import invite


@pytest.fixture
def page(client, admin):
    client.force_login(admin)
    return client


def test_only_admins_manage_users(client, admin, manager):
    link = invite(issuer=admin)
    client.force_login(manager)
    answers = [
        client.get("/users/"),
        client.post("/users/", {"reset": "admin"}),
        client.post(f"/users/{manager.pk}/", {"change": "make-admin"}),
        client.post(f"/users/links/{link.pk}/revoke/"),
    ]
    assert [answer.status_code for answer in answers] == [403] * 4


def test_a_link_is_shown_once_at_the_public_address_and_can_be_withdrawn(page, settings):
    settings.SITE_URL = "https://wsd.example.org"
    response = page.post("/users/", {"note": "Ana", "admin": "on"})
    link = response.context["new_link"]
    assert f"https://wsd.example.org{link.path}" in response.text
    assert "no-store" in response["Cache-Control"]
    assert link.secret not in page.get("/users/").text + str(AccountLink.objects.values().get())
    page.post(f"/users/links/{link.pk}/revoke/")
    assert Client().get(link.path).status_code == 404


def test_a_reset_link_is_for_the_chosen_user(page, outsider):
    assert page.post("/users/", {"reset": "outsider"}).context["new_link"].user == outsider


def test_deactivating_ends_access_and_keeps_verdicts(page, annotator, come):
    rule = add_rule(come, "IF bwr_1 = back THEN voltar")
    Verdict.objects.create(rule=rule, user=annotator, useful=True, unexpected=False, updated=timezone.now())
    Token.issue(user=annotator, name="script")
    session = Client()
    session.force_login(annotator)
    page.post(f"/users/{annotator.pk}/", {"change": "deactivate"})
    assert session.get("/account/").status_code == 302
    assert (annotator.tokens.count(), annotator.verdicts.count(), annotator.memberships.count()) == (0, 1, 1)
    page.post(f"/users/{annotator.pk}/", {"change": "reactivate"})
    annotator.refresh_from_db()
    assert annotator.is_active


@pytest.mark.parametrize("change", ["deactivate", "remove-admin"])
def test_the_last_admin_stays(page, admin, outsider, change):
    assert "only admin" in page.post(f"/users/{admin.pk}/", {"change": change}).text
    assert page.get("/users/").status_code == 200
    page.post(f"/users/{outsider.pk}/", {"change": "make-admin"})
    page.post(f"/users/{admin.pk}/", {"change": change})
    assert page.get("/users/").status_code in (302, 403)
