"""Starts the run that an upload asked for."""

from typing import Any

from corpus.models import Corpus
from rules.services.runs import start_run
from wsdreview.accounts.models import User
from wsdreview.errors import InputError


def induce_imported(corpus: Corpus, user: User | None, words: list[str]) -> dict[str, Any]:
    """What to add to the import's result. Having nothing to learn yet does not fail the import."""
    everything = len(words) == corpus.words.visible().count()
    try:
        run = start_run(corpus=corpus, user=user, words=[] if everything else words)
    except InputError as error:
        return {"run_error": error.message}
    return {"run": run.pk, "run_job": run.job_id}
