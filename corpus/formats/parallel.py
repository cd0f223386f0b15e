"""Reads sentence pairs from two line-aligned files, a table or TMX, or from a folder or archive of these."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from corpus.formats import limits
from corpus.formats.parallel_languages import language_doubts, language_fault
from corpus.formats.parallel_locales import Locale, file_language
from corpus.formats.parallel_tables import HEADER_ROWS, SAMPLE_ROWS, NotATable, Table, holds_pairs, plain_lines, sheets
from corpus.formats.parallel_tmx import Memory
from corpus.formats.rows import heading
from corpus.formats.sources import Source, refusal
from corpus.tokens import visible
from wsdreview.errors import InputError, Problem

MAX_PAIRS = 2_000_000


@dataclass
class Parallel:
    pairs: list[tuple[str, str]] = field(default_factory=list)
    #: How each file was read, in words.
    notes: list[str] = field(default_factory=list)
    #: The first `limits.PROBLEMS` pairs and files that were left out.
    skipped: list[Problem] = field(default_factory=list)

    def add(self, found: Iterable[tuple[str, int | None, str, str]]) -> None:
        """Each has a file's name, a line in it, a sentence and its translation."""
        for file, line, *sides in found:
            source, target = (" ".join(visible(side).split()) for side in sides)
            if max(len(source), len(target)) > limits.SENTENCE_CHARACTERS:
                self.skip(file, line, f"a sentence has more than {limits.SENTENCE_CHARACTERS:,} characters")
            elif source and target:
                self.pairs.append((source, target))
            elif source or target:
                self.skip(file, line, f"the {'translation' if source else 'sentence'} is missing")
            if len(self.pairs) > MAX_PAIRS:
                raise refusal(file, line, f"there are more than {MAX_PAIRS:,} sentence pairs. Use a part of them")

    def digest(self) -> str:
        """The same for the same pairs, whatever files they came in."""
        digest = hashlib.sha256()
        for source, target in self.pairs:
            digest.update(f"{source}\t{target}\n".encode(errors="replace"))
        return digest.hexdigest()

    def skip(self, file: str, line: int | None, reason: str) -> None:
        if len(self.skipped) < limits.PROBLEMS:
            self.skipped.append(Problem(file, line, reason))


def read_parallel(sources: Sequence[Source], languages: tuple[str, str], columns: Sequence[str] = ()) -> Parallel:
    """`columns` chooses a table's sentence and translation, each by heading or by number from 1."""
    reader = _Reader(languages, columns)
    for source in sources:
        _check_length(source)
    if len(sources) == 2 and all(source.named and not _is_tmx(source) for source in sources):
        reader.two(*sources)
    elif len(sources) == 1:
        reader.single(sources[0])
    else:
        reader.folder(sources)
    if not reader.read.pairs:
        raise InputError("No sentence pairs were found.", reader.read.skipped[:20])
    return reader.read


def _check_length(source: Source) -> None:
    """Counting lines takes a moment, and reading as many pairs takes many seconds."""
    data = source.read()
    # In UTF-16 and in a workbook, which have NUL bytes, this byte need not end a line.
    if data.count(b"\n") > MAX_PAIRS + HEADER_ROWS and b"\0" not in data and not _is_tmx(source):
        raise refusal(source.name, None, f"there are more than {MAX_PAIRS:,} lines. Use a part of them")


def _is_tmx(source: Source) -> bool:
    return source.suffix == ".tmx" or b"<tmx" in source.read(4096).replace(b"\0", b"")


