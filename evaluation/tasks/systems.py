"""An evaluation's job has parts that each answer some words. The job itself then makes the results count."""

from django.urls import reverse
from django.utils.http import urlencode

from evaluation.models import Evaluation, Result
from evaluation.services.results import build_results
from evaluation.systems import SYSTEMS
from wsdreview.errors import InputError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.registry import Result as JobResult
from wsdreview.jobs.registry import register


def answer_words(attempt: Attempt) -> list[Result]:
    evaluation = Evaluation.objects.select_related("corpus").filter(pk=attempt.params["evaluation"]).first()
    if evaluation is None:
        # It was deleted while its job was stopped, and the job has been tried again.
        return []
    words = list(evaluation.corpus.words.in_bulk(attempt.params["words"]).values())
    outcomes = SYSTEMS[evaluation.system].run(evaluation, words, lambda share: attempt.progress(int(100 * share), 100))
    return build_results(evaluation, outcomes)


def store_results(attempt: Attempt, results: list[Result]) -> None:
    Result.objects.bulk_create(results, batch_size=100)


def finish(attempt: Attempt, _: None) -> JobResult:
    evaluations = Evaluation.objects.filter(pk__in=attempt.params["evaluations"]).order_by("pk")
    if not evaluations.update(done=True):
        raise InputError("The evaluation has been deleted.")
    ids, first = [evaluation.pk for evaluation in evaluations], evaluations[0]
    compared = f"{reverse('comparison', args=[first.corpus.name])}?{urlencode({'id': ids}, doseq=True)}"
    return {
        "summary": f"Evaluated {', '.join(map(str, evaluations))}.",
        "url": compared if len(ids) > 1 else first.get_absolute_url(),
        "evaluations": ids,
    }


register("evaluation.words", work=answer_words, finish=store_results)
register("evaluation", finish=finish)
