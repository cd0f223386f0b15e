"""Files that are scored or that help scoring. Each is read by a job, and a bad one changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.files import File
from django.urls import reverse

from corpus.formats.sources import Source
from corpus.job_access import scope_of
from corpus.models import Corpus
from corpus.tagging import language_code
from evaluation.models.evaluations import MAX_LABEL
from wsdreview.accounts.models import User
from wsdreview.errors import InputError
from wsdreview.jobs.models import Job
from wsdreview.jobs.services import storable, submit
from wsdreview.jobs.uploads import store_upload

#: Each kind of file, with its job's title.
KINDS = {
    "answers": "Score the answers in",
    "translations": "Score the translations in",
    "mucow": "Score on a MuCoW suite:",
    "key": "Add the test senses in",
    "sensemap": "Add the sense map in",
    "glosses": "Add the glosses in",
}


@dataclass(frozen=True)
class Delivery:
    """What a file's reader is given."""

    corpus: Corpus
    user: User | None
    #: The `file`, and for MuCoW also the `suite` and perhaps `lemmas`.
    sources: Mapping[str, Source]
    label: str
    language: str
    progress: Callable[[float], None]

    @property
    def file(self) -> Source:
        return self.sources["file"]


#: What a reader returns: it stores what was read, in the transaction that ends the job, and gives the job's result.
Commit = Callable[[], dict[str, Any]]


def submit_file(
    *,
    corpus: Corpus,
    user: User | None,
    kind: str,
    file: File | Path,
    suite: File | Path | None = None,
    lemmas: File | Path | None = None,
    label: str = "",
    language: str = "",
    encoding: str = "",
) -> Job:
    """Queue the reading of a file of one of `KINDS`. Paths are only for a command, which does the job itself."""
    if kind == "mucow" and not suite:
        raise InputError("Give the MuCoW suite too: its key, or the JSON file of a scoring suite.")
    if kind == "translations" and not (language or corpus.target_language):
        raise InputError(f"{corpus.name} has no target language. Say which language the translations are in (--to).")
    language = language_code(language) if language else corpus.target_language
    given = {"file": file, **({"suite": suite, "lemmas": lemmas} if kind == "mucow" else {})}
    params = {
        "corpus": corpus.pk,
        "kind": kind,
        "files": {
            role: storable(str(each), 5000) if isinstance(each, Path) else store_upload(each, user, scope_of(corpus)).pk
            for role, each in given.items()
            if each
        },
        "label": storable(" ".join(label.split()) or file.name or kind, MAX_LABEL),
        "language": language,
        "encoding": encoding,
        "form_url": reverse("evaluation-files", args=[corpus.name], fragment=kind),
    }
    title = f"{KINDS[kind]} {file.name}"
    return submit(kind="evaluation.file", title=title, params=params, user=user, scope=scope_of(corpus))