class _Reader:
    def __init__(self, languages: tuple[str, str], columns: Sequence[str]) -> None:
        self.read = Parallel()
        self.locales = Locale.of(languages[0]), Locale.of(languages[1])
        self.languages = self.locales[0].language, self.locales[1].language
        self.columns = columns
        if self.languages[0] == self.languages[1]:
            raise InputError(f"Both languages are {self.languages[0]}. Give the language of the translations too.")
        if columns and (len(columns) != 2 or heading(columns[0]) == heading(columns[1])):
            raise InputError("Choose two columns, the sentence's and then its translation's, such as 2,1.")

    def single(self, source: Source) -> None:
        if _is_tmx(source):
            memory = Memory(source, self.locales)
            self.read.add(memory.pairs(self.read.skip))
            self.read.notes.append(memory.note)
            return
        for rows in sheets(source, self.languages, self.columns):
            try:
                table = Table(source, rows, self.locales, self.columns)
            except InputError as error:
                if not source.workbook:
                    raise
                reason = "it has no two columns of text" if isinstance(error, NotATable) else _reason(error)
                self.read.skip(source.name, None, f"a sheet is left out: {reason}")
            else:
                self.read.add(table.pairs(self.read.skip))
                self.read.notes += table.notes

    def folder(self, sources: Sequence[Source]) -> None:
        """Files whose names differ only in the language belong together. Any other is tried as a table or TMX."""
        names = [None if _is_tmx(source) else file_language(source.name, self.languages) for source in sources]
        families: dict[str, list[tuple[Locale, Source]]] = defaultdict(list)
        for name, source in zip(names, sources, strict=True):
            if name:
                families[name[0]].append((name[1], source))
        unread = []
        for name, source in zip(names, sources, strict=True):
            twins = self._twins(families[name[0]]) if name else None
            if twins and twins[0] is source:
                self.two(*twins)
            elif not (twins and twins[1] is source):
                try:
                    self.single(source)
                except InputError as error:
                    if _is_tmx(source):
                        raise
                    unread.append((name[1] if name else None, source, error))
        loose = [(locale, source) for locale, source, _ in unread if locale]
        if len(loose) == 2 and (twins := self._twins(loose)):
            self.two(*twins)
            unread = [entry for entry in unread if not entry[0]]
        for locale, source, fault in unread:
            reason = "it is not a table, TMX, or one of two files named by language, such as a.en and a.pt"
            if not isinstance(fault, NotATable):
                reason = _reason(fault)
            elif locale and locale not in self.locales:
                reason = f"it is named as {locale}, and is not one of a pair in {' and '.join(map(str, self.locales))}"
            self.read.skip(source.name, None, reason)

    def _twins(self, files: Sequence[tuple[Locale, Source]]) -> tuple[Source, Source] | None:
        sides = [locale.closest(files) for locale in self.locales]
        if not all(sides):
            return None
        for locale, side in zip(self.locales, sides, strict=True):
            if len(side) > 1:
                names = " and ".join(source.name for source in side)
                raise InputError(f"{names} are each in {locale}. Give the language with its region, or give two files.")
        return sides[0][0], sides[1][0]

    def two(self, first: Source, second: Source) -> None:
        """Two tables, or else sentences and their translations."""
        if (data := first.read()) and data == second.read():
            raise InputError(f"{first.name} and {second.name} are the same text. Give the file of translations too.")
        tables = [source for source in (first, second) if holds_pairs(source, self.locales, self.columns)]
        if len(tables) == 1:
            raise InputError(f"{tables[0].name} is a table. Give it alone, with a column for each language.")
        for table in tables:
            self.single(table)
        if not tables:
            self._lines(first, second)

    def _lines(self, first: Source, second: Source) -> None:
        sentences, translations = plain_lines(first, self.languages), plain_lines(second, self.languages)
        # Blank lines at the end of one file shift nothing.
        for longer, shorter in ((sentences, translations), (translations, sentences)):
            while len(longer) > len(shorter) and not longer[-1].strip():
                longer.pop()
        if len(sentences) != len(translations):
            raise InputError(
                f"{first.name} has {len(sentences):,} lines and {second.name} has {len(translations):,}. "
                "Each line of one must translate the same line of the other."
            )
        step = len(sentences) // SAMPLE_ROWS + 1
        texts = sentences[::step], translations[::step]
        if fault := language_fault(texts, (first.name, second.name), self.languages):
            raise InputError(f"{fault}. Swap the files, give others, or correct the languages.")
        self.read.add(
            ((second if sentence.strip() else first).name, line, sentence, translation)
            for line, (sentence, translation) in enumerate(zip(sentences, translations, strict=True), 1)
        )
        self.read.notes.append(f"{first.name} ({first.encoding}) and {second.name} ({second.encoding}): line by line")
        self.read.notes += language_doubts(texts, (first.name, second.name), self.languages)


def _reason(error: InputError) -> str:
    return error.problems[0].reason if error.problems else error.message
