"""A whole site as real processes, in either set-up, for the fault tests and the benchmarks."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psycopg2
import requests

from tests.servers import Postgres, Redis, free_port, wait_for

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
DEMO = sorted((ROOT / "rules" / "demo").glob("*.conllu"))

_MAKE_USERS = """
import json
from wsdreview.accounts.models import User
from wsdreview.accounts.services.users import create_token
from wsdreview.database import prepare_database
prepare_database()
users = [User.objects.create_user(name, is_superuser=name == "admin") for name in {names!r}]
print(json.dumps({{user.username: create_token(user=user, name="Test").secret for user in users}}))
"""


def local_session():
    """One that ignores the machine's proxy settings."""
    session = requests.Session()
    session.trust_env = False
    return session


class Client:
    """Calls the REST API as one user."""

    def __init__(self, url, token):
        self.url = f"{url}/api/v1/"
        self.session = local_session()
        self.session.headers["Authorization"] = f"Token {token}"

    def __call__(self, method, path, **options):
        response = self.session.request(method, self.url + path, timeout=60, **options)
        if not response.ok:
            raise requests.HTTPError(f"{method} {path}: {response.status_code} {response.text[:500]}")
        return response.json() if response.content else None

    def get(self, path, **params):
        return self("GET", path, params=params)

    def all(self, path, **params):
        items, page = [], {"next": True}
        while page["next"]:
            page = self.get(path, page=len(items) // 1000 + 1, page_size=1000, **params)
            items += page["results"]
        return items

    def upload(self, corpus, paths, **options):
        files = [("file", (path.name, path.read_bytes())) for path in paths]
        return self("POST", f"corpora/{corpus}/uploads/", files=files, data=options)

    def induce(self, corpus, **options):
        return self("POST", f"corpora/{corpus}/runs/", json=options)

    def ended(self, job, seconds=120):
        """The job as it is once it has ended."""

        def look():
            current = self.get(f"jobs/{job['id']}/")
            return current if current["status"] not in ("queued", "running") else None

        return wait_for(look, f"the end of “{job['title']}”", seconds, pause=0.3)

    def result(self, job, seconds=120):
        job = self.ended(job, seconds)
        assert job["status"] == "done", job
        return job["result"]


class Site:
    """`serve` on SQLite, or gunicorn, a worker and the sweeper on PostgreSQL and Redis. All data goes in `folder`."""

    def __init__(self, folder, log, *, production, users=("admin",), **environment):
        self.production, self.home, self.log = production, folder / "home", log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "wsdreview.settings",
            "WSDREVIEW_HOME": str(self.home),
            "WSDREVIEW_LOG_FORMAT": "json",
            "WSDREVIEW_LOG_LEVEL": "info",
            **dict.fromkeys(["DATABASE_URL", "REDIS_URL", "WSDREVIEW_URL"], ""),
            **environment,
        }
        with ExitStack() as stack:
            if production:
                self.postgres = stack.enter_context(closing(Postgres(durable=True, within=folder)))
                self.redis = stack.enter_context(closing(Redis()))
                self.environment.update(DATABASE_URL=self.postgres.create_database("site"), REDIS_URL=self.redis.url)
            self.tokens = json.loads(self.command("shell", "-v0", "-c", _MAKE_USERS.format(names=list(users))))
            self._servers = stack.pop_all()

    def client(self, name="admin"):
        return Client(self.url, self.tokens[name])

    def command(self, *arguments):
        return subprocess.check_output([*MANAGE, *arguments], env=self.environment, text=True)

    def launch(self, workers=1, *, demo=False):
        if self.production:
            web = ["--bind", f"127.0.0.1:{self.port}", "--workers", "2", "--threads", "4", "--preload"]
            commands = [
                [sys.executable, "-m", "gunicorn", "wsdreview.wsgi", *web],
                [*MANAGE, "worker", "--processes", str(workers)],
                [*MANAGE, "sweeper"],
            ]
        else:
            serve = [*MANAGE, "serve", "--port", str(self.port), "--workers", str(workers)]
            commands = [serve if demo else [*serve, "--no-demo"]]
        with self.log.open("a") as log:
            options = {"cwd": ROOT, "env": self.environment, "stdout": log, "stderr": log, "start_new_session": True}
            self.processes = [subprocess.Popen(command, **options) for command in commands]

    def start(self, workers=1):
        """Launch the site, and wait until it is healthy and its workers are warm."""
        before = len(self.worker_pids())
        self.launch(workers)
        wait_for(lambda: len(self.worker_pids()) >= before + workers, "the workers")
        wait_for(lambda: self.health().get("status") == "ok", "a healthy site")

    def kill(self):
        """`kill -9` every process of the app. The database and the broker stay up."""
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.processes = []

    def close(self):
        self.kill()
        self._servers.close()

    def health(self):
        try:
            with local_session() as session:
                return session.get(f"{self.url}/healthz", timeout=30).json()
        except requests.RequestException:
            return {}

    def records(self):
        """The structured entries of the log."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def worker_pids(self):
        return [record["pid"] for record in self.records() if record["message"] == "Worker ready"]

    def rows(self, query):
        """Ask the database itself, which also sees what the site hides."""
        if self.production:
            connection = psycopg2.connect(self.environment["DATABASE_URL"])
        else:
            connection = sqlite3.connect(self.home / "db.sqlite3", timeout=30)
        with closing(connection):
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    def count(self, table, where="1 = 1"):
        return self.rows(f"SELECT COUNT(*) FROM {table} WHERE {where}")[0][0]
