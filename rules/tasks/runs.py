"""The jobs of a run: one for each word, and then one that shows the results."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.urls import reverse

from corpus.models import Word
from rules.models.runs import Run, Study
from rules.services.runs import RUN_JOB, WORD_JOB, finish_run
from rules.services.studies import discard, study_word
from wsdreview.errors import InputError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.models import Job, Status
from wsdreview.jobs.registry import Result, periodic, register, warm_up
from wsdreview.jobs.services import submit
lazy from rules.engine import c45

#: A stopped run keeps the words that it has done for this long, so that trying it again need not repeat them.
RESUMABLE_FOR = timedelta(days=1)
TIDY_JOB = "tidy-runs"


def _run_of(attempt: Attempt) -> Run:
    if run := Run.objects.select_related("corpus").filter(pk=attempt.params["run"]).first():
        return run
    raise InputError("The corpus has been deleted.")


def _study(attempt: Attempt) -> Study | None:
    run, word = _run_of(attempt), Word.objects.filter(pk=attempt.params["word"]).first()
    return study_word(run=run, word=word, attempt=attempt.number, batch=attempt.batch) if word else None


def _keep_study(attempt: Attempt, study: Study | None) -> None:
    if study:
        Study.objects.filter(pk=study.pk).update(state=Study.State.WRITTEN)


def _discard_study(attempt: Attempt) -> None:
    run, word = attempt.params["run"], attempt.params["word"]
    discard(Study.objects.filter(run=run, word=word, attempt=attempt.number, state=Study.State.WRITING))


def _finish(attempt: Attempt, _: None) -> Result:
    run = finish_run(run=_run_of(attempt))
    return {**run.totals, "run": run.pk, "summary": run.summary, "url": reverse("runs", args=[run.corpus.name])}


def _abandoned() -> QuerySet[Study]:
    return Study.objects.filter(run__in=Run.objects.filter(job=None, finished=None))


@periodic(600)
def tidy_stopped_runs() -> None:
    with transaction.atomic():
        stopped = Job.objects.filter(kind=RUN_JOB, status__in=[Status.FAILED, Status.CANCELLED])
        expired = stopped.filter(finished__lt=Now() - RESUMABLE_FOR).select_for_update()
        Job.objects.filter(pk__in=list(expired.values_list("pk", flat=True))).delete()
    if _abandoned().exists():
        submit(kind=TIDY_JOB, title="Delete what stopped runs left behind", key=TIDY_JOB)


@warm_up
def load_kernels() -> None:
    c45.warm_up()


register(WORD_JOB, work=_study, finish=_keep_study, discard=_discard_study)
register(RUN_JOB, finish=_finish)
register(TIDY_JOB, work=lambda attempt: discard(_abandoned()))
