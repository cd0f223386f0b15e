import pytest
from django.test import Client

from corpus.models import Corpus, Invitation, Role
from corpus.services.members import invite, remove_member
from wsdreview.accounts.models import User
from wsdreview.accounts.services.users import set_active

PAGE = "/c/verbs/members/"
API = "/api/v1/corpora/verbs"
SIGN_UP = {"username": "ana", "password": "a fresh long phrase", "again": "a fresh long phrase"}


def roles(corpus):
    return dict(corpus.memberships.values_list("user__username", "role"))


@pytest.fixture
def page(client, manager):
    client.force_login(manager)
    return client


def test_a_manager_adds_changes_and_removes_a_member(page, corpus, outsider):
    assert "no user called" in page.post(PAGE, {"username": "nobody", "role": "reader"}).text
    page.post(PAGE, {"username": "Outsider", "role": "reader"})
    assert roles(corpus)["outsider"] == Role.READER
    page.post(f"{PAGE}{outsider.pk}/", {"role": "annotator"})
    assert roles(corpus)["outsider"] == Role.ANNOTATOR
    page.post(f"{PAGE}{outsider.pk}/", {"remove": ""})
    assert roles(corpus) == {"manager": Role.MANAGER}


def test_the_api_does_the_same(api, corpus, manager, outsider):
    client, url = api(manager), f"{API}/members/outsider/"
    assert client.put(url, {"role": "reader"}).json() == {"username": "outsider", "active": True, "role": "reader"}
    assert [row["role"] for row in client.get(f"{API}/members/").json()["results"]] == ["manager", "reader"]
    assert [client.put(url, {"role": role}).status_code for role in ("owner", "", 3)] == [400] * 3
    assert [client.delete(url).status_code for _ in range(2)] == [204, 404]
    assert client.put(f"{API}/members/nobody/", {"role": "reader"}).status_code == 404


@pytest.mark.parametrize(("who", "status"), [("annotator", 403), ("outsider", 404)])
def test_only_managers_see_or_change_members(request, client, api, corpus, manager, who, status):
    user, link = request.getfixturevalue(who), invite(corpus=corpus, role=Role.READER, issuer=manager)
    client.force_login(user)
    answers = [
        client.get(PAGE),
        client.post(PAGE, {"role": "manager"}),
        client.post(f"{PAGE}{user.pk}/", {"role": "manager"}),
        client.post(f"/c/verbs/invitations/{link.pk}/revoke/"),
        api(user).get(f"{API}/members/"),
        api(user).put(f"{API}/members/{who}/", {"role": "manager"}),
        api(user).post(f"{API}/invitations/", {"role": "manager"}),
        api(user).delete(f"{API}/invitations/{link.pk}/"),
    ]
    assert {answer.status_code for answer in answers} == {status}


def test_only_admins_are_offered_the_sites_users(client, manager, admin, outsider):
    for user, offered in [(manager, False), (admin, True)]:
        client.force_login(user)
        assert ("outsider" in client.get(PAGE).text) == offered


def test_the_last_manager_stays_unless_an_admin_says_otherwise(api, corpus, manager, admin):
    url = f"{API}/members/manager/"
    for response in (api(manager).put(url, {"role": "reader"}), api(manager).delete(url)):
        assert "only manager" in response.json()["detail"]
    assert api(admin).delete(url).status_code == 204


def test_an_invitation_makes_one_account_with_its_role(page, corpus):
    url = page.post(PAGE, {"note": "Ana", "role": "annotator"}).context["new_url"]
    assert url not in page.get(PAGE).text
    assert "is taken" in Client().post(url, SIGN_UP | {"username": "manager"}).text
    assert Client().post(url, SIGN_UP).url == "/c/verbs/"
    assert roles(corpus)["ana"] == Role.ANNOTATOR and not User.named("ana").is_superuser
    assert Client().post(url, SIGN_UP | {"username": "rui"}).status_code == 404


@pytest.mark.parametrize(("offered", "held"), [("reader", Role.ANNOTATOR), ("manager", Role.MANAGER)])
def test_an_invitation_only_raises_a_members_role(client, api, corpus, manager, annotator, offered, held):
    url = api(manager).post(f"{API}/invitations/", {"role": offered}).json()["url"]
    client.force_login(annotator)
    assert client.get(url).status_code == 200 and Invitation.objects.exists()
    client.post(url)
    assert roles(corpus)["annotator"] == held and not Invitation.objects.exists()


def test_an_invitation_is_withdrawn_only_in_its_own_corpus(client, api, corpus, manager, admin):
    mine = invite(corpus=corpus, role=Role.READER, issuer=manager)
    theirs = invite(corpus=Corpus.objects.create(name="other"), role=Role.READER, issuer=admin)
    assert [row["id"] for row in api(manager).get(f"{API}/invitations/").json()["results"]] == [mine.pk]
    assert [api(manager).delete(f"{API}/invitations/{link.pk}/").status_code for link in (mine, theirs)] == [204, 404]
    assert [client.get(link.path).status_code for link in (mine, theirs)] == [404, 200]


@pytest.mark.parametrize("deactivated", [False, True])
def test_an_invitation_lapses_with_its_issuer(client, corpus, manager, admin, deactivated):
    corpus.memberships.create(user=admin, role=Role.MANAGER)
    path = invite(corpus=corpus, role=Role.MANAGER, issuer=manager).path
    if deactivated:
        set_active(user=manager, active=False)
    else:
        remove_member(corpus=corpus, user=manager, actor=admin)
    assert client.post(path, SIGN_UP).status_code == 404
