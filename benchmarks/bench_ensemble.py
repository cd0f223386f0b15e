"""The ensemble on all of Senseval-3 English, as the `evaluate` command in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import data_folder, report, scratch_folder

MANAGE = Path(__file__).parent.parent / "manage.py"


class Finished(NamedTuple):
    result: dict[str, Any]
    seconds: float
    megabytes: float


def command(*arguments: object) -> Finished:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, MANAGE, *map(str, arguments), "--json"], stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        # Unlike getrusage, this gives the memory of this child alone.
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Finished(json.loads(output), time.perf_counter() - start, megabytes)


def main() -> None:
    os.environ["WSDREVIEW_HOME"] = str(scratch_folder())
    command("import_corpus", "senseval3", data_folder() / "senseval3-english")
    result, seconds, megabytes = command("evaluate", "senseval3", "--system", "ensemble")
    report("Ensemble on Senseval-3: features, training and answers", seconds, "s", at_most=120)
    report("… memory", megabytes, "MB", at_most=1000)
    report("… accuracy", 100 * result["accuracy"], "%", at_least=72.6)


if __name__ == "__main__":
    main()
