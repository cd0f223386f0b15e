"""A table, and the tree grown on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rules.engine.c45.fitting import grow_tree, prune_tree, sort_by_class
from rules.engine.c45.pruning import deviation
from rules.engine.c45.routing import NONE, TIE, UNKNOWN, Records

#: The rows and nodes to make room for at first, for each row of the table. Memory that stays unused costs nothing.
ROOM = 16


class Data:
    """A training table.

    `columns` is attributes × rows. Attribute i has the codes 0 to `value_counts[i] - 1`, and -1 where it is unknown.
    `labels` has each row's class, from 0. Ties go by the order of attributes, values and classes, never of rows.
    """

    def __init__(self, columns: ArrayLike, value_counts: Sequence[int], labels: ArrayLike) -> None:
        self.value_counts, labels = np.array(value_counts, np.int32), np.array(labels, np.int32)
        columns = np.ascontiguousarray(columns, np.int32).reshape(len(value_counts), len(labels))
        # The kernels check no bounds. Seen as unsigned, a negative class is a huge one.
        classes = int(labels.view(np.uint32).max()) + 1 if len(labels) else 0
        if in_range := 0 < classes < 2**31:
            self.values, self.labels, in_range = sort_by_class(columns, self.value_counts, labels, classes)
        if not in_range:
            raise ValueError("A table needs at least one row, with every class and value in its declared range.")


class Node(NamedTuple):
    #: The number of tests above the node, and the code that the last of them found.
    depth: int
    value: int
    #: The attribute that it tests, or -1 in a leaf.
    attribute: int
    label: int
    weight: float
    errors: float


class Leaf(NamedTuple):
    #: (attribute, value) pairs from the root down.
    conditions: tuple[tuple[int, int], ...]
    label: int
    weight: float


@dataclass(frozen=True, eq=False)
class Tree:
    data: Data
    nodes: Records

    def pruned(self, confidence: float = 0.25) -> Tree:
        """A pruned copy. A lower confidence prunes more, and even 1 prunes a little."""
        if not 0 < confidence <= 1:
            raise ValueError(f"The confidence must be above 0 and at most 1, not {confidence}.")
        if len(self.nodes) == 1:
            return self
        data, limits = self.data, (float(confidence), deviation(confidence), ROOM * len(self.data.labels))
        return Tree(data, prune_tree(data.values, data.value_counts, data.labels, self.nodes, *limits))

    def walk(self) -> Iterator[Node]:
        """Each node that rows reach, before its children, which come in order of value."""
        fields = ("value", "attribute", "label", "weight", "errors")
        value, attribute, label, weight, errors = (self.nodes[name].tolist() for name in fields)
        waiting = [(0, 0)]
        while waiting:
            at, depth = waiting.pop()
            yield Node(depth, value[at] - 1 if depth else NONE, attribute[at], label[at], weight[at], errors[at])
            if attribute[at] != NONE:
                children = sorted(self._children(at), key=value.__getitem__, reverse=True)
                waiting += [(child, depth + 1) for child in children]

    def leaves(self) -> Iterator[Leaf]:
        """The leaves that rows reach."""
        path: list[Node] = []
        for node in self.walk():
            path[node.depth :] = [node]
            if node.attribute == NONE:
                conditions = tuple((path[at].attribute, path[at + 1].value) for at in range(node.depth))
                yield Leaf(conditions, node.label, node.weight)

    def classify(self, columns: ArrayLike) -> NDArray[np.intp]:
        """The class of each row of an attributes × rows table. A tie goes to the first class."""
        votes = self.votes(columns)
        return (votes >= votes.max(axis=1, keepdims=True) - TIE).argmax(axis=1)

    def votes(self, columns: ArrayLike) -> NDArray[np.float64]:
        """Rows × classes, each row summing to 1. A row with an unknown value follows every branch in proportion."""
        values, labels = np.asarray(columns, np.int32) + 1, self.data.labels
        votes = np.zeros((values.shape[1], labels[-1] + 1))
        # Leaves store no class distribution, so the training rows go down beside the new ones.
        waiting = [(0, _Weighted.whole(len(labels)), _Weighted.whole(len(votes)))]
        while waiting:
            at, taught, asked = waiting.pop()
            attribute = self.nodes[at]["attribute"]
            if attribute == NONE:
                shares = np.bincount(labels[taught.rows], taught.weights, votes.shape[1]) / taught.weights.sum()
                votes[asked.rows] += np.outer(asked.weights, shares)
                continue
            taught_values, asked_values = self.data.values[attribute, taught.rows], values[attribute, asked.rows]
            unrouted = asked_values != UNKNOWN
            for child in self._children(at):
                value, share = self.nodes[child]["value"], self.nodes[child]["weight"] / self.nodes[at]["weight"]
                unrouted &= asked_values != value
                if len((below := asked.along(asked_values, value, share)).rows):
                    waiting.append((child, taught.along(taught_values, value, share), below))
            votes[asked.rows[unrouted], self.nodes[at]["empty_label"]] += asked.weights[unrouted]
        return votes

    @cached_property
    def _links(self) -> tuple[list[int], list[int]]:
        return self.nodes["first_child"].tolist(), self.nodes["next_sibling"].tolist()

    def _children(self, parent: int) -> Iterator[int]:
        first_child, next_sibling = self._links
        child = first_child[parent]
        while child != NONE:
            yield child
            child = next_sibling[child]


class _Weighted(NamedTuple):
    rows: NDArray[np.intp]
    weights: NDArray[np.float64]

    @staticmethod
    def whole(size: int) -> _Weighted:
        return _Weighted(np.arange(size), np.ones(size))

    def along(self, values: NDArray[np.int32], value: int, share: float) -> _Weighted:
        factors = (values == value) + (values == UNKNOWN) * share
        reached = factors > 0
        return _Weighted(self.rows[reached], (self.weights * factors)[reached])


def grow(data: Data, min_cases: float = 2) -> Tree:
    """The unpruned tree. A test needs two branches of at least `min_cases` rows."""
    return Tree(data, grow_tree(data.values, data.value_counts, data.labels, float(min_cases), ROOM * len(data.labels)))


def warm_up() -> None:
    """Load or compile the kernels now rather than in the first fit."""
    grow(Data([[0, 0, 1, 1]], [2], [0, 0, 1, 1])).pruned()
