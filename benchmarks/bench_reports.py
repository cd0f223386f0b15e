"""A run on all of SemCor, and then every report with its rules stored."""

import os
from collections import deque
from functools import partial
from typing import Any

from benchmarks.bench_study import command
from benchmarks.harness import data_folder, p95, peak_mb, report, seconds, start_site

SAMPLES = 20
#: The words whose selected rules are accepted for each of two releases.
REVIEWED = (["come.v", "get.v", "give.v", "go.v"], ["look.v", "make.v", "take.v", "be.v", "have.v"])


def time_reports(name: str) -> None:
    from django.test import Client

    from corpus.models import Corpus
    from rules.reports.catalogue import REPORTS
    from rules.services.releases import publish
    from rules.services.verdicts import Marks, judge
    from wsdreview.accounts.models import User

    corpus, user = Corpus.objects.get(name=name), User.objects.create(username="admin", is_superuser=True)
    for words in REVIEWED:
        for word in corpus.words.filter(name__in=words):
            judge(rules=list(word.rules.filter(status="selected")[:100]), user=user, marks=Marks(True, False))
        publish(corpus=corpus, user=user)
    client = Client(headers={"Host": "localhost"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")

    def fetch(path: str) -> None:
        response: Any = client.get(path)
        assert response.status_code == 200, (path, response.status_code)
        deque(response, 0)

    def slowest(*paths: str) -> float:
        return 1000 * max(p95([seconds(partial(fetch, path)) for _ in range(SAMPLES)]) for path in paths)

    fetch("/")
    report("Runs page, p95", slowest(f"/c/{name}/runs/"), "ms", at_most=100)
    firsts = []
    for key, kind in REPORTS.items():
        queries = ["", "?word=come", *["?status=selected"] * ("status" in kind.choices)]
        paths = [f"{root}/{name}/reports/{key}/{query}" for root in ("/c", "/api/v1/corpora") for query in queries]
        firsts += [(seconds(partial(fetch, path)), path) for path in paths]
        report(f"{kind.title}, p95 of its slowest page or endpoint", slowest(*paths), "ms", at_most=100)
    for first, path in sorted(firsts, reverse=True)[:4]:
        report(f"The first view of {path}, before anything is cached", 1000 * first, "ms")
    report("Rules by setting, all words as CSV", seconds(partial(fetch, f"/c/{name}/reports/filter/?format=csv")), "s")


def main() -> None:
    # SemCor has its own tags. Parsing it all for subjects and objects would take most of the time.
    os.environ["WSDREVIEW_MODELS"] = "en="
    start_site()
    from rules.models.runs import Run

    command("import_corpus", "semcor", data_folder() / "semcor3.zip", "--skip-invalid")
    report("Induce rules for all of SemCor, in one process", seconds(partial(command, "induce", "semcor")), "s")
    totals = Run.objects.get().totals
    report(f"… {totals['words']:,} words, {totals['trees']:,} trees", totals["rules"], "rules", at_least=100_000)
    report("… peak memory, the import included", peak_mb(), "MB", at_most=1024)
    time_reports("semcor")


if __name__ == "__main__":
    main()
