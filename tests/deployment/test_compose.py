"""The Compose file, and its services' commands as plain processes."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests import servers
from tests.deployment.conftest import ROOT, running

SECRETS = {"POSTGRES_PASSWORD": "a p@ss/word", "WSDREVIEW_SECRET_KEY": "k" * 60}

pytestmark = pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose")


def compose_config(**variables):
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.environ["PATH"], **variables}, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services():
    config = compose_config(**SECRETS)
    assert config.returncode == 0, config.stderr
    return json.loads(config.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    config = compose_config(**{name: value for name, value in SECRETS.items() if name != missing})
    assert config.returncode and missing in config.stderr


def test_only_the_web_port_is_published(services):
    ports = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]


@pytest.mark.skipif(not servers.installed(), reason="needs PostgreSQL and Redis")
def test_the_services_commands_make_a_working_site(services, wheel_site, tmp_path):
    with ExitStack() as stack:
        postgres, redis = (stack.enter_context(closing(server())) for server in (servers.Postgres, servers.Redis))
        port = servers.free_port()
        here = {
            "DATABASE_URL": postgres.create_database("wsdreview"),
            "REDIS_URL": redis.url,
            "PORT": str(port),
            "GUNICORN_CMD_ARGS": f"--bind 127.0.0.1:{port}",
            "WSDREVIEW_HOME": str(tmp_path),
            "PATH": os.pathsep.join([str(wheel_site), str(Path(sys.executable).parent)]),
            "PYTHONPATH": str(wheel_site.parent),
        }

        def options(service):
            return {"env": services[service]["environment"] | here, "cwd": tmp_path}

        def succeeds(service, command):
            return subprocess.run(command, **options(service), capture_output=True).returncode == 0

        def healthy(service):
            return succeeds(service, services[service]["healthcheck"]["test"][1:])

        def api(path, body=None):
            headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
            data = None if body is None else json.dumps(body).encode()
            with urllib.request.urlopen(
                urllib.request.Request(f"http://127.0.0.1:{port}/api/v1/{path}", data, headers)
            ) as answer:
                return json.load(answer)

        assert succeeds("migrate", services["migrate"]["command"])
        stack.enter_context(running(services["web"]["command"], **options("web")))
        assert not healthy("worker")
        for service in ("worker", "sweeper"):
            stack.enter_context(running(services[service]["command"], **options(service)))
        servers.wait_for(lambda: healthy("web") and healthy("worker"), "healthy services")

        here["WSDREVIEW_PASSWORD"] = "a long enough phrase"
        assert succeeds("web", ["wsdreview", "create_user", "admin", "--admin"])
        assert succeeds("web", ["wsdreview", "load_demo"])
        token = json.loads(subprocess.check_output(["wsdreview", "create_token", "admin", "--json"], **options("web")))[
            "token"
        ]
        job = api("corpora/Demo/runs/", {"words": ["come.v"]})
        servers.wait_for(lambda: api(f"jobs/{job['id']}/")["status"] == "done", "a worker to induce rules")
