"""Reads sentence pairs from two line-aligned files, a table or TMX, or from a folder or archive of these."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, groupby, islice

from corpus.formats import limits
from corpus.formats.markup import elements, text_of
from corpus.formats.parallel_languages import CLEAR, code_or_blank, file_language, lean
from corpus.formats.rows import Row, heading, read_rows
from corpus.formats.sources import Source, refusal
from corpus.tagging import language_code
from wsdreview.errors import InputError, Problem

MAX_PAIRS = 2_000_000

_SAMPLE_ROWS = 200
_HEADER_ROWS = 10
_HEADINGS = (("source", "sentence", "original", "src"), ("target", "translation", "tgt"))
_TMX_CODES = [f"{{*}}{tag}" for tag in ("bpt", "ept", "it", "ph", "ut")]
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

#: A file's name, a line in it, a sentence and its translation.
_Found = tuple[str, int | None, str, str]


@dataclass
class Parallel:
    pairs: list[tuple[str, str]] = field(default_factory=list)
    #: How each file was read, in words.
    notes: list[str] = field(default_factory=list)
    #: The first `limits.PROBLEMS` pairs and files that were left out.
    skipped: list[Problem] = field(default_factory=list)

    def add(self, found: Iterable[_Found]) -> None:
        for file, line, *sides in found:
            source, target = (" ".join(side.split()) for side in sides)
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


class _NotATable(InputError):
    def __init__(self, source: Source, problems: Iterable[Problem] = ()) -> None:
        remedy = "Give the file of translations too or, if it is a table, choose its columns."
        super().__init__(f"{source.name} has no column for each language. {remedy}", problems)


def read_parallel(sources: Sequence[Source], languages: tuple[str, str], columns: Sequence[str] = ()) -> Parallel:
    """`columns` chooses a table's sentence and translation, each by heading or by number from 1."""
    reader = _Reader(languages, columns)
    for source in sources:
        _check_length(source)
    if len(sources) == 2 and all(source.named and not _is_tmx(source) for source in sources):
        reader.lines(*sources)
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
    if data.count(b"\n") > MAX_PAIRS + _HEADER_ROWS and b"\0" not in data and not _is_tmx(source):
        raise refusal(source.name, None, f"there are more than {MAX_PAIRS:,} lines. Use a part of them")


def _is_tmx(source: Source) -> bool:
    return source.suffix == ".tmx" or b"<tmx" in source.read(4096).replace(b"\0", b"")


