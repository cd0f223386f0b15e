"""What every benchmark shares: its folders, timers and report line."""

import atexit
import gc
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

#: The variables that carry the command's options to each benchmark.
CACHE, POSTGRESQL = "WSDREVIEW_BENCHMARK_CACHE", "WSDREVIEW_BENCHMARK_POSTGRESQL"
#: Units of `ru_maxrss` in a megabyte.
RSS_MB = 2**20 if sys.platform == "darwin" else 2**10

_missed: list[str] = []


def data_folder() -> Path:
    folder = os.environ.get("WSDREVIEW_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        sys.exit("Set WSDREVIEW_TEST_DATA to the folder of public corpora (see docs/benchmarks.md).")
    return Path(folder).resolve()


def scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="wsdreview-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@cache
def cache_folder() -> Path:
    folder = Path(os.environ.get(CACHE) or scratch_folder()).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds(work: Callable[[], object], best_of: int = 1) -> float:
    taken = []
    for _ in range(best_of):
        gc.collect()
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def peak_mb() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_MB


def report(name: str, value: float, unit: str, *, at_most: float | None = None, at_least: float | None = None) -> None:
    """Print one figure as a Markdown table row, with its goal and whether it holds."""
    goal, holds = "", True
    if at_most is not None:
        goal, holds = f"≤ {at_most:g}", value <= at_most
    elif at_least is not None:
        goal, holds = f"≥ {at_least:g}", value >= at_least
    if not holds:
        _missed.append(name)
    shown = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"
    print(f"| {name} | {shown} {unit} | {goal}{'' if holds else ' MISSED'} |", flush=True)


def run(benchmark: Callable[[], object]) -> None:
    """Run a benchmark to its end, and then exit with status 1 if it missed a goal."""
    benchmark()
    sys.exit(1 if _missed else 0)
