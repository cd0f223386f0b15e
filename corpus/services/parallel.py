"""Reads, stores and deletes parallel texts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.urls import reverse

from corpus.job_access import scope_of
from corpus.models import Corpus
from corpus.models.parallel import PairBatch, ParallelText
from corpus.tagging import language_code
from wsdreview.accounts.models import User
from wsdreview.batches import batches
from wsdreview.errors import ConflictError, InputError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.models import Job
from wsdreview.jobs.services import submit
from wsdreview.jobs.uploads import materialise
lazy from corpus.formats.parallel import Parallel, read_parallel
lazy from corpus.formats.sources import open_source, open_sources


@dataclass
class Files:
    """Parallel text on its way in, and how to read it."""

    #: Ids of uploads or, for a command, which does its job itself, paths.
    places: list[int] | list[str]
    source_language: str
    target_language: str
    columns: list[str] = field(default_factory=list)
    encoding: str = ""

    @property
    def languages(self) -> tuple[str, str]:
        return language_code(self.source_language), language_code(self.target_language)

    def read(self) -> Parallel:
        if uploads := [place for place in self.places if isinstance(place, int)]:
            with materialise(uploads) as paths:
                return self.read_from(paths)
        return self.read_from([Path(str(place)) for place in self.places])

    def read_from(self, paths: Sequence[Path]) -> Parallel:
        if len(paths) == 2:
            # Naming two files gives their order, even if each is the one member of a zip.
            sources = [open_source(path, self.encoding) for path in paths]
            sources[0].named = sources[1].named = True
        else:
            sources = open_sources(paths, self.encoding)
        return read_parallel(sources, (self.source_language, self.target_language), self.columns)


def clean_name(name: str) -> str:
    try:
        return ParallelText._meta.get_field("name").clean(name.strip(), None)
    except ValidationError as error:
        raise InputError(f"That name will not do for a parallel text. {' '.join(error.messages)}") from None


def start_text_import(
    *, name: str, files: Files, corpus: Corpus | None = None, shared: bool = False, user: User | None = None
) -> Job:
    params = {"name": clean_name(name), "files": asdict(files), "corpus": corpus and corpus.pk, "shared": shared}
    title = f"Import the parallel text {params['name']} ({'-'.join(files.languages)})"
    return submit(kind="parallel", title=title, params=params, user=user, scope=scope_of(corpus) if corpus else "")


def draft_text(attempt: Attempt, files: Files, read: Parallel) -> ParallelText:
    """The job's text, not yet stored, or the one that the same pairs have already made under its name."""
    source, target = files.languages
    same = {"source_language": source, "target_language": target, "digest": read.digest()}
    name, corpus_id = attempt.params["name"], attempt.params["corpus"]
    if existing := ParallelText.objects.ready().filter(name=name, corpus=corpus_id, **same).first():
        return existing
    if ParallelText.objects.ready().filter(name=name).exists():
        raise _name_taken(name)
    return ParallelText(name=name, corpus_id=corpus_id, size=len(read.pairs), attempt=attempt.tag, **same)


def _name_taken(name: str) -> ConflictError:
    return ConflictError(f"Another parallel text is named {name}. Choose a different name.")


def store_text(attempt: Attempt, text: ParallelText, pairs: Sequence[tuple[str, str]]) -> None:
    """Write a draft out of sight, in short transactions."""
    if text.done:
        return
    with attempt.batch():
        text.save()
    for number, batch in enumerate(batches(pairs, PairBatch.SIZE)):
        attempt.progress(number * PairBatch.SIZE, len(pairs), "Storing the pairs")
        with attempt.batch():
            text.batches.create(number=number, pairs=batch)


def publish_text(*, text: ParallelText, shared: bool = False) -> None:
    try:
        with transaction.atomic():
            ParallelText.objects.filter(pk=text.pk).update(done=True, shared=shared or text.shared)
    except IntegrityError:
        raise _name_taken(text.name) from None


def discard_text(attempt: Attempt) -> None:
    ParallelText.objects.filter(attempt=attempt.tag, done=False).delete()


def reading_report(read: Parallel) -> dict[str, Any]:
    return {"skipped": [asdict(problem) for problem in read.skipped], "notes": read.notes}


def run_text_import(attempt: Attempt) -> tuple[ParallelText, dict[str, Any]]:
    attempt.progress(0, 0, "Reading")
    files = Files(**attempt.params["files"])
    read = files.read()
    text = draft_text(attempt, files, read)
    store_text(attempt, text, read.pairs)
    return text, reading_report(read)


def finish_text_import(attempt: Attempt, stored: tuple[ParallelText, dict[str, Any]]) -> dict[str, Any]:
    text, report = stored
    publish_text(text=text, shared=attempt.params["shared"])
    summary = f"{text.name} {'already has these' if text.done else 'has'} {text.size:,} sentence pairs."
    result = {"id": text.pk, "name": text.name, "pairs": text.size, "summary": summary, **report}
    return result | ({"url": reverse("align", args=[text.corpus.name])} if text.corpus else {})


def delete_text(*, text: ParallelText, user: User) -> None:
    """Instances that were tagged from the text keep their sentences and translations."""
    if not text.managed_by(user):
        raise PermissionDenied(f"{text.name} is only shared with you, so you cannot delete it.")
    text.delete()
