"""What a corpus holds after an import, and what an upload would add to it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpus.formats.options import FORMAT_LABELS, Options
from corpus.formats.records import Passage, Target
from corpus.models import Corpus, Instance, Sense
from corpus.models.words import after_merges
from corpus.services.imports import Earlier, check, open_reading
from corpus.tagging import model_installed
from corpus.tagging.tagger import token_spans
from wsdreview.errors import InputError, Problem

PREVIEW_SENTENCES = 10
_KINDS = {**FORMAT_LABELS, "key": "Answer key", "dictionary": "Sense dictionary", "": "Not used"}


def sense_labels(corpus: Corpus) -> dict[int, str]:
    """For the id of each of the corpus's senses, the label that it counts under after merges."""
    senses = list(Sense.objects.filter(word__corpus=corpus).values_list("pk", "label", "merged_into"))
    labels = {pk: label for pk, label, _ in senses}
    return {pk: labels[current] for pk, current in after_merges({pk: merged for pk, _, merged in senses}).items()}


def word_counts(corpus: Corpus) -> dict[str, Any]:
    """The `words` of an import summary: each word's instances in every split, and how many have each sense."""
    labels = sense_labels(corpus)
    sizes: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    rows = Instance.objects.visible().filter(source__corpus=corpus).values_list("word__name", "sense_ids")
    for word, sense_ids in rows.iterator():
        sizes[word] += 1
        counts[word].update(list(dict.fromkeys(labels[pk] for pk in sense_ids if pk in labels)))
    return {word: {"instances": sizes[word], "senses": dict(counts[word].most_common())} for word in sorted(sizes)}


def missing_layers(corpus: Corpus) -> dict[str, float]:
    """For "tags" and "parse" (see `Feature.needs`), the share of the corpus that lacks it, if any does."""
    imports = list(corpus.imports.visible().values_list("lacks", "size"))
    lacking: Counter[str] = Counter()
    for lacks, size in imports:
        lacking.update(dict.fromkeys(lacks, size))
    return {layer: size / sum(size for _, size in imports) for layer, size in lacking.items() if size}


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
    start, end = target.span or token_spans(passage.tokens)[target.position or 0]
    parts = text[:start], text[start:end], text[end:]
    return Example(file, passage.line, *parts, target.word.name, target.senses, passage.translation)
