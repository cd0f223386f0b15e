"""What the evaluation commands share."""

from collections.abc import Sequence
from typing import Any

from corpus.models import Corpus
from corpus.templatetags.pages import percent
from evaluation.models import Protocol
from evaluation.services.files import submit_file
from evaluation.services.results import all_sheets, summary
from wsdreview.commands import Result, SiteCommand


class EvaluationCommand(SiteCommand):
    def read_file(self, corpus: Corpus, kind: str, **given: Any) -> Result:
        return self.run_job(submit_file(corpus=corpus, user=None, kind=kind, **given))

    def summaries(self, corpus: Corpus, ids: Sequence[int]) -> list[Result]:
        return [summary(each, all_sheets(each)) for each in corpus.evaluations.filter(pk__in=ids).order_by("pk")]

    def describe(self, result: Result) -> str:
        """One system by word, or several in a line each."""
        if "systems" in result:
            rows = [(each["label"], each["accuracy"], _attempted(each)) for each in result["systems"]]
        else:
            rows = [(word, accuracy, "") for word, accuracy in result["words"].items()]
            rows.append((result["label"], result["accuracy"], _attempted(result)))
        width = max(len(name) for name, _, _ in rows)
        return "\n".join(f"{name:{width}}  {percent(share, 1):>6}  {note}".rstrip() for name, share, note in rows)


def _attempted(result: Result) -> str:
    if result["accuracy"] is None:
        return f"{result['instances']:,} instances answered, whose senses are not known"
    split = "test" if result["protocol"] == Protocol.TEST else "training"
    note = f"attempted {result['attempted']:,} of {result['total']:,} {split} instances"
    counts = result.get("coverage", {}).values()
    return note + (f"; the parallel text has {sum(map(bool, counts))} of {len(counts)} words" if counts else "")
