"""The text files that pages and the API hand out."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import Http404, StreamingHttpResponse

from corpus.models import Corpus
from evaluation.models import Evaluation
from evaluation.reports.comparison import TABLES, compare
from evaluation.services.questions import sentences_to_translate
from evaluation.services.results import answer_file
from wsdreview.batches import joined
from wsdreview.downloads import attachment


def _text_file(lines: Iterable[str], name: str) -> StreamingHttpResponse:
    return attachment(joined(lines), name, "text/plain; charset=utf-8")


def answers(evaluation: Evaluation) -> StreamingHttpResponse:
    return _text_file(answer_file(evaluation), f"{evaluation.corpus.name}-{evaluation.system}-{evaluation.pk}.answers")


def table(corpus: Corpus, name: str, query: Mapping[str, Any]) -> StreamingHttpResponse:
    """One table of a comparison. `query` has the values of a `TableQuery`."""
    if name not in TABLES:
        raise Http404("A comparison has no such table.")
    return compare(corpus, query["id"], query["grain"]).table(name).download(f"{corpus.name}-{name}", query["format"])


def sentences(corpus: Corpus) -> StreamingHttpResponse:
    return _text_file((f"{line}\n" for line in sentences_to_translate(corpus)), f"{corpus.name}.{corpus.language}.txt")
