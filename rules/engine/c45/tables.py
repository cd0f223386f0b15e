"""Fits a tree to a table in a file."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from corpus.formats.arff import read_arff
from corpus.formats.c45names import read_c45
from corpus.formats.nominal import NominalTable
from corpus.formats.sources import open_source
from corpus.table import UNKNOWN
from rules.engine.c45.tree import Data, Tree, grow
from wsdreview.errors import InputError


def load_table(path: Path, encoding: str = "") -> NominalTable:
    """An ARFF file, or a C4.5 table by either of its files or by their stem."""
    table = _read(path, encoding)
    if (table.target.codes == UNKNOWN).all():
        raise InputError(f"{path} has no row with a class.")
    return table


def _read(path: Path, encoding: str) -> NominalTable:
    if path.name.lower().endswith((".arff", ".arff.gz")):
        return read_arff(open_source(path, encoding))
    stem = path.with_suffix("") if path.suffix.lower() in (".names", ".data") else path
    if stem == path and path.exists() and not Path(f"{stem}.names").exists():
        raise InputError(f"{path} is not a table. Give a .names file with its .data file beside it, or an .arff file.")
    names, data = (f"{stem}{suffix.upper() if path.suffix.isupper() else suffix}" for suffix in (".names", ".data"))
    return read_c45(open_source(names, encoding), open_source(data, encoding))


def fit(table: NominalTable, confidence: float | None, min_cases: float = 2) -> tuple[Tree, float]:
    """The tree of the rows that have a class, unpruned if there is no confidence, and the seconds that it took."""
    labelled = table.target.codes != UNKNOWN
    columns = np.array([attribute.codes[labelled] for attribute in table.attributes], np.int32)
    value_counts, labels = [len(attribute.values) for attribute in table.attributes], table.target.codes[labelled]
    started = time.perf_counter()
    tree = grow(Data(columns, value_counts, labels), min_cases)
    if confidence is not None:
        tree = tree.pruned(confidence)
    return tree, time.perf_counter() - started


def named_leaves(table: NominalTable, tree: Tree) -> list[dict[str, Any]]:
    attributes = table.attributes
    return [
        {
            "conditions": [[attributes[at].name, attributes[at].values[value]] for at, value in leaf.conditions],
            "class": table.target.values[leaf.label],
            "weight": leaf.weight,
        }
        for leaf in tree.leaves()
    ]


def draw(table: NominalTable, tree: Tree) -> str:
    """The tree as C4.5 prints it, with each leaf's weight and errors, but without empty leaves."""
    lines, tested = [], list[int]()
    for node in tree.walk():
        tested[node.depth :] = [node.attribute]
        line = ""
        if node.depth:
            attribute = table.attributes[tested[-2]]
            line = f"{'|   ' * (node.depth - 1)}{attribute.name} = {attribute.values[node.value]}:"
        if node.attribute < 0:
            errors = f"/{node.errors:.1f}" if node.errors >= 0.05 else ""
            line += f" {table.target.values[node.label]} ({node.weight:.1f}{errors})"
        lines.append(line)
    return "\n".join(lines).strip()
