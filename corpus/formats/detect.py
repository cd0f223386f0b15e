"""Tells what a file is from its content, with its name as a hint."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from corpus.formats import allwords, conllu, jsonl, semcor, senseval, table
from corpus.formats.keys import looks_like_key
from corpus.formats.options import REQUIRED_ROLES, ROLES
from corpus.formats.records import Hints, Item
from corpus.formats.rows import heading
from corpus.formats.sources import Source

FORMATS: dict[str, Callable[[Source, str, Hints], Iterator[Item]]] = {
    "table": table.read,
    "senseval": senseval.read,
    "allwords": allwords.read,
    "semcor": semcor.read,
    "conllu": conllu.read,
    "jsonl": jsonl.read,
}
KEY, DICTIONARY = "key", "dictionary"

_HEAD_CHARACTERS = 200_000
_SUFFIXES = {".csv": "table", ".tsv": "table", ".conllu": "conllu", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_SPLIT_WORDS = {"train": "train", "training": "train", "dev": "dev", "validation": "dev", "test": "test"}


def name_parts(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.lower()))


def split_in_name(name: str) -> str:
    """The split that a file's name, or failing that its folder, plainly gives."""
    for part in reversed(PurePosixPath(name).parts):
        if splits := {_SPLIT_WORDS[word] for word in name_parts(part) if word in _SPLIT_WORDS}:
            return splits.pop() if len(splits) == 1 else ""
    return ""


def kind_of(source: Source, text: str) -> str:
    """A key of `FORMATS`, `KEY`, `DICTIONARY`, or "" for anything else."""
    if source.workbook:
        return "table"
    head = text[:_HEAD_CHARACTERS].lstrip()
    if re.match(r"<(?!head>)[?!a-zA-Z]", head):
        return "" if source.suffix == ".dtd" else _xml_kind(head)
    lines = [line for line in head.split("\n", 60)[:60] if line.strip()]
    if re.match(r'\[?\s*\{\s*"', head) and (source.named or '"word"' in head):
        return "jsonl"
    if any(line.count("\t") == 9 and re.match(r"1(-\d+)?\t", line) for line in lines) and not _has_header(lines[:1]):
        return "conllu"
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    named_key = name_parts(PurePosixPath(source.name).name) & {"key", "keys", "gold"}
    if source.suffix == ".key" or (named_key and not _has_header(lines)):
        return KEY
    if looks_like_key([line.split() for line in lines[:20]]):
        return KEY
    return "table" if _has_header(lines) else ""


def _xml_kind(head: str) -> str:
    def has(tag: str) -> bool:
        return bool(re.search(rf"<{tag}[\s>]", head))

    if has("contextfile") or (has("s") and "lexsn=" in head):
        return "semcor"
    if has("lexelt"):
        return DICTIONARY if has("sense") and not has("instance") else "senseval"
    if has("sentence") and (has("wf") or has("instance")):
        return "allwords"
    return "senseval" if has("instance") else ""


def _has_header(lines: list[str]) -> bool:
    rows = ({heading(cell) for cell in re.split(r"[,;\t|]", line[:5000])} for line in lines)
    return any(sum(bool(row.intersection(ROLES[role])) for role in REQUIRED_ROLES) > 1 for row in rows)
