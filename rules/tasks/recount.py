"""Recounts words that have changed. `corpus` only raises a word's revision, and never calls up to the rules."""

from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.registry import Result, periodic, register
from wsdreview.jobs.services import submit

from corpus.models import Corpus
from rules.services.recount import recount_stale, stale_words

RECOUNT_JOB = "recount"


@periodic(5)
def submit_recounts() -> None:
    for pk, name in stale_words().values_list("corpus_id", "corpus__name").distinct():
        title = f"Recount the rules of {name}"
        submit(kind=RECOUNT_JOB, title=title, params={"corpus": pk}, scope=f"corpus:{pk}", key=f"{RECOUNT_JOB}:{pk}")


def _recount(attempt: Attempt) -> Result:
    corpus = Corpus.objects.filter(pk=attempt.params["corpus"]).first()
    words = recount_stale(corpus, attempt.progress) if corpus else 0
    return {"words": words, "summary": f"Recounted the rules of {words:,} word{'s' * (words != 1)}."}


register(RECOUNT_JOB, work=_recount)
