import os
import subprocess
import sys

import pytest
from django.test import Client

from wsdreview.accounts.models import Token
from wsdreview.settings.security import stored_key


def check_deploy(home, url):
    environment = os.environ | {"WSDREVIEW_HOME": str(home), "WSDREVIEW_URL": url}
    command = [sys.executable, "manage.py", "check", "--deploy", "--tag", "security", "--fail-level", "WARNING"]
    command += ["--settings", "wsdreview.settings"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_site_behind_a_tls_proxy_passes_the_deployment_checks(tmp_path):
    result = check_deploy(tmp_path, "https://wsd.example.org/")
    assert result.returncode == 0, result.stderr


def test_an_address_without_a_scheme_is_refused(tmp_path):
    result = check_deploy(tmp_path, "wsd.example.org")
    assert result.returncode and "should look like https://" in result.stderr


def test_each_home_keeps_a_private_key_of_its_own(tmp_path):
    key = stored_key(tmp_path / "one")
    assert len(key) >= 50 and key == stored_key(tmp_path / "one") != stored_key(tmp_path / "two")
    assert os.name == "nt" or (tmp_path / "one").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("url", "refusal"), [("/api/schema/", 401), ("/api/docs/", 302)])
def test_the_api_reference_is_for_users_and_their_tokens(client, outsider, url, refusal):
    assert client.get(url).status_code == refusal
    secret = Token.issue(user=outsider, name="script").secret
    assert Client().get(url, headers={"Authorization": f"Token {secret}"}).status_code == 200
