"""CoNLL-U, where a target carries `Sense=` in its MISC column.

The columns are split here, not by the conllu package, which gives no line numbers and breaks a form at two spaces.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple
from urllib.parse import unquote

from corpus.formats import limits
from corpus.formats.checks import passage_fault
from corpus.formats.records import POS_LETTERS, Hints, Item, Passage, Target, lexeme, named
from corpus.formats.sources import Source, lines_of, refusal
from corpus.tagging.tags import OTHER, TAGSETS, convert, guess_tagset
from corpus.tokens import Tokens
from wsdreview.errors import Problem

_SAMPLE_LINES = 3_000
_SAMPLE_SENTENCES = 200
# Escaped in a MISC value. A sense key's own % stays as it is, unless it looks like one of these escapes.
_RESERVED = re.compile(r"[|; ]|^_$|%(?=7C|3B|20|25|5F)")
_ESCAPE = re.compile(r"%(?:7C|3B|20|25|5F)")
_SENSE = re.compile(r"(?:^|\|) ?sense ?=", re.IGNORECASE)
_BARRED_SENSES = re.compile(rf"{_SENSE.pattern}[^|]*+\|[^|=]++(?!=)", re.IGNORECASE)


class _Line(NamedTuple):
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    relation: str
    deps: str
    misc: str


class _BadLine(Exception):
    """Its arguments are the line's number and the reason."""


def read(source: Source, text: str, hints: Hints) -> Iterator[Item]:
    column = _tag_column(lines_of(text, source.name), hints.tagset)
    for blank, block in groupby(enumerate(lines_of(text, source.name), 1), lambda numbered: numbered[1].isspace()):
        if not blank:
            try:
                yield _passage(block, column, hints)
            except _BadLine as fault:
                yield Problem(source.name, *fault.args)


def sentences(source: Source, text: str, tagset: str) -> Iterator[Passage]:
    """Every sentence, with a target or not, and with its tagset named. The first fault is raised."""
    items = read(source, text, Hints(tagset))
    first = list(islice(items, _SAMPLE_SENTENCES))
    found = guess_tagset(tag for item in first if isinstance(item, Passage) for tag in item.tokens.tags)
    for item in chain(first, items):
        if isinstance(item, Problem):
            raise refusal(item.file, item.line, item.reason)
        if fault := passage_fault(item):
            raise refusal(source.name, item.line, fault)
        if item.tokens.forms:
            item.tokens.tagset = found
            yield item


def _tag_column(lines: Iterable[str], wanted: str) -> str:
    """XPOS is finer, but only a tagset that we know has word classes and can be given to new text."""
    rows = [cells for line in islice(lines, _SAMPLE_LINES) if len(cells := line.split("\t")) == 10]
    upos, xpos = (guess_tagset(row[at] for row in rows if row[at] != "_") for at in (3, 4))
    fits = xpos == wanted if wanted else xpos in TAGSETS
    return "xpos" if fits or (xpos and upos in ("", OTHER)) else "upos"


def _given(values: Iterable[str]) -> list[str]:
    column = ["" if value == "_" else value for value in values]
    return column if any(column) else []


def _passage(block: Iterable[tuple[int, str]], column: str, hints: Hints) -> Passage:
    notes: dict[str, str] = {}
    words: list[_Line] = []
    numbers = []
    for number, line in block:
        if line.lstrip().startswith("#"):
            name, _, value = line.lstrip()[1:].partition("=")
            notes[name.strip()] = " ".join(value.split())
        elif word := _word(number, line, len(words) + 1):
            words.append(word)
            numbers.append(number)
    hints.language = hints.language or notes.get("lang", "")
    forms = [word.form for word in words]
    spaced = "".join(word.form + ("" if "SpaceAfter=No" in word.misc else " ") for word in words).strip()
    tokens = Tokens(notes.get("text") or spaced, forms, _given(word.lemma for word in words))
    tokens.tags = _given(getattr(word, column) for word in words)
    if words and all(word.head != "_" for word in words):
        tokens.heads = [_head(number, word, len(words)) for number, word in zip(numbers, words, strict=True)]
        tokens.relations = _given(word.relation for word in words)
    targets = [target for position, word in enumerate(words) if (target := _target(word, position))]
    first = numbers[targets[0].position or 0] if targets else None
    translation = notes.get("translation") or next((notes[name] for name in notes if name.startswith("text_")), "")
    return Passage(tokens, targets, translation, notes.get("before", ""), notes.get("after", ""), first)


