"""The paper's study: on SemCor's seven verbs, at the paper's size on a running server, and at ten times a size."""

import subprocess
import sys
from functools import partial

from benchmarks.corpora import line, sample, seven_verbs
from benchmarks.harness import peak_mb, report, run, seconds
from benchmarks.sites import NO_MODEL, command, on_postgresql, served_site, start_site
from tests.servers import wait_for


def in_one_process() -> None:
    from rules.models.runs import Run

    report(
        "SemCor's seven verbs: extract, induce, count and store",
        seconds(partial(command, "induce", "semcor")),
        "s",
        at_most=10,
    )
    totals = Run.objects.get().totals
    report(f"… {totals['trees']} trees, {totals['rules']:,} distinct rules", totals["branches"], "branches")
    report("… a second run", seconds(partial(command, "induce", "semcor")), "s", at_most=10)
    report("… peak memory, the import included", peak_mb(), "MB", at_most=1024)


def on_a_server() -> None:
    with served_site(production=on_postgresql(), **NO_MODEL) as site:
        for name, size in (("first", 100), ("paper", 200)):
            site.command("import_corpus", name, str(sample(seven_verbs(), size)))
        site.start(workers=2)
        api = site.client()

        def study(name: str) -> None:
            job = api.induce(name)
            wait_for(lambda: api.get(f"jobs/{job['id']}/")["status"] not in ("queued", "running"), "the run")
            api.result(job)
            for word in api.all(f"corpora/{name}/words/"):
                api.get(f"corpora/{name}/words/{word['id']}/queue/")

        # A run on another corpus loads what a server that is in use has loaded.
        study("first")
        taken = seconds(partial(study, "paper"))
        report("1,400 instances on a server, from start to every queue", taken, "s", at_most=3)


def growth() -> None:
    from corpus.columns import forget_cached
    from corpus.models import Word
    from rules.models.runs import Counted
    from rules.services.recount import recount

    def count_again(word: Word) -> None:
        Counted.objects.filter(word=word).delete()
        word.rules.update(right=0)
        forget_cached()
        recount(word)

    inducing, counting, rules = [], [], []
    for size in (400, 4000):
        command("import_corpus", f"line {size}", sample(line(), size))
        inducing.append(seconds(partial(command, "induce", f"line {size}")))
        word = Word.objects.get(corpus__name=f"line {size}")
        counting.append(min(seconds(partial(count_again, word)) for _ in range(3)))
        rules.append(word.rules.count())
    report("Inducing, 4,000 instances against 400", inducing[1] / inducing[0], "×")
    report(f"Recounting their {rules[1]:,} rules against {rules[0]:,}", counting[1] / counting[0], "×", at_most=12)
    report(f"… the {rules[1]:,} rules", 1000 * counting[1], "ms")


def main() -> None:
    start_site()
    # The kernels are compiled once for an install. Loading them is part of the first run's time.
    subprocess.run([sys.executable, "-c", "from rules.engine.c45 import warm_up; warm_up()"], check=True)
    command("import_corpus", "semcor", seven_verbs())
    in_one_process()
    on_a_server()
    growth()


if __name__ == "__main__":
    run(main)
