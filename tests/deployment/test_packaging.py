"""An installed copy serves the demo with nothing from the checkout."""

import os
import re
import subprocess
import sys
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener

import pytest

from tests import servers
from tests.deployment.conftest import ROOT, install, running


@pytest.fixture
def git_site(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return install(f"git+{ROOT.as_uri()}", tmp_path / "from-git")


@pytest.mark.parametrize("site", ["wheel_site", "git_site"])
def test_serve_runs_the_demo_from_a_folder_with_a_rules_module(site, request, tmp_path):
    commands = request.getfixturevalue(site)
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "rules.py").write_text("raise SystemExit('a user’s own rules.py was imported')\n")
    env = os.environ | {"PYTHONPATH": str(commands.parent), "WSDREVIEW_HOME": str(tmp_path / "home")}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    where = [sys.executable, "-P", "-c", "import rules; print(rules.__file__)"]
    assert subprocess.check_output(where, cwd=folder, env=env, text=True).startswith(str(commands.parent))

    serve = [commands / "wsdreview", "serve", "--port", "0", "--workers", "1"]
    with running(serve, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as server:
        link = next(line.strip() for line in server.stdout if "/welcome/" in line)
        address, opener = link.partition("/welcome/")[0], build_opener(HTTPCookieProcessor(CookieJar()))

        def get(path):
            return opener.open(address + path).read().decode()

        def post(path, form_at, **fields):
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', get(form_at))[1]
            opener.open(Request(address + path, urlencode(fields).encode(), {"X-CSRFToken": token}))

        password = "a long enough phrase"
        welcome = link.removeprefix(address)
        post(welcome, welcome, username="admin", password=password, again=password)
        assert ".kwic" in get("/static/css/app.css")
        assert "IF bwr_1 = back THEN voltar" in get("/c/Demo/rules/?word=come")

        post("/api/v1/corpora/Demo/runs/", "/account/")
        servers.wait_for(lambda: get("/api/v1/corpora/Demo/runs/").count('"trees":140') == 2, "the worker")
