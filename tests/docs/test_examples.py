"""Every `sh` and `python` block runs, in its page's order, against a real `serve` with the demo.

Each line of an `output` block must be printed by the block before it.
"""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from tests.docs.pages import PAGES
from tests.servers import wait_for
from tests.sites import MANAGE, ROOT, Site

RUNNABLE = ("sh", "python")
#: Printed after each block, so that output can be traced to it.
SEPARATOR = "\x1e"


@pytest.fixture(scope="module")
def environment(tmp_path_factory, english):
    """That of a reader's shell, beside a running site."""
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("needs curl and jq")
    folder = tmp_path_factory.mktemp("manual")
    for name, command in {"wsdreview": MANAGE, "python": [sys.executable]}.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    # Without this, curl exits with 0 whatever the site answers.
    (folder / ".curlrc").write_text('fail-with-body\nnoproxy = "*"\n')
    with closing(Site(folder, folder / "log", production=False)) as site:
        site.launch(demo=True)
        wait_for(lambda: site.health().get("status") == "ok", "the site with its demo", seconds=300, pause=0.5)
        yield site.environment | {
            "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "CURL_HOME": str(folder),
            "SITE": site.url,
            "TOKEN": site.tokens["admin"],
        }


def as_shell(block):
    code = block.content if block.info == "sh" else f"python -c {shlex.quote(block.content)}\n"
    return f"{code}printf '{SEPARATOR}'\n"


@pytest.mark.parametrize("page", [page for page in PAGES if page.blocks(*RUNNABLE)], ids=str)
def test_the_examples_run(page, environment, tmp_path):
    script = "".join(map(as_shell, page.blocks(*RUNNABLE)))
    shell = ["bash", "-euxo", "pipefail", "-c", script]
    done = subprocess.run(
        shell, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, f"{done.stdout[-1000:]}\n{done.stderr[-3000:]}"

    outputs, printed = iter(done.stdout.split(SEPARATOR)), ""
    for block in page.blocks(*RUNNABLE, "output"):
        if block.info in RUNNABLE:
            printed = next(outputs)
        else:
            for line in block.content.splitlines():
                assert line in printed.splitlines(), f"{page}, line {block.map[0] + 1}"
