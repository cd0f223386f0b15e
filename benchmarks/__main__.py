"""Runs the named benchmarks, or all of them, each in a process of its own. It fails if one misses a goal."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import CACHE, POSTGRESQL, cache_folder


def main() -> None:
    names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    parser.add_argument("--postgresql", action="store_true", help="use throwaway PostgreSQL and Redis servers")
    parser.add_argument("--cache", metavar="FOLDER", help="keep imported corpora here for later runs")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    os.environ[CACHE] = options.cache or str(cache_folder())
    if options.postgresql:
        os.environ[POSTGRESQL] = "1"
    failed = []
    for name in options.names or names:
        print(f"\n### {name}\n\n| Figure | Measured | Goal |\n|---|---|---|", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.bench_{name}"]):
            failed.append(name)
    if failed:
        sys.exit(f"\nThese missed a goal or could not finish: {', '.join(failed)}")


main()