class _Reader:
    def __init__(self, languages: tuple[str, str], columns: Sequence[str]) -> None:
        self.read = Parallel()
        self.locales = [language.strip().lower().replace("_", "-") for language in languages]
        self.languages = language_code(languages[0]), language_code(languages[1])
        self.columns = columns
        if self.languages[0] == self.languages[1]:
            raise InputError(f"Both languages are {self.languages[0]}. Give the language of the translations too.")
        if columns and (len(columns) != 2 or heading(columns[0]) == heading(columns[1])):
            raise InputError("Choose two columns, the sentence's and then its translation's, such as 2,1.")

    def single(self, source: Source) -> None:
        if _is_tmx(source):
            self.read.add(self._tmx(source))
            self.read.notes.append(f"{source.name}: TMX, {source.encoding}")
            return
        headings = {*chain(*_HEADINGS), *self.languages, *map(heading, self.columns)}
        every_row = read_rows(source, headings)
        try:
            first_rows = list(islice(every_row, _SAMPLE_ROWS))
        except InputError as error:
            if source.workbook or source.suffix in (".csv", ".tsv") or not error.problems:
                raise
            raise _NotATable(source, error.problems) from None
        for _, rows in groupby(chain(first_rows, every_row), lambda row: row.sheet):
            try:
                self.read.add(self._table(source, rows))
            except _NotATable:
                if not source.workbook:
                    raise
                self.read.skip(source.name, None, "a sheet has no two columns of text")

    def folder(self, sources: Sequence[Source]) -> None:
        """Files whose names differ only in the language are line-aligned. Any other is tried as a table or TMX."""
        names = [None if _is_tmx(source) else file_language(source.name, self.languages) for source in sources]
        by_name = {name: source for name, source in zip(names, sources, strict=True) if name}
        unread = []
        for name, source in zip(names, sources, strict=True):
            twins = [by_name.get((name[0], language)) for language in self.languages] if name else [None, None]
            if twins[0] is source and twins[1]:
                self.lines(source, twins[1])
            elif not (twins[0] and twins[1] is source):
                try:
                    self.single(source)
                except InputError as error:
                    if _is_tmx(source):
                        raise
                    unread.append((name[1] if name else "", source, error))
        loose = [[source for named, source, _ in unread if named == language] for language in self.languages]
        if len(loose[0]) == len(loose[1]) == 1:
            self.lines(loose[0][0], loose[1][0])
            unread = [entry for entry in unread if not entry[0]]
        for _, source, fault in unread:
            stray = "it is not a table, TMX, or one of two files named by language, such as a.en and a.pt"
            self.read.skip(source.name, None, stray if isinstance(fault, _NotATable) else _reason(fault))

    def lines(self, first: Source, second: Source) -> None:
        sentences, translations = first.lines(), second.lines()
        # Blank lines at the end of one file shift nothing.
        for longer, shorter in ((sentences, translations), (translations, sentences)):
            while len(longer) > len(shorter) and not longer[-1].strip():
                longer.pop()
        if len(sentences) != len(translations):
            raise InputError(
                f"{first.name} has {len(sentences):,} lines and {second.name} has {len(translations):,}. "
                "Each line of one must translate the same line of the other."
            )
        if lean(sentences[:_SAMPLE_ROWS], translations[:_SAMPLE_ROWS], self.languages) < -CLEAR:
            raise InputError(
                f"{first.name} seems to be in {self.languages[1]} and {second.name} in {self.languages[0]}. "
                "Swap the files or the languages."
            )
        self.read.add(
            ((second if sentence.strip() else first).name, line, sentence, translation)
            for line, (sentence, translation) in enumerate(zip(sentences, translations, strict=True), 1)
        )
        self.read.notes.append(f"{first.name} ({first.encoding}) and {second.name} ({second.encoding}): line by line")

    def _tmx(self, source: Source) -> Iterator[_Found]:
        from lxml.etree import strip_elements

        seen: set[str] = set()
        for unit in elements(source.name, source.text(), "tu", "{http://www.lisa.org/tmx14}tu"):
            # These hold the formatting codes of the translated document, not its text.
            strip_elements(unit, *_TMX_CODES, with_tail=False)
            texts: dict[str, str] = {}
            for variant in unit.iterfind("{*}tuv"):
                locale = (variant.get(_XML_LANG) or variant.get("lang") or "").strip().lower().replace("_", "-")
                texts[locale] = " ".join(map(text_of, variant.iterfind("{*}seg")))
                texts.setdefault(code_or_blank(locale), texts[locale])
                seen.add(code_or_blank(locale))
            sides = [
                texts.get(locale, texts.get(code, ""))
                for locale, code in zip(self.locales, self.languages, strict=True)
            ]
            yield source.name, unit.sourceline, sides[0], sides[1]
        if missing := [language for language in self.languages if language not in seen]:
            held = ", ".join(sorted(seen - {""})) or "none"
            raise refusal(source.name, None, f"it has no text in {' or '.join(missing)}. Its languages are: {held}")

    def _table(self, source: Source, rows: Iterator[Row]) -> Iterator[_Found]:
        sample = list(islice(rows, _SAMPLE_ROWS))
        start, (first, second) = self._layout(source, sample)
        width = len(sample[start - 1].cells) if start else _usual_width(sample)
        exact = _punctuated(source)
        for line, cells, _ in chain(sample[start:], rows):
            if exact and any(cells[width:]):
                self.read.skip(source.name, line, f"the row has {len(cells)} cells, not {width}. Put each in “…”")
            else:
                yield source.name, line, "".join(cells[first : first + 1]), "".join(cells[second : second + 1])
        encoding = f", {source.encoding}" if source.encoding and not source.workbook else ""
        self.read.notes.append(f"{source.name}: table, columns {first + 1} and {second + 1}{encoding}")

    def _layout(self, source: Source, sample: list[Row]) -> tuple[int, list[int]]:
        """How many rows come before the pairs, and the two columns that hold them."""
        numbered = [int(column) - 1 for column in self.columns if re.fullmatch(r"\s*[1-9][0-9]{0,3}\s*", column)]
        if len(numbered) == 2 and max(numbered) >= (width := max(len(row.cells) for row in sample)):
            raise refusal(source.name, None, f"there is no column {max(numbered) + 1}: the table has {width}")
        for start, row in enumerate(sample[:_HEADER_ROWS], 1):
            if headed := self._headed(row.cells, named=len(numbered) < 2):
                return start, numbered if len(numbered) == 2 else headed
        if len(numbered) == 2:
            return 0, numbered
        if self.columns:
            raise refusal(source.name, None, f"no header names the columns {' and '.join(self.columns)}")
        return 0, self._guessed(source, sample)

    def _headed(self, cells: list[str], named: bool) -> list[int]:
        """The two columns, if these cells are a header."""
        names = [heading(cell) for cell in cells]
        with suppress(ValueError):
            if self.columns and named:
                return [names.index(heading(column)) for column in self.columns]
            codes = [code_or_blank(cell) for cell in cells]
            if set(self.languages) <= set(codes):
                return [codes.index(language) for language in self.languages]
            roles = [
                next((side for side in (0, 1) if name.partition(" ")[0] in _HEADINGS[side]), None) for name in names
            ]
            return [roles.index(0), roles.index(1)]
        return []

    def _guessed(self, source: Source, sample: list[Row]) -> list[int]:
        """The first two columns that hold words in most rows, in the order that their languages show."""
        worded = Counter(at for row in sample for at, cell in enumerate(row.cells) if any(map(str.isalpha, cell)))
        found = sorted(at for at, count in worded.items() if count > len(sample) / 2)[:2]
        if len(found) < 2:
            raise _NotATable(source)
        first, second = (["".join(row.cells[at : at + 1]) for row in sample] for at in found)
        order = lean(first, second, self.languages)
        # Sentences of one language, cut at their commas, also look like columns.
        if abs(order) < CLEAR and _punctuated(source):
            raise _NotATable(source)
        return found[::-1] if order < -CLEAR else found


def _punctuated(source: Source) -> bool:
    """Whether what parts the cells, a comma or semicolon, may also be a sentence's own."""
    return not source.workbook and b"\t" not in source.read(2**16)


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _reason(error: InputError) -> str:
    return error.problems[0].reason if error.problems else error.message
