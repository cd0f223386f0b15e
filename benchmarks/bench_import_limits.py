"""How fast `import_corpus` refuses input past each limit, start-up included, with its memory capped at 1 GB."""

import gzip
import io
import os
import resource
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator

from benchmarks.harness import report, run, scratch_folder
from benchmarks.sites import (
    start_site,
)
from corpus.formats import limits
from tests.sites import MANAGE

HEADER = b"sentence,word,sense\n"


def zipped(members: Iterator[tuple[str, int]]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, megabytes in members:
            with archive.open(name, "w") as member:
                member.writelines(b" " * limits.MB for _ in range(megabytes))
    return file.getvalue()


def senseval(context: bytes, prologue: bytes = b"") -> bytes:
    return prologue + b'<lexelt item="a"><instance><context><head>a</head>%s</context></instance></lexelt>' % context


LAUGHS = b"".join(b'<!ENTITY e%d "%s">' % (level + 1, b"&e%d;" % level * 10) for level in range(12))
#: The limit, a word of its refusal, and an input far past it.
CASES: list[tuple[str, str, Callable[[], bytes]]] = [
    ("unpacked size, gzip", "unpacked", lambda: gzip.compress(b" " * limits.MB) * 20_000),
    ("unpacked size, zip", "unpacked", lambda: zipped(iter([("a.csv", 1_100)]))),
    ("unpacked size, xlsx", "unpacked", lambda: zipped(iter([("xl/workbook.xml", 600)]))),
    ("files", "files", lambda: zipped((str(number), 0) for number in range(200_000))),
    ("archive depth", "nested", lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(HEADER))))),
    ("XML depth", "nested", lambda: senseval(b"<b>" * 1_000_000)),
    ("XML elements", "elements", lambda: senseval(b"<b/>" * 2_000_000)),
    ("nested entities", "entit", lambda: senseval(b"&e12;", b'<!DOCTYPE a [<!ENTITY e0 "ha">%s]>' % LAUGHS)),
    ("context length", "longer", lambda: senseval(b" word" * 1_000_000)),
    ("line length", "longer", lambda: HEADER + b"word " * 10_000_000),
    ("sentence length", "longer", lambda: HEADER + b"go " * 30_000 + b",go,ir"),
    ("sentence tokens", "tokens", lambda: b"".join(b"%d\ta%s\n" % (n, b"\t_" * 8) for n in range(1, 500_000))),
    ("name length", "longer", lambda: HEADER + b"go,go," + b"x" * 100_000),
    ("senses", "senses", lambda: HEADER + b"go,go," + b"|".join(b"%d" % number for number in range(10_000))),
    ("columns", "columns", lambda: HEADER + b"x," * 500_000),
    ("JSON nesting", "nested", lambda: b'{"word": ' + b"[" * 1_000_000),
    ("bad rows", "stopped", lambda: HEADER + b",go,ir\n" * 2_000_000),
]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def main() -> None:
    folder = scratch_folder()
    start_site()
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    for name, expected, content in CASES:
        (folder / "input").write_bytes(content())
        arguments = [*MANAGE, "import_corpus", "c", str(folder / "input")]
        start = time.perf_counter()
        ended = subprocess.run(arguments, env=env, capture_output=True, text=True, check=False, preexec_fn=cap_memory)
        taken = time.perf_counter() - start
        if not ended.returncode or expected not in ended.stderr.splitlines()[-1] + ended.stderr[:600]:
            sys.exit(f"{name} was not refused as expected:\n{ended.stderr[-2000:]}")
        report(f"Refuse input past the limit on {name}", taken, "s", at_most=2)


if __name__ == "__main__":
    run(main)
