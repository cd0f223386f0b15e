"""The paper's features of instances, as values for JSON Lines and as ARFF or C4.5 tables."""

import io
import re
import zipfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from corpus.features import ALIASES, FEATURES
from corpus.features.paper import PAPER_FEATURES
from corpus.formats.arff import write_arff
from corpus.formats.c45names import write_data, write_names
from corpus.formats.nominal import NominalTable
from corpus.formats.records import Passage
from corpus.table import Column
from corpus.tokens import Tokens

PAPER_NAMES = [feature.name for feature in PAPER_FEATURES]

Files = Iterator[tuple[str, Iterator[str]]]


def feature_values(tokens: Tokens, position: int) -> dict[str, str]:
    """Each known feature, also under the paper's other name for it."""
    values = {feature.name: read[0] for feature in PAPER_FEATURES if (read := feature.read(tokens, position))}
    return values | {alias: values[name] for alias, name in ALIASES.items() if name in values}


def nominal_table(passages: Iterable[Passage], features: Sequence[str], with_word: bool) -> NominalTable:
    """A row for each tagged target. Only codes are kept, so the sentences need not fit in memory."""
    names = [*features, "word", "sense"]
    readers = [FEATURES[name].read for name in features]
    vocabularies: list[dict[str, int]] = [{} for _ in names]
    codes = array("i")
    for passage in passages:
        for target in passage.targets:
            if target.senses:
                row = [*(read(passage.tokens, target.position or 0) for read in readers), [target.word.name]]
                pairs = zip([*row, target.senses], vocabularies, strict=True)
                codes.extend(seen.setdefault(values[0], len(seen)) if values else -1 for values, seen in pairs)
    by_column = np.array(codes, np.int32).reshape(-1, len(names)).T
    columns = {
        name: Column(list(seen), np.where(column < 0, -1, 1).astype(np.int32), column[column >= 0])
        for name, seen, column in zip(names, vocabularies, by_column, strict=True)
    }
    kept = ["word", *features] if with_word else features
    return NominalTable.of({name: columns[name] for name in kept}, columns["sense"])


def table_files(name: str, table: NominalTable, format: str) -> Files:
    stem = file_stem(name)
    if format == "arff":
        yield f"{stem}.arff", write_arff(name, table)
    else:
        yield f"{stem}.names", write_names(table)
        yield f"{stem}.data", write_data(table)


def word_files(passages: Iterable[Passage], features: Sequence[str], format: str) -> Files:
    """A table for each word. The passages have one target each, and come word by word."""
    for name, group in groupby(passages, lambda passage: passage.targets[0].word.name):
        table = nominal_table(group, features, with_word=False)
        if table.target.values:
            yield from table_files(name, table, format)


def file_stem(name: str) -> str:
    """A name that is safe on any file system, and different for different names."""
    return re.sub(r"^\.|[^\w.' -]", lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), name)


class _Spout(io.RawIOBase):
    """Holds what a zip writer has written until it is taken."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.held += data
        return len(data)

    def take(self) -> bytes:
        taken, self.held = bytes(self.held), bytearray()
        return taken


def zipped(files: Files) -> Iterator[bytes]:
    spout = _Spout()
    with zipfile.ZipFile(spout, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in files:
            with archive.open(name, "w") as member:
                member.writelines(line.encode() for line in lines)
            yield spout.take()
    yield spout.take()
