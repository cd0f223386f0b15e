import pytest
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD, make_user
from wsdreview.accounts.models import AccountLink, User
from wsdreview.accounts.services.links import first_admin_link, invite, redeem, reset_link
from wsdreview.accounts.services.users import create_user, set_active, set_admin
from wsdreview.errors import InputError

NEW = "a fresh long phrase"
pytestmark = pytest.mark.django_db


def sign_up(client, path, name="ana", password=NEW, again=None):
    return client.post(path, {"username": name, "password": password, "again": again or password})


def test_the_first_link_makes_one_admin_and_signs_them_in(client):
    path = first_admin_link()
    assert client.get(path).status_code == 200
    assert sign_up(client, path).status_code == 302
    assert client.get("/users/").status_code == 200
    assert sign_up(Client(), path, "second").status_code == 404
    assert first_admin_link() is None


def test_a_first_link_dies_when_it_is_replaced_or_an_admin_is_made_another_way(client):
    old, new = first_admin_link(), first_admin_link()
    assert [client.get(path).status_code for path in (old, new)] == [404, 200]
    create_user(name="root", password=NEW, admin=True)
    assert client.get(new).status_code == 404


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"password": "password"}, "too common"),
        ({"again": "something else"}, "differ"),
        ({"name": "two words"}, "no spaces"),
        ({"name": "ÉRICA"}, "is taken"),
    ],
)
def test_a_refused_form_leaves_the_link_usable(client, admin, typed, message):
    make_user("érica")
    path = invite(issuer=admin).path
    assert message in sign_up(client, path, **typed).context["form"].errors.as_text()
    assert sign_up(client, path).status_code == 302
    assert not User.objects.get(username="ana").is_superuser


def test_of_two_people_who_opened_a_link_one_uses_it(admin):
    secret = invite(issuer=admin).secret
    first, second = (AccountLink.objects.opened_by(secret) for _ in range(2))
    redeem(link=first, name="ana", password=NEW)
    with pytest.raises(InputError, match="just been used"):
        redeem(link=second, name="rui", password=NEW)


def test_a_link_expires(client, admin):
    path = invite(issuer=admin).path
    AccountLink.objects.update(expires=timezone.now())
    assert sign_up(client, path).status_code == 404


def test_a_reset_link_sets_the_password_and_ends_old_sessions(client, admin, outsider):
    client.force_login(outsider)
    assert sign_up(Client(), reset_link(issuer=admin, user=outsider).path, "ignored").status_code == 302
    outsider.refresh_from_db()
    assert outsider.check_password(NEW) and not outsider.check_password(PASSWORD)
    assert client.get("/account/").status_code == 302


def test_links_die_with_their_issuers_rights_and_their_users_account(client, admin, outsider):
    other = make_user("other", is_superuser=True)
    paths = [invite(issuer=other, admin=True).path, reset_link(issuer=admin, user=outsider).path]
    set_admin(user=other, admin=False)
    set_active(user=outsider, active=False)
    assert [client.get(path).status_code for path in paths] == [404, 404]
