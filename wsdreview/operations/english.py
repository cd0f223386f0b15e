"""Fetches spaCy's English model if it is missing and can be had. The site runs without it."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

MODEL = "en_core_web_sm"
SECONDS_ALLOWED = 60


def fetch() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wsdreview.settings")
    # Kept beside the environment, so that a machine without a network waits for a failure only once.
    tried = Path(sys.prefix, f"{MODEL}.tried")
    if settings.SPACY_MODELS["en"] != MODEL or find_spec(MODEL) or tried.exists():
        return
    print("Fetching the English language model…", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=SECONDS_ALLOWED)
    except subprocess.SubprocessError:
        tried.touch()
        advice = f"It could not be fetched. The demo works without it; to try again, run: {shlex.join(command)}"
        print(advice, file=sys.stderr)


if __name__ == "__main__":
    fetch()
