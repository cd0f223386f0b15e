"""Loads the demo corpus and induces its rules. Each step can be interrupted and done again."""

from collections.abc import Callable
from pathlib import Path

from django.db import transaction

from corpus.job_access import scope_of
from corpus.models import Corpus
from corpus.services.corpora import create_corpus
from corpus.services.imports import start_import
from rules.models.demo import Demo
from rules.services.runs import start_run
from wsdreview.jobs.models import Job, Status
from wsdreview.jobs.services import stop

NAME = "Demo"
DESCRIPTION = (
    "Seven English verbs, with Portuguese translations as their senses. The sentences are model-written and "
    "model-labelled. Use them to try the tool, not to measure accuracy."
)
FOLDER = Path(__file__).resolve().parent.parent / "demo"


def load_demo(*, run_job: Callable[[Job], object], again: bool = False) -> tuple[bool, str]:
    """Returns whether it loaded anything, and what to tell the user. `again` brings a deleted demo back."""
    with transaction.atomic():
        demo, first = Demo.objects.select_for_update().get_or_create(pk=1)
        if demo.corpus is None:
            if Corpus.objects.filter(name=NAME).exists():
                return False, f"The demo was not loaded, because another corpus is named {NAME}."
            if not (first or again):
                return False, "The demo was deleted. To bring it back, run load_demo --again."
            demo.corpus = create_corpus(name=NAME, description=DESCRIPTION, language="en", target_language="pt")
            demo.loaded = False
            demo.save()
    if demo.loaded:
        return False, "The demo is already loaded."
    corpus = demo.corpus
    # A process that was killed leaves its job behind, and the same run would wait for that one.
    for job in Job.objects.whole().active().filter(scope=scope_of(corpus), user=None):
        stop(job_id=job.pk, status=Status.CANCELLED)
    run_job(start_import(corpus=corpus, files=sorted(FOLDER.glob("*.conllu"))))
    if not corpus.runs.filter(finished__isnull=False).exists():
        run = start_run(corpus=corpus)
        assert run.job is not None
        run_job(run.job)
    Demo.objects.filter(pk=demo.pk).update(loaded=True)
    return True, f"Loaded the corpus {NAME} and induced its rules."
