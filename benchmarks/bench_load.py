"""Twenty annotators give 10,000 verdicts by REST while rules are being induced, in both set-ups."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import requests

from benchmarks.corpora import seven_verbs
from benchmarks.harness import p95, report, run
from benchmarks.sites import (
    in_both_set_ups,
)
from tests.sites import Client, Site

ANNOTATORS = [f"annotator{number}" for number in range(20)]
VERDICTS_EACH = 500


@dataclass
class Session:
    acknowledged: set[tuple[str, int, bool]] = field(default_factory=set)
    waits: list[float] = field(default_factory=list)
    errors: int = 0


def annotate(name: str, api: Client, rules: list[int]) -> Session:
    """Judge without a pause, and disagree with the others now and then."""
    session = Session()
    for rule in rules:
        useful, start = (rule + ANNOTATORS.index(name)) % 3 > 0, time.perf_counter()
        try:
            api("PUT", f"rules/{rule}/verdict/", json={"useful": useful})
        except requests.RequestException:
            session.errors += 1
        else:
            session.acknowledged.add((name, rule, useful))
        session.waits.append(time.perf_counter() - start)
    return session


def keep_inducing(api: Client, ended: threading.Event) -> int:
    """Run after run on the words that are being judged. Returns how many."""
    runs = 0
    while not ended.is_set():
        api.result(api.induce("semcor"), seconds=600)
        runs += 1
    return runs


def measure(site: Site, label: str) -> None:
    site.start(workers=2)
    admin = site.client()
    admin("POST", "corpora/", json={"name": "semcor"})
    admin.result(admin.upload("semcor", [seven_verbs()]), seconds=600)
    admin.result(admin.induce("semcor"))
    for name in ANNOTATORS:
        admin("PUT", f"corpora/semcor/members/{name}/", json={"role": "annotator"})
    # Each rule gets two verdicts, so annotators meet on the same rows.
    rules = [rule for (rule,) in site.rows("SELECT id FROM rules_rule ORDER BY id")]
    shares = [rules[number // 2 :: len(ANNOTATORS) // 2][:VERDICTS_EACH] for number in range(len(ANNOTATORS))]

    ended, start = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(len(ANNOTATORS) + 1) as pool:
        runs = pool.submit(keep_inducing, admin, ended)
        try:
            sessions = list(pool.map(annotate, ANNOTATORS, map(site.client, ANNOTATORS), shares))
        finally:
            ended.set()
        taken = time.perf_counter() - start

    acknowledged = {verdict for session in sessions for verdict in session.acknowledged}
    stored = site.rows("SELECT username, rule_id, useful FROM rules_verdict JOIN accounts_user u ON u.id = user_id")
    waits = [wait for session in sessions for wait in session.waits]
    report(f"{label}: verdicts acknowledged", len(acknowledged), "", at_least=len(ANNOTATORS) * VERDICTS_EACH)
    report(f"{label}: verdicts lost", len(acknowledged - set(stored)), "", at_most=0)
    report(f"{label}: failed requests", sum(session.errors for session in sessions), "", at_most=0)
    report(f"{label}: runs meanwhile", runs.result(), "", at_least=1)
    report(f"{label}: verdicts a second", len(acknowledged) / taken, "")
    report(f"{label}: wait for a verdict, p95", 1000 * p95(waits), "ms")
    report(f"{label}: wait for a verdict, longest", 1000 * max(waits), "ms")


if __name__ == "__main__":
    run(partial(in_both_set_ups, measure, ANNOTATORS))
