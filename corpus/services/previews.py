"""What an upload holds, read without storing or tagging anything."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus.formats.options import FORMAT_LABELS, REQUIRED_ROLES, Options
from corpus.formats.records import Passage, Target
from corpus.models import Corpus
from corpus.services.imports import Earlier, check, open_reading
from corpus.tagging import model_installed
from wsdreview.errors import InputError, Problem

PREVIEW_SENTENCES = 10
_KINDS = {**FORMAT_LABELS, "key": "Answer key", "dictionary": "Sense dictionary", "": "Not used"}


@dataclass
class FilePreview:
    name: str
    #: A key of `FORMAT_LABELS`, "key", "dictionary", or "" for a file that is not used.
    format: str
    label: str
    encoding: str
    split: str
    instances: int
    #: For a table: its headings, and the heading that each role has.
    headings: list[str]
    mapping: dict[str, str]

    @property
    def is_mapped(self) -> bool:
        return all(role in self.mapping for role in REQUIRED_ROLES)


@dataclass
class Example:
    """A sentence cut at its target."""

    file: str
    line: int | None
    left: str
    target: str
    right: str
    word: str
    senses: list[str]
    translation: str


@dataclass
class WordPreview:
    name: str
    instances: int = 0
    untagged: int = 0
    senses: Counter[str] = field(default_factory=Counter)


@dataclass
class Preview:
    files: list[FilePreview] = field(default_factory=list)
    language: str = ""
    #: Whether the language's spaCy model is there to supply what the files lack.
    has_model: bool = False
    examples: list[Example] = field(default_factory=list)
    #: The chosen words, the most frequent first.
    words: list[WordPreview] = field(default_factory=list)
    #: Good instances of the chosen words by split, and how many of them the corpus already has.
    splits: Counter[str] = field(default_factory=Counter)
    repeated: int = 0
    problems: list[Problem] = field(default_factory=list)
    #: Whether skipping invalid rows would let the import through.
    skippable: bool = False
    notes: list[str] = field(default_factory=list)
    #: Why the import would be refused with these options, or "".
    error: str = ""

    @property
    def instances(self) -> int:
        return self.splits.total()

    @property
    def needs_columns(self) -> bool:
        """Whether a table is held up by its headings, and has enough columns to choose from."""
        return bool(self.error) and any(
            len(file.headings) >= len(REQUIRED_ROLES) and not file.is_mapped for file in self.files
        )


def preview(
    *, paths: Sequence[Path], keys: Sequence[Path] = (), options: Options | None = None, corpus: Corpus | None = None
) -> Preview:
    """Read the files as an import would, without tagging or storing them. Bad input is described, not raised."""
    result, earlier = Preview(), Earlier(corpus)
    words: dict[str, WordPreview] = {}
    try:
        reading = open_reading(corpus, paths, keys, options or Options())
        for file, passage in reading.passages():
            if len(result.examples) < PREVIEW_SENTENCES:
                result.examples.append(_example(file.name, passage, passage.targets[0]))
            for target in passage.targets:
                name = target.word.name
                word = words.get(name) or words.setdefault(name, WordPreview(name))
                word.instances += 1
                word.untagged += not target.senses
                for sense in target.senses:
                    word.senses[sense] += 1
                result.splits[target.split] += 1
                if earlier.holding(file.digest, target.word):
                    result.repeated += 1
                else:
                    earlier.sample(passage, target)
    except InputError as error:
        return Preview(error=error.message, problems=error.problems)
    for file in reading.files:
        found = file.source.encoding, file.split, file.instances, file.hints.headings, file.hints.mapping
        result.files.append(FilePreview(file.name, file.kind, _KINDS[file.kind], *found))
    result.language, result.has_model = reading.language, model_installed(reading.language or "en")
    result.words = sorted(words.values(), key=lambda word: (-word.instances, word.name))
    result.notes = reading.notes + earlier.overlap()
    result.problems = [*reading.fatal, *reading.problems, *reading.left_over]
    result.skippable = bool(reading.problems and result.instances and not reading.fatal)
    try:
        check(reading, result.instances)
    except InputError as error:
        result.error = error.message.replace("Nothing was imported", "Nothing can be imported")
    return result


def _example(file: str, passage: Passage, target: Target) -> Example:
    text = passage.tokens.text
    start, end = target.span or passage.tokens.spans()[target.position or 0]
    parts = text[:start], text[start:end], text[end:]
    return Example(file, passage.line, *parts, target.word.name, target.senses, passage.translation)
