"""The paper's study: on SemCor's seven verbs, at the paper's size on a running server, and at ten times a size."""

import io
import json
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.harness import data_folder, peak_mb, report, scratch_folder, seconds, start_site

VERBS = "come.v,get.v,give.v,go.v,look.v,make.v,take.v"


def command(*arguments: object) -> Any:
    from django.core.management import call_command

    output = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue() or "null")


def import_sample(name: str, source: str, size: int) -> None:
    """A new corpus with this many instances of each word of another."""
    path, words = scratch_folder() / "sample.jsonl", defaultdict(list)
    command("export_corpus", source, "--format", "jsonl", "--output", path)
    for line in path.read_bytes().splitlines(keepends=True):
        words[json.loads(line)["word"]].append(line)
    path.write_bytes(b"".join(line for lines in words.values() for line in random.Random(0).sample(lines, size)))
    command("import_corpus", name, path)


def seven_verbs() -> None:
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
    from corpus.models import Word
    from wsdreview.accounts.models import Token, User

    import_sample("paper", "semcor", 200)
    import_sample("first", "semcor", 100)
    token = Token.issue(user=User.objects.create(username="admin", is_superuser=True), name="benchmark").secret
    serve = [sys.executable, Path(__file__).parent.parent / "manage.py", "serve", "--port", "0", "--no-demo"]
    with subprocess.Popen(
        list(map(str, serve)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            address = re.findall(r"http://[\w.:]+", server.stdout.readline())[0]

            def ask(path: str, body: bytes | None = None) -> Any:
                headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
                with build_opener(ProxyHandler({})).open(Request(f"{address}/api/v1/{path}", body, headers)) as answer:
                    return json.load(answer)

            def study(name: str) -> None:
                job = ask(f"corpora/{name}/runs/", b"{}")
                while (job := ask(f"jobs/{job['id']}/"))["status"] in ("queued", "running"):
                    time.sleep(0.05)
                assert job["status"] == "done", job
                for word in Word.objects.filter(corpus__name=name):
                    ask(f"corpora/{name}/words/{word.pk}/queue/")

            # A run on another corpus shows that the workers have started.
            study("first")
            report(
                "1,400 instances on a server, from start to every queue",
                seconds(partial(study, "paper")),
                "s",
                at_most=3,
            )
        finally:
            server.terminate()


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

    command("import_corpus", "line", data_folder() / "line-hard-interest" / "line.pos")
    inducing, counting, rules = [], [], []
    for size in (400, 4000):
        import_sample(f"line {size}", "line", size)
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
    command("import_corpus", "semcor", data_folder() / "semcor3.zip", "--words", VERBS)
    seven_verbs()
    on_a_server()
    growth()


if __name__ == "__main__":
    main()
