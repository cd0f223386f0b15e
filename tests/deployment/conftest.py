import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def install(source, folder):
    """Install the project alone, beside this environment's packages, and return the folder of its command."""
    pip("install", "--no-deps", "--no-build-isolation", "--target", folder, source)
    return folder / "bin"


@pytest.fixture(scope="package")
def wheel_site(tmp_path_factory):
    wheels = tmp_path_factory.mktemp("wheels")
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", wheels, ROOT)
    return install(next(wheels.glob("*.whl")), tmp_path_factory.mktemp("from-wheel"))