def _word(number: int, line: str, expected: int) -> _Line | None:
    """None for a range such as 3-4 or an empty node such as 8.1, which are not words."""
    cells = [cell.strip() or "_" for cell in (line.strip().split("\t") if "\t" in line else line.split())]
    if len(cells) != len(_Line._fields):
        raise _BadLine(number, f"expected 10 columns separated by tabs, but found {len(cells)}")
    if expected > limits.SENTENCE_TOKENS:
        raise _BadLine(number, f"the sentence has more than {limits.SENTENCE_TOKENS:,} tokens")
    if _BARRED_SENSES.search(cells[-1]):
        raise _BadLine(number, "“|” starts another MISC entry. Separate senses with “;”, as in Sense=a;b")
    if cells[0] == str(expected):
        return _Line(*cells)
    if re.fullmatch(r"\d+[-.]\d+", cells[0]):
        if _SENSE.search(cells[-1]):
            raise _BadLine(number, f"{cells[0][:20]} is not a word. Put Sense= on the line of the word that has it")
        return None
    raise _BadLine(number, f"expected the ID {expected}, but found “{cells[0][:20]}”. A blank line ends a sentence")


def _head(number: int, word: _Line, size: int) -> int:
    if not (word.head.isdecimal() and len(word.head) < 10 and int(word.head) <= size) or word.head == word.id:
        raise _BadLine(number, f"HEAD must be 0 or the ID of another word in the sentence, not “{word.head[:20]}”")
    return int(word.head) - 1


def _target(word: _Line, position: int) -> Target | None:
    if "sense" not in word.misc.lower():
        return None
    pairs = (entry.partition("=") for entry in word.misc.split("|"))
    misc = {name.strip().lower(): value.strip() for name, _, value in pairs}
    if "sense" not in misc:
        return None
    lemma = word.form if word.lemma == "_" else word.lemma
    return Target(
        lexeme(_unescaped(misc["word"])) if misc.get("word") else named(lemma, POS_LETTERS.get(word.upos, "")),
        [_unescaped(sense.strip()) for sense in misc["sense"].split(";") if sense.strip() not in ("", "_")],
        position,
        id=_unescaped(misc.get("id", "")),
        split=misc.get("split", ""),
    )


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda match: unquote(match[0]), value)


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X}", value)


def write(passages: Iterable[Passage], language: str) -> Iterator[str]:
    number = 0
    for passage in passages:
        remaining = passage.targets
        # A token holds one target, so a second one on the same token needs a copy of the sentence.
        while remaining:
            placed = {target.position: target for target in reversed(remaining)}
            remaining = [target for target in remaining if placed[target.position] is not target]
            number += 1
            notes = {
                "lang": language if number == 1 else "",
                "sent_id": str(number),
                "text": passage.tokens.text,
                "translation": passage.translation,
                "before": passage.before,
                "after": passage.after,
            }
            lines = [f"# {name} = {' '.join(value.split())}" for name, value in notes.items() if value]
            yield "\n".join([*lines, *_word_lines(passage.tokens, placed), "", ""])


def _word_lines(tokens: Tokens, targets: dict[int | None, Target]) -> Iterator[str]:
    blank, spaces = [""] * len(tokens.forms), tokens.spaces()
    upos = convert(tokens.tags, tokens.tagset, "ud")
    xpos = blank if tokens.tagset == "ud" else tokens.tags
    heads = [str(head + 1) for head in tokens.heads]
    columns = (column or blank for column in (tokens.forms, tokens.lemmas, upos, xpos, blank, heads, tokens.relations))
    for index, cells in enumerate(zip(*columns, strict=True)):
        misc = [] if spaces[index] or index == len(spaces) - 1 else ["SpaceAfter=No"]
        if target := targets.get(index):
            misc.append("Sense=" + ";".join(map(_escaped, target.senses)))
            values = {"Word": target.word.name, "Id": target.id, "Split": target.split}
            misc += [f"{name}={_escaped(value)}" for name, value in values.items() if value]
        yield "\t".join(" ".join(cell.split()) or "_" for cell in (str(index + 1), *cells, "", "|".join(misc)))
