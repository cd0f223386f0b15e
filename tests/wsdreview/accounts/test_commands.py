import pytest
from django.core.management import CommandError

from tests.commands import result_of
from tests.factories import PASSWORD
from wsdreview.accounts.management.commands import create_user
from wsdreview.accounts.models import User

pytestmark = pytest.mark.django_db


def test_a_new_admins_token_opens_the_api(client, monkeypatch, corpus):
    monkeypatch.setenv("WSDREVIEW_PASSWORD", PASSWORD)
    assert result_of("create_user", "ana", "--admin") == {"user": "ana", "admin": True}
    assert User.named("ana").check_password(PASSWORD)
    headers = {"Authorization": f"Token {result_of('create_token', 'Ana')['token']}"}
    assert client.get("/api/v1/corpora/verbs/members/", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "password", "cause"),
    [
        (["create_user", "Outsider"], PASSWORD, "is taken"),
        (["create_user", "ana"], "short", "too short"),
        (["create_user", "ana"], "", "Set WSDREVIEW_PASSWORD"),
        (["create_token", "ana"], "", "no user called"),
    ],
)
def test_bad_input_is_refused_with_its_cause(monkeypatch, outsider, arguments, password, cause):
    monkeypatch.setenv("WSDREVIEW_PASSWORD", password)
    monkeypatch.setattr("sys.stdin.isatty", lambda: False)
    with pytest.raises(CommandError, match=cause):
        result_of(*arguments)
    assert User.objects.count() == 1


def test_a_prompted_password_is_typed_twice(monkeypatch):
    typed = iter([PASSWORD, "a slip", PASSWORD, PASSWORD])
    monkeypatch.delenv("WSDREVIEW_PASSWORD", raising=False)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(create_user, "getpass", lambda prompt: next(typed))
    with pytest.raises(CommandError, match="differ"):
        result_of("create_user", "ana")
    assert result_of("create_user", "ana") == {"user": "ana", "admin": False}


def test_the_first_admins_link_is_printed_only_while_there_is_no_admin(client, request):
    assert client.get(result_of("first_admin_link")["link"]).status_code == 200
    request.getfixturevalue("admin")
    with pytest.raises(CommandError, match="has an admin"):
        result_of("first_admin_link")
