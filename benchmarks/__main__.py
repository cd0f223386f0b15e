"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all of them, each in a process of its own."""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    chosen = parser.parse_args().names or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    failed = 0
    for name in chosen:
        print(f"\n### {name}\n\n| Figure | Measured | Goal |\n|---|---|---|", flush=True)
        failed |= subprocess.call([sys.executable, "-m", f"benchmarks.bench_{name}"])
    return failed


sys.exit(main())
