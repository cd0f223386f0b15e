"""Every GET page and endpoint with all of SemCor and its rules stored, and the review page beside the demo's.

`python -m benchmarks.bench_pages --only TEXT` times just the addresses that hold the text, and lists them all.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from benchmarks.corpora import VERBS, start_semcor_site
from benchmarks.harness import p95, report, run
from benchmarks.sites import NO_MODEL, Visitor, command, start_site

PAGE_MS, SAMPLES, LISTED = 100, 20, 8
#: Downloads, passes over a whole corpus, and the health check, which needs a worker.
NOT_PAGES = {"api:corpus-export", "api:rule-export", "api:rule-export-caveats", "schema", "health"}
NOT_PAGES |= {"evaluation-answers", "api:evaluation-answers"}
#: These need a scored translation, or the visitor's own verdict.
NOT_IN_SEMCOR = {"unmapped", "api:unmapped", "api:rule-verdict"}
_RULES = ["status=all", "status=all&search=back", "status=all&ordering=-novelty", "where=error<0.2", "word=be"]
_RULES += ["feature=bwr_1", "setting=S1"]
#: The choices that cost a route the most, beside its plain view.
QUERIES = {
    "corpus": ["search=co", "order=name&page=9999"],
    "word": ["search=house", "order=right&page=50"],
    "rules": _RULES,
    "api:rules": _RULES,
    "rule-sentences": ["group=missed&order=left"],
}


def semcor_values() -> dict[str, Any]:
    """What the routes' parameters name: the largest word, its best rule, and so on."""
    from corpus.naming import corpus_named

    corpus = corpus_named("semcor")
    word = corpus.words.latest("size")
    rule, rival = word.rules.filter(status="selected").order_by("-right", "pk")[:2]
    baseline, evaluation = corpus.evaluations.order_by("pk")
    found = {
        "word_id": word,
        "instance_id": word.instances.earliest("pk"),
        "sense_id": rule.sense,
        "rule_id": rule,
        "rival": rival,
        "origin": rule.origins.earliest("pk"),
        "run_id": corpus.runs.get(),
        "evaluation_id": evaluation,
        "baseline": baseline,
        "tested_word": corpus.words.filter(instances__split="test").latest("size"),
    }
    values = {"name": corpus.name, "number": 2, "key": "funnel", "table": "systems"}
    return values | {name: one.pk for name, one in found.items()}


def addresses(semcor: dict[str, Any]) -> Iterator[str]:
    """A route that names something that SemCor lacks, such as an invitation, gets it from a small corpus beside it."""
    from rules.reports.catalogue import REPORTS
    from tests.routes.table import CALLS
    from tests.routes.visiting import FilledSite

    site = FilledSite()
    for call in CALLS:
        if call.method != "GET" or call.route in NOT_PAGES:
            continue
        is_large = site.named(call).keys() <= semcor.keys() and call.route not in NOT_IN_SEMCOR
        values = semcor | {"word_id": semcor["tested_word"]} if "evaluation_id" in site.named(call) else semcor
        path, query, _ = site.request(call, "admin", **(values if is_large else {}))
        yield from (f"{path}?{urlencode(query)}&{more}" for more in ["", *QUERIES.get(call.route, [])])
    for key, kind in REPORTS.items():
        queries = ["", "word=be", *["status=selected"] * ("status" in kind.choices)]
        yield from (f"{root}/semcor/reports/{key}/?{query}" for root in ("/c", "/api/v1/corpora") for query in queries)


def time_pages(visitor: Visitor, paths: list[str], listed: int) -> None:
    firsts, later = {}, {}
    for path in paths:
        firsts[path] = visitor.milliseconds(path)
        later[path] = p95([visitor.milliseconds(path) for _ in range(SAMPLES)])
    report(f"The median of {len(paths)} addresses, p95", statistics.median(later.values()), "ms")
    for place, path in enumerate(sorted(later, key=later.__getitem__, reverse=True)):
        if place < listed or later[path] > PAGE_MS:
            report(f"{path}, p95", later[path], "ms", at_most=PAGE_MS)
    for path in sorted(firsts, key=firsts.__getitem__, reverse=True)[:listed]:
        report(f"{path}, first view", firsts[path], "ms")


def review_page(visitor: Visitor, corpus: str) -> float:
    """The median time over the first cards of each of the paper's verbs."""
    from corpus.naming import corpus_named
    from rules.review.queue import Queue

    paths = [
        f"/c/{corpus}/review/{word.pk}/?rule={card.rule.id}"
        for word in corpus_named(corpus).words.filter(name__in=VERBS.split(","))
        for card in Queue(word, visitor.user).cards[:5]
    ]
    return statistics.median(map(visitor.milliseconds, paths * 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="TEXT")
    parser.add_argument("--demo", action="store_true", help="print the review page's time on a site with just the demo")
    options = parser.parse_args()
    os.environ.update(NO_MODEL)
    if options.demo:
        start_site()
        command("load_demo")
        print(review_page(Visitor(), "Demo"))
        return
    start_semcor_site()
    from rules.models import Rule

    report("Rules stored", Rule.objects.count(), "", at_least=100_000)
    paths = dict.fromkeys(path.replace("?&", "?").rstrip("?&") for path in addresses(semcor_values()))
    visitor = Visitor()
    if not options.only:
        # A shared machine's speed drifts, so the two sites take turns.
        on_demo = [sys.executable, "-m", "benchmarks.bench_pages", "--demo"]
        rounds = [(float(subprocess.check_output(on_demo)), review_page(visitor, "semcor")) for _ in range(3)]
        report("The review page, median", statistics.median(large for _, large in rounds), "ms")
        ratio = statistics.median(large / demo for demo, large in rounds)
        report("… against its time on the demo", ratio, "×", at_most=1.5)
    chosen = [path for path in paths if any(text in path for text in options.only or [""])]
    time_pages(visitor, chosen, len(chosen) if options.only else LISTED)


if __name__ == "__main__":
    run(main)
