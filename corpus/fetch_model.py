"""`python -m corpus.fetch_model` gets spaCy's English model, if it is missing and can be had. The site runs without."""

import shlex
import subprocess
import sys
from pathlib import Path

from corpus.tagging.languages import configured_model, model_installed

MODEL = "en_core_web_sm"
SECONDS_ALLOWED = 90


def fetch() -> None:
    # Kept in the environment, so that a machine without a network waits for a failure only once.
    tried = Path(sys.prefix, f"{MODEL}.tried")
    if configured_model("en") != MODEL or model_installed("en") or tried.exists():
        return
    print("Fetching the English language model…", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=SECONDS_ALLOWED)
    except subprocess.SubprocessError:
        tried.touch()
        print(f"That failed, but the demo works without it. To try again: {shlex.join(command)}", file=sys.stderr)


if __name__ == "__main__":
    fetch()
