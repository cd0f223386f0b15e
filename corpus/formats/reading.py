"""Reads the files of one upload as one stream of checked passages, and keeps account of what it met."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from corpus.formats import limits
from corpus.formats.checks import Finder, Twins, passage_fault, target_fault
from corpus.formats.detect import DICTIONARY, FORMATS, KEY, kind_of, name_parts, split_in_name
from corpus.formats.keys import Definition, Key, read_dictionary
from corpus.formats.options import FORMAT_ALIASES, Options
from corpus.formats.records import SPLITS, Hints, Item, Lexeme, Passage, Target, parse_words
from corpus.formats.sources import Source, open_sources, refusal
from corpus.tagging import get_tagger, language_code
from corpus.tagging.guess import plain_language, usual_language
from corpus.tagging.tags import guess_tagset
from wsdreview.errors import InputError, Problem
from wsdreview.wording import counted

#: A file's language and tagset are judged from this many of its first sentences.
_SAMPLE = 200
_NOTES = 10
_SNIFFED_BYTES = 100_000
_SURROUNDINGS = ("translation", "before", "after")


@dataclass
class File:
    """One file of an upload, and what has been found out about it."""

    source: Source
    #: A key of `FORMATS`, `KEY`, `DICTIONARY`, or "" for a file that is left alone.
    kind: str
    digest: str
    hints: Hints
    split: str = ""
    instances: int = 0
    untagged: int = 0

    @property
    def name(self) -> str:
        return self.source.name


class Reading:
    """`language` and `tagset` are the corpus's, if it has any yet. Otherwise the first files set them."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        keys: Sequence[str | Path] = (),
        options: Options | None = None,
        *,
        language: str = "",
        tagset: str = "",
    ) -> None:
        self.options = options = options or Options()
        self.format = FORMAT_ALIASES.get(options.format.lower(), options.format.lower())
        if self.format and self.format not in FORMATS:
            raise InputError(f"“{options.format}” is not a format. Choose from {', '.join(FORMATS)}.")
        if options.split and options.split not in SPLITS:
            raise InputError(f"The split must be train, dev or test, not “{options.split}”.")
        self.language = language_code(options.language) if options.language else language
        if language and self.language != language:
            raise InputError(f"The corpus is in {language}, so it cannot take files in {self.language}.")
        self.tagset = tagset
        self.wanted = parse_words(options.words)
        #: Faults that stop the import, and faults of single rows, which `skip_invalid` passes over.
        self.fatal: list[Problem] = []
        self.problems: list[Problem] = []
        #: Answers in a key that no instance took. They are reported, but stop nothing.
        self.left_over: list[Problem] = []
        self.notes: list[str] = []
        self.definitions: list[Definition] = []
        self.files: list[File] = []
        self._by_digest: dict[str, Source] = {}
        self._twins = Twins()
        self._chosen: dict[Lexeme, bool] = {}
        self._ids: dict[tuple[str, str, str], tuple[File, int | None]] = {}
        for source in open_sources(paths, options.encoding):
            self._add(source)
        for source in open_sources(keys, options.encoding):
            self._add(source, default=KEY)
        self.has_keys = any(file.kind == KEY for file in self.files)
        self._assign_splits()

    @property
    def corpus_files(self) -> list[File]:
        return [file for file in self.files if file.kind in FORMATS]

    @property
    def words_met(self) -> list[Lexeme]:
        """Every word in the files read so far, chosen or not."""
        return list(self._chosen)

    def _add(self, source: Source, default: str = "") -> None:
        digest = hashlib.sha256(source.read()).hexdigest()
        try:
            text = "" if source.workbook else source.text()
        except InputError as error:
            if not error.problems:
                raise
            # A folder or archive may hold pictures, or a README in another encoding.
            if source.named or kind_of(source, source.read(_SNIFFED_BYTES).decode("ascii", "ignore")):
                self.fatal += error.problems
            self.files.append(File(source, "", digest, Hints()))
            return
        kind = kind_of(source, text)
        if default and kind != DICTIONARY:
            kind = default
        elif source.workbook or kind in (KEY, DICTIONARY):
            pass
        elif self.format and (kind or source.named):
            kind = self.format
        elif self.options.columns and not kind and source.named:
            kind = "table"
        if kind in FORMATS and (twin := self._by_digest.setdefault(digest, source)) is not source:
            self.notes.append(f"{source.name} is the same as {twin.name}, so it is read once.")
            kind = ""
        if kind == DICTIONARY:
            self.definitions += read_dictionary(text)
        self.files.append(File(source, kind, digest, Hints(self.tagset, self.options.columns)))

    def _assign_splits(self) -> None:
        """Names decide only when they tell files apart: someone's single test.csv is not a test set."""
        named = [split_in_name(file.name) for file in self.corpus_files]
        by_name = not self.options.split and "train" in named and len(set(named) - {""}) > 1
        for file, split in zip(self.corpus_files, named, strict=True):
            file.split = self.options.split or (split if by_name else "")
            if file.split not in ("", "train", self.options.split):
                self.notes.append(f"{file.name} goes into the {file.split} split, as its name says.")

    def _keys(self) -> dict[str, list[Key]]:
        """The keys of each corpus file. Files may share ids, so a key joins those whose names are most like its."""
        keys: dict[str, list[Key]] = {file.digest: [] for file in self.corpus_files}
        for file in self.files:
            if file.kind == KEY and keys:
                shared = [len(name_parts(file.name) & name_parts(other.name)) for other in self.corpus_files]
                most = max(shared)
                nearest = [other for other, count in zip(self.corpus_files, shared, strict=True) if count == most]
                text = file.source.text()
                with_words = nearest[0].kind == "senseval" or (
                    nearest[0].kind != "allwords" and all(len(line.split()) != 2 for line in text.split("\n"))
                )
                key = Key(file.name, text, with_words)
                self.problems += key.problems
                for other in nearest:
                    keys[other.digest].append(key)
        return keys

    def passages(self) -> Iterator[tuple[File, Passage]]:
        """Each good sentence that has a chosen word, with its file. It can be run once."""
        keys = self._keys()
        for file in self.files if keys else ():
            if file.source.named and not file.kind and file.digest not in self._by_digest:
                self.notes.append(f"{file.name} is not used: its format was not recognised.")
        for file in self.corpus_files:
            try:
                yield from ((file, passage) for passage in _joined(self._read(file, keys[file.digest])))
            except InputError as error:
                if not error.problems:
                    raise
                self.fatal += error.problems
            self.notes += list(dict.fromkeys(file.hints.notes))[:_NOTES] if file.instances else []
            if len(self.problems) + len(self.fatal) >= limits.PROBLEMS:
                self.fatal.append(Problem(file.name, None, f"reading stopped after {limits.PROBLEMS:,} problems"))
                return
        if absent := [word.name for word in self.wanted if not any(met.matches(word) for met in self._chosen)]:
            self.notes.append(f"The files have no instance of {', '.join(absent)}.")
        self.problems.sort(key=lambda problem: (problem.file, problem.line or 0))
        self.notes += self._twins.notes()
        if untagged := sum(file.untagged for file in self.files):
            self.notes.append(f"There is no sense for {counted(untagged, 'instance')}, which learning passes over.")
        if not self.fatal:
            for key in dict.fromkeys(chain.from_iterable(keys.values())):
                self.left_over += key.left_over()[: limits.PROBLEMS]
                if not key.joined:
                    self.fatal.append(Problem(key.file, None, "none of its answers has the id of an instance"))

    def _read(self, file: File, keys: list[Key]) -> Iterator[Passage]:
        source = file.source
        items = FORMATS[file.kind](source, "" if file.kind == "table" else source.text(), file.hints)
        first: list[Item] = list(islice(items, _SAMPLE))
        sample = [item.tokens for item in first if isinstance(item, Passage)]
        self._check_language(file, " ".join(tokens.text[:500] for tokens in sample))
        tagset = guess_tagset(tag for tokens in sample for tag in tokens.tags)
        finder = Finder(get_tagger(self.language or "en"))
        for item in chain(first, items):
            if isinstance(item, Problem):
                self.problems.append(item)
            elif self._keep(file, item, keys, finder):
                if item.tokens.tags:
                    item.tokens.tagset = item.tokens.tagset or tagset or guess_tagset(item.tokens.tags)
                    self.tagset = self.tagset or item.tokens.tagset
                file.instances += len(item.targets)
                file.untagged += sum(not target.senses and target.split != "test" for target in item.targets)
                yield item
            if len(self.problems) >= limits.PROBLEMS:
                return

    def _check_language(self, file: File, sample: str) -> None:
        if self.options.language or not sample:
            return
        try:
            declared = language_code(file.hints.language)
        except InputError:
            declared = ""
        shown = declared or plain_language(sample)
        if not self.language:
            self.language = shown or usual_language(sample)
            if not shown:
                self.notes.append(f"The language is taken to be {self.language}. If it is another, say which.")
        elif shown and shown != self.language:
            reason = f"it is in {shown}, but the corpus is in {self.language}. Use another corpus, or give the language"
            raise refusal(file.name, None, f"{reason} as {self.language} if it really is that")

    def _keep(self, file: File, passage: Passage, keys: list[Key], finder: Finder) -> bool:
        """Leave the passage only its good, chosen targets, and say whether there are any."""
        clashes = [next(filter(None, [key.join(target) for key in keys]), None) for target in passage.targets]
        chosen = [pair for pair in zip(passage.targets, clashes, strict=True) if self._is_chosen(pair[0].word)]
        passage.targets = []
        if chosen and (fault := passage_fault(passage)):
            self.problems.append(passage.problem(file.name, fault))
            return False
        for target, clash in chosen:
            fault = clash or target_fault(target) or finder.place(passage, target)
            target.split = file.split or target.split or "train"
            if fault := fault or self._id_fault(file, target, passage.line):
                self.problems.append(passage.problem(file.name, fault))
            else:
                passage.targets.append(target)
                if file.kind == "table":
                    self._twins.add(target)
        return bool(passage.targets)

    def _is_chosen(self, word: Lexeme) -> bool:
        if word not in self._chosen:
            self._chosen[word] = not self.wanted or any(map(word.matches, self.wanted))
        return self._chosen[word]

    def _id_fault(self, file: File, target: Target, line: int | None) -> str | None:
        """An id that another file of the upload has used takes its own file's name before it."""
        if not target.id:
            return None
        identity = target.word.name, target.split, target.id
        if identity not in self._ids:
            self._ids[identity] = file, line
            return None
        other, first = self._ids[identity]
        prefixed = f"{Path(file.name).name.partition('.')[0]}.{target.id}"
        if other is file or len(prefixed) > limits.NAME_CHARACTERS:
            return f"{target.word.name} already has the id {target.id}" + (f", on line {first}" if first else "")
        target.id = prefixed
        return self._id_fault(file, target, line)


def _joined(passages: Iterator[Passage]) -> Iterator[Passage]:
    """Adjacent rows about different targets of one sentence share it. A repeat of the same target stays apart."""
    held: Passage | None = None
    for passage in passages:
        if held and _same_sentence(held, passage):
            held.targets += passage.targets
            continue
        if held:
            yield held
        held = passage
    if held:
        yield held


def _same_sentence(one: Passage, other: Passage) -> bool:
    if one.tokens != other.tokens or any(getattr(one, n) != getattr(other, n) for n in _SURROUNDINGS):
        return False
    places = {(target.position, target.span) for target in one.targets}
    return all((t.position, t.span) not in places and t.split == one.targets[0].split for t in other.targets)
