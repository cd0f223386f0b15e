"""Imports sense-tagged files into a corpus, as a job. Every file is checked before anything is stored."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings

from corpus.formats.options import Options
from corpus.formats.records import Lexeme, Passage, Target, parse_words
from corpus.job_access import scope_of
from corpus.models import Corpus, Instance
from corpus.services.companions import apply_definitions, join_late_answers
from corpus.services.corpora import lock_corpus
from corpus.services.storing import Stored, publish, store
from corpus.tagging import get_tagger
from corpus.tagging.languages import model_installed, model_remedy
from corpus.tagging.tags import OTHER
from wsdreview.accounts.models import User
from wsdreview.batches import batches
from wsdreview.errors import ConflictError, InputError
from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.models import Job, Upload
from wsdreview.jobs.services import submit
from wsdreview.jobs.uploads import materialise
from wsdreview.wording import counted
lazy from corpus.formats.completion import completed
lazy from corpus.formats.reading import Reading

_SAMPLED = 200

#: Called inside the transaction that ends an import with `induce`, with the names of the words that it added to.
#: What each returns is added to the job's result.
AFTER_IMPORT: list[Callable[[Corpus, User | None, list[str]], dict[str, Any]]] = []


def start_import(
    *,
    corpus: Corpus,
    files: Sequence[Upload] | Sequence[Path],
    keys: Sequence[Upload] | Sequence[Path] = (),
    options: Options | None = None,
    user: User | None = None,
    induce: bool = False,
) -> Job:
    """Queue the import. Paths are only for a command, which does the job itself."""
    name = ", ".join(file.name for file in files[:3]) + (f" and {len(files) - 3} more" if len(files) > 3 else "")
    params = {
        "corpus": corpus.pk,
        "name": name,
        "files": [file.pk if isinstance(file, Upload) else str(file) for file in [*files, *keys]],
        "keys": len(keys),
        "options": asdict(options or Options()),
        "induce": induce,
    }
    return submit(kind="import", title=f"Import {name}", params=params, user=user, scope=scope_of(corpus))


def open_reading(corpus: Corpus | None, paths: Sequence[Path], keys: Sequence[Path], options: Options) -> Reading:
    """An empty corpus leaves the tagset to the files, and the language too unless someone has chosen one."""
    if corpus and corpus.imports.visible().exists():
        return Reading(paths, keys, options, language=corpus.language, tagset=corpus.tagset)
    chosen = corpus and not options.language and corpus.language != Corpus().language
    return Reading(paths, keys, options, language=corpus.language if corpus and chosen else "")


class Earlier:
    """Which instances of which files the corpus's finished imports have stored."""

    def __init__(self, corpus: Corpus | None) -> None:
        self.corpus = corpus
        self._sample: list[tuple[str, str]] = []
        self.selections: dict[str, list[tuple[int, list[Lexeme], set[str]]]] = defaultdict(list)
        #: By a file's hash, the names of the words that `holding` has found.
        self.repeats: dict[str, set[str]] = defaultdict(set)
        imports = corpus.imports.visible().values_list("pk", "files", "words", "repeats") if corpus else ()
        for pk, files, words, repeats in imports:
            selection = parse_words(words)
            for digest in files:
                self.selections[digest].append((pk, selection, set(repeats.get(digest, ()))))

    def holding(self, digest: str, word: Lexeme) -> list[int]:
        """The imports that took the word from the file."""
        found = [
            pk
            for pk, chosen, left_out in self.selections.get(digest, ())
            if word.name not in left_out and (not chosen or any(map(word.matches, chosen)))
        ]
        if found:
            self.repeats[digest].add(word.name)
        return found

    def sample(self, passage: Passage, target: Target) -> None:
        """Take note of an instance that is about to be added."""
        if len(self._sample) < _SAMPLED:
            self._sample.append((target.word.name, passage.tokens.text))

    def overlap(self) -> list[str]:
        """A warning if the corpus has many of the sampled instances, as when a file is edited and sent again."""
        if not self.corpus or not self.selections:
            return []
        names, texts = {name for name, _ in self._sample}, {text for _, text in self._sample}
        rows = Instance.objects.visible().filter(word__corpus=self.corpus, word__name__in=names)
        there = set(rows.filter(sentence__text__in=texts).values_list("word__name", "sentence__text"))
        count = sum(pair in there for pair in self._sample)
        if 5 * count <= len(self._sample):
            return []
        size = len(self._sample)
        return [f"{count} of the first {size} instances repeat sentences that the corpus has from another file."]


@dataclass
class Imported:
    reading: Reading
    earlier: Earlier
    stored: Stored
    #: How many instances were already there, and the senses that a key gives those, by import, word and id.
    repeated: int
    late_answers: dict[tuple[int, str, str], list[str]]
    #: Found before the last transaction, because the first use of a URL loads every view.
    url: str


def check(reading: Reading, found: int) -> None:
    """Raise what stops the import of files that have been read to their end, with `found` good instances."""
    if reading.fatal:
        raise InputError("Nothing was imported, because a file cannot be read.", reading.fatal + reading.problems)
    if reading.problems and not (reading.options.skip_invalid and found):
        count = len(reading.problems)
        remedy = " Correct the file, or skip invalid rows (--skip-invalid)." if found else ""
        rows = "1 row is" if count == 1 else f"{count:,} rows are"
        raise InputError(f"Nothing was imported, because {rows} invalid.{remedy}", reading.problems)
    if found or (reading.definitions and not reading.corpus_files):
        return
    if not reading.corpus_files:
        names = ", ".join(file.name for file in reading.files[:5]) or "an empty folder or archive"
        if any(file.source.suffix == ".tmx" for file in reading.files):
            raise InputError(
                "A TMX file has translations but no senses. Tag it as parallel text, or with the align command."
            )
        raise InputError(
            f"No corpus was recognised in {names}. Expected a table with the columns sentence, word and sense, "
            "CoNLL-U, JSON Lines, SemCor, or Senseval or all-words XML. A key goes together with its corpus file."
        )
    if reading.words_met:
        some = ", ".join(word.name for word in reading.words_met[:10])
        raise InputError(f"The files have none of the chosen words. Their first words are {some}.")
    hint = " In CoNLL-U, a target has Sense=… in its last column." if reading.corpus_files[0].kind == "conllu" else ""
    raise InputError(f"There are no instances in {reading.corpus_files[0].name}.{hint}")


