"""Recounts words that have changed. `corpus` only raises a word's revision, and never calls up to the rules."""

from corpus.job_access import scope_of
from corpus.models import Corpus
from rules.services.recount import recount_stale, stale_words
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.registry import Result, periodic, register
from wsdreview.jobs.services import submit
from wsdreview.wording import counted

RECOUNT_JOB = "recount"


@periodic(5)
def submit_recounts() -> None:
    for corpus in Corpus.objects.filter(pk__in=stale_words().values("corpus")):
        title, scope = f"Recount the rules of {corpus.name}", scope_of(corpus)
        submit(kind=RECOUNT_JOB, title=title, params={"corpus": corpus.pk}, scope=scope, key=f"{RECOUNT_JOB}:{scope}")


def _recount(attempt: Attempt) -> Result:
    corpus = Corpus.objects.filter(pk=attempt.params["corpus"]).first()
    words = recount_stale(corpus, attempt.progress) if corpus else 0
    return {"words": words, "summary": f"Recounted the rules of {counted(words, 'word')}."}


register(RECOUNT_JOB, work=_recount)
