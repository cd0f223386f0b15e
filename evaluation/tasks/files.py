"""Reads an answer file, translations, a key, a sense map or glosses."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from corpus.formats.sources import open_source
from corpus.models import Corpus
from evaluation.services import glosses, senseval, translations
from evaluation.services.files import Commit, Delivery
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.registry import register
from wsdreview.jobs.uploads import materialise

READERS: dict[str, Callable[[Delivery], Commit]] = {
    "answers": senseval.score_answers,
    "key": senseval.add_key,
    "sensemap": senseval.add_sense_map,
    "translations": translations.score_translations,
    "mucow": translations.score_mucow,
    "glosses": glosses.import_glosses,
}


def read_file(attempt: Attempt) -> Commit:
    params = attempt.params
    with ExitStack() as stack:
        paths = {
            role: Path(file) if isinstance(file, str) else stack.enter_context(materialise([file]))[0]
            for role, file in params["files"].items()
        }
        delivery = Delivery(
            corpus=Corpus.objects.get(pk=params["corpus"]),
            user=attempt.job.user,
            sources={role: open_source(path, params["encoding"]) for role, path in paths.items()},
            label=params["label"],
            language=params["language"],
            progress=lambda share: attempt.progress(int(100 * share), 100),
        )
        return READERS[params["kind"]](delivery)


register("evaluation.file", work=read_file, finish=lambda attempt, commit: commit())