def run_import(attempt: Attempt) -> Imported:
    params = attempt.params
    corpus = Corpus.objects.filter(pk=params["corpus"]).first()
    if corpus is None:
        raise ConflictError("The corpus has been deleted.")
    with ExitStack() as stack:
        files = params["files"]
        uploaded = files and isinstance(files[0], int)
        paths = stack.enter_context(materialise(files)) if uploaded else [Path(file) for file in files]
        count = len(paths) - params["keys"]
        reading = open_reading(corpus, paths[:count], paths[count:], Options(**params["options"]))
        # Checked passages wait on disk, so that memory does not grow with the corpus and no file is parsed twice.
        spool = stack.enter_context(TemporaryFile(dir=settings.HOME))
        earlier = Earlier(corpus)
        new, repeated, answers = _spool_new(attempt, reading, earlier, spool)
        check(reading, new + repeated)
        reading.notes += earlier.overlap()
        tagger = get_tagger(reading.language or corpus.language, reading.tagset)
        digests = sorted(file.digest for file in reading.corpus_files)
        stored = store(
            attempt=attempt,
            corpus=corpus,
            passages=completed(_unspooled(spool), tagger),
            name=params["name"],
            digest=hashlib.sha256("".join(digests).encode()).hexdigest(),
            files=digests,
            words=[word.name for word in reading.wanted],
            repeats=earlier.repeats,
            progress=lambda done: attempt.progress(done, new, "Tagging and storing"),
        )
    return Imported(reading, earlier, stored, repeated, answers, corpus.get_absolute_url())


def _spool_new(
    attempt: Attempt, reading: Reading, earlier: Earlier, spool: IO[bytes]
) -> tuple[int, int, dict[tuple[int, str, str], list[str]]]:
    new = repeated = 0
    answers = {}

    def fresh() -> Iterator[Passage]:
        nonlocal new, repeated
        for file, passage in reading.passages():
            targets, passage.targets = passage.targets, []
            for target in targets:
                if imports := earlier.holding(file.digest, target.word):
                    repeated += 1
                    if target.id and target.senses and reading.has_keys:
                        answers.update({(pk, target.word.name, target.id): target.senses for pk in imports})
                else:
                    passage.targets.append(target)
                    earlier.sample(passage, target)
            new += len(passage.targets)
            attempt.progress(0, 0, f"Checking {file.name}")
            if passage.targets:
                yield passage

    for batch in batches(fresh(), 200):
        pickle.dump(batch, spool)
    return new, repeated, answers


def _unspooled(spool: IO[bytes]) -> Iterator[Passage]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield from pickle.load(spool)


def finish_import(attempt: Attempt, imported: Imported) -> dict[str, Any]:
    reading, stored = imported.reading, imported.stored
    now = Earlier(lock_corpus(stored.corpus.pk))
    for digest in (file.digest for file in reading.corpus_files):
        if stored.added and len(now.selections[digest]) != len(imported.earlier.selections[digest]):
            raise ConflictError("Another import has just added the same file. Try again to add whatever is left.")
    corpus = publish(stored=stored, language=reading.language)
    answered = join_late_answers(corpus=corpus, answers=imported.late_answers)
    glossed = apply_definitions(corpus=corpus, definitions=reading.definitions)
    skipped = [*reading.problems, *reading.left_over]
    counts = {
        "already in the corpus": imported.repeated,
        "given senses by the key": answered,
        "invalid and skipped": len(reading.problems),
        "in the key without an instance": len(reading.left_over),
        "senses glossed": glossed,
    }
    others = [f"{count:,} {what}" for what, count in counts.items() if count]
    added = f"Added {counted(stored.added, 'instance')} of {counted(len(stored.sizes), 'word')}"
    lacks = {layer for source in stored.imports.values() for layer in source.lacks}
    result = {
        "corpus": corpus.name,
        "added": stored.added,
        "skipped": [asdict(problem) for problem in skipped],
        "notes": reading.notes + stored.notes + _layer_notes(corpus.language, lacks) + _tagset_notes(stored),
        "summary": "; ".join([added if stored.added else "Added nothing", *others]) + ".",
        "url": imported.url,
    }
    if attempt.params["induce"] and stored.added:
        for callback in AFTER_IMPORT:
            result |= callback(corpus, attempt.job.user, list(stored.words))
    return result


def _tagset_notes(stored: Stored) -> list[str]:
    note = (
        "The files' tags are of no tagset that wsdreview knows. Features that look for a noun, verb or other word "
        "class are unavailable, and rules that test the tags will need text that you tag yourself."
    )
    return [note] if stored.tagset == OTHER else []


def _layer_notes(language: str, lacks: set[str]) -> list[str]:
    if not lacks:
        return []
    missing = " or ".join(name for layer, name in (("tags", "tags"), ("parse", "a parse")) if layer in lacks)
    note = f"Features that need {missing} are unavailable for these sentences. Files or spaCy models supply them."
    return [note if model_installed(language) else f"{note} {model_remedy(language)}"]
