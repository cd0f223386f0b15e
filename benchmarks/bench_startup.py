"""How long commands and the server take to start, and a warm worker to pick a job up."""

import statistics
import subprocess
import time
from contextlib import suppress

import requests

from benchmarks.harness import report, run, seconds
from benchmarks.sites import (
    job_seconds,
    on_postgresql,
    served_site,
)
from tests.servers import wait_for
from tests.sites import DEMO, MANAGE, Site, local_session


def first_page(site: Site) -> float:
    """From launching the server to its answering with the sign-in page."""
    session = local_session()

    def answers() -> bool:
        with suppress(requests.ConnectionError):
            return session.get(site.url, timeout=30).ok
        return False

    start = time.perf_counter()
    site.launch(workers=2, demo=True)
    wait_for(answers, "the first page")
    taken = time.perf_counter() - start
    site.kill()
    return taken


def pick_up(site: Site, name: str) -> float:
    """From submitting a job to a worker's claiming it."""
    api = site.client()
    api("POST", "corpora/", json={"name": name})
    return job_seconds(api.ended(api.upload(name, DEMO[:1])), "created", "started")


def main() -> None:
    runs = [seconds(lambda: subprocess.run([*MANAGE, "--help"], capture_output=True, check=True)) for _ in range(5)]
    report("`wsdreview --help`", statistics.median(runs), "s", at_most=1)
    with served_site(production=on_postgresql()) as site:
        report("First start to the first page, which on SQLite loads the demo", first_page(site), "s")
        report("Restart to the first page", statistics.median(first_page(site) for _ in range(3)), "s", at_most=3)
        runs = [seconds(lambda: site.command("create_token", "admin")) for _ in range(3)]
        report("A command that uses the database", statistics.median(runs), "s")
        site.start(workers=2)
        waits = [pick_up(site, f"corpus-{number}") for number in range(7)]
        report("An idle worker picks a job up", 1000 * statistics.median(waits), "ms", at_most=300)


if __name__ == "__main__":
    run(main)
