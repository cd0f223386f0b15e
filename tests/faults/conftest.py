"""One running site for each set-up, on a small disk of its own where the machine allows, with a user at work."""

import itertools
import os
import shutil
import subprocess
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import requests

from tests import servers
from tests.servers import wait_for
from tests.sites import DEMO, Site

_numbers = itertools.count(1)


@contextmanager
def _small_disk():
    folder = Path(tempfile.mkdtemp(prefix="wsdreview-disk-"))
    folder.chmod(0o755)  # PostgreSQL may run as another user.
    if os.geteuid() == 0 and shutil.which("mount"):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m,mode=755", "tmpfs", folder], capture_output=True)
    try:
        yield folder
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)
        shutil.rmtree(folder)


@pytest.fixture(scope="module", params=["embedded", "production"])
def site(request, tmp_path_factory):
    production = request.param == "production"
    if production and not servers.installed():
        pytest.skip("needs PostgreSQL and Redis")
    folder = tmp_path_factory.mktemp(request.param)
    environment = {
        "DJANGO_SETTINGS_MODULE": "tests.faults.saboteur.settings",
        "GATE": str(folder / "gate"),
        "WSDREVIEW_LEASE_SECONDS": "3",
        "WSDREVIEW_API_RATE": "0",
    }
    with _small_disk() as disk, closing(Site(disk, folder / "log", production=production, **environment)) as site:
        site.start(workers=2)
        api = site.client()
        api("POST", "corpora/", json={"name": "judged"})
        site.imported = api.result(api.upload("judged", DEMO))
        site.induced = api.result(api.induce("judged"))
        site.unjudged = itertools.cycle(rule for (rule,) in site.rows("SELECT id FROM rules_rule"))
        yield site


@pytest.fixture
def api(site):
    return site.client()


class Gate:
    def __init__(self, path):
        self.path, self.reached = path, path.with_suffix(".reached")
        self.reached.unlink(missing_ok=True)

    def shut(self):
        self.path.touch()

    def open(self):
        self.path.unlink(missing_ok=True)

    def worker(self):
        """Wait until a worker is held, and return its process id."""
        wait_for(self.reached.exists, "a worker at the gate")
        return int(self.reached.read_text())


@pytest.fixture
def gate(site):
    gate = Gate(Path(site.environment["GATE"]))
    yield gate
    gate.open()


class Annotator(threading.Thread):
    """Gives verdicts one after another, each on a rule of its own, and notes which were acknowledged."""

    def __init__(self, site):
        super().__init__(daemon=True)
        self.api, self.ended = site.client(), threading.Event()
        self.rules = site.unjudged
        self.acknowledged, self.refusals = [], []

    def run(self):
        while not self.ended.wait(0.1):
            rule = next(self.rules)
            try:
                self.api("PUT", f"rules/{rule}/verdict/", json={"useful": True})
            except requests.RequestException as error:
                self.refusals.append(error)
            else:
                self.acknowledged.append(rule)

    def is_heard(self):
        before = len(self.acknowledged)
        return wait_for(lambda: len(self.acknowledged) > before, "a verdict")


@pytest.fixture(autouse=True)
def annotator(site, api):
    """Every fault happens while verdicts are being given, and none that was acknowledged may be lost."""
    annotator = Annotator(site)
    annotator.start()
    annotator.is_heard()
    yield annotator
    annotator.ended.set()
    annotator.join()
    stored = {rule for (rule,) in site.rows("SELECT rule_id FROM rules_verdict")}
    assert not set(annotator.acknowledged) - stored


@pytest.fixture
def corpus(api):
    return api("POST", "corpora/", json={"name": f"corpus-{next(_numbers)}"})["name"]
