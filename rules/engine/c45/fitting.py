"""What Python calls. The memory is set up here too, since in numpy that would take longer than fitting a small table.

Unknown values multiply rows and nodes beyond any useful bound, so a kernel that runs out of room starts again.
"""

import numpy as np
from numpy.typing import NDArray

from rules.engine.c45.compiling import allocating_step, entry
from rules.engine.c45.growing import ATTRIBUTE, KNOWN, OPEN, Chooser, grow_nodes
from rules.engine.c45.pruning import Pessimism, prune_nodes
from rules.engine.c45.routing import BRANCH, FRAME, NODE, ROW, SLOT, TIE, Records, Space

Codes = NDArray[np.int32]

#: An attribute with at least this many declared values a row is left out of the average gain.
MANY_VALUES = 0.3


@entry
def sort_by_class(columns: Codes, value_counts: Codes, labels: Codes, classes: int) -> tuple[Codes, Codes, bool]:
    """The values, counted from 1, and the labels, in order of class, and whether every value is in its range."""
    starts, order = np.zeros(classes + 1, np.int32), np.empty(len(labels), np.int32)
    for label in labels:
        starts[label + 1] += 1
    for label in range(classes):
        starts[label + 1] += starts[label]
    sorted_labels = np.empty(len(labels), np.int32)
    for row, label in enumerate(labels):
        order[starts[label]], sorted_labels[starts[label]] = row, label
        starts[label] += 1
    values, in_range = np.empty(columns.shape, np.int32), True
    for attribute in range(len(columns)):
        for at in range(len(order)):
            value = values[attribute, at] = columns[attribute, np.uint32(order[at])] + 1
            in_range &= (value >= 0) & (value <= value_counts[attribute])
    return values, sorted_labels, in_range


@entry
def grow_tree(values: Codes, value_counts: Codes, labels: Codes, min_cases: float, room: int) -> Records:
    size, attributes = len(labels), np.empty(len(values), ATTRIBUTE)
    chooser = Chooser(attributes, min_cases, np.empty(size, KNOWN), np.empty(size), np.empty(size), np.empty(size))
    all_many = True
    for count in value_counts:
        all_many &= count >= MANY_VALUES * size - TIE
    while True:
        for number, count in enumerate(value_counts):
            attributes[number].averaged = all_many or count < MANY_VALUES * size - TIE
            attributes[number].closed_at = OPEN
        space = _space(values, value_counts, labels, room, room)
        used = _try_growing(space, chooser)
        if used > 0:
            return space.nodes[:used]
        room *= 4


@entry
def prune_tree(
    values: Codes, value_counts: Codes, labels: Codes, nodes: Records, confidence: float, z: float, room: int
) -> Records:
    while True:
        space = _space(values, value_counts, labels, room, len(nodes) + room)
        for number in range(len(nodes)):
            space.nodes[number] = nodes[number]
        used = _try_pruning(space, len(nodes), Pessimism(confidence, z * z))
        if used > 0:
            return space.nodes[:used]
        room *= 4


@allocating_step
def _try_growing(space: Space, chooser: Chooser) -> int:
    try:
        return grow_nodes(space, chooser)
    except Exception:  # numba cannot name a narrower class. Kernels raise only OutOfSpaceError.
        return 0


@allocating_step
def _try_pruning(space: Space, used: int, pessimism: Pessimism) -> int:
    try:
        return prune_nodes(space, used, pessimism)
    except Exception:
        return 0


@allocating_step
def _space(values: Codes, value_counts: Codes, labels: Codes, rows: int, nodes: int) -> Space:
    most_values = 0
    for count in value_counts:
        most_values = max(most_values, count)
    space = Space(
        values=values,
        nodes=np.empty(nodes, NODE),
        rows=np.empty(rows, ROW),
        branches=np.empty(rows, BRANCH),
        slots=np.zeros(most_values + 1, SLOT),
        frames=np.empty(len(values) + 2, FRAME),
        present=np.empty(len(labels) + 1, np.int32),
    )
    for index, label in enumerate(labels):
        row = space.rows[index]
        row.index, row.label, row.weight = index, label, 1.0
    return space
