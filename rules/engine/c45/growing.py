"""Grows a tree by gain ratio."""

from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.engine.c45.compiling import step
from rules.engine.c45.routing import (
    NONE,
    TIE,
    UNKNOWN,
    Record,
    Records,
    Space,
    add_leaf,
    descend,
    split,
    start,
    weigh,
)

#: C4.5's own tolerance for gains and for errors.
EPSILON = 1e-3
_BITS = np.array([0.0] + [count * log2(count) for count in range(1, 256)])

#: `averaged` is false for a many-valued attribute. An attribute that is inadmissible at a depth stays so below it:
#: `closed_at` is that depth, and then it is not scanned again.
ATTRIBUTE = np.dtype([("gain", "f8"), ("split_info", "f8"), ("closed_at", "i4"), ("averaged", "?")], align=True)
OPEN = 2**30
#: A place in `Space.rows`, and that row's value.
KNOWN = np.dtype([("at", "u4"), ("value", "u4")], align=True)


class Chooser(NamedTuple):
    """What choosing an attribute needs beyond the `Space`."""

    attributes: Records
    #: At least two of an attribute's values need this weight.
    min_cases: float
    # Scratch space for one attribute.
    known: Records
    value_weights: NDArray[np.float64]
    class_weights: NDArray[np.float64]
    cell_weights: NDArray[np.float64]


@step
def grow_nodes(space: Space, chooser: Chooser) -> int:
    """Grow the tree in `space.nodes`, and return how many nodes it has."""
    nodes, frames = space.nodes, space.frames
    nodes[0].attribute = nodes[0].first_child = nodes[0].next_sibling = NONE
    used, depth = 1, start(space, space.values.shape[1])
    while True:
        frame = frames[depth]
        if frame.next_branch == frame.last_branch:
            if depth == 0:
                return used
            node = nodes[frame.node]
            if frame.errors >= node.errors - EPSILON:
                # The split gained nothing. Its subtree is the last thing made, so its nodes are free again.
                node.attribute = node.first_child = NONE
                used, frame.errors = frame.node + 1, node.errors
            depth -= 1
            frames[depth].errors += frame.errors
            continue

        branch = space.branches[frame.next_branch]
        frame.next_branch += 1
        if depth:
            add_leaf(nodes, used, nodes[frame.node], branch.value)
            branch.child = used
            used += 1
        node = nodes[branch.child]
        node.weight, node.label, node.errors = weigh(space.rows, frame, branch, np.int32(NONE))
        node.empty_label = node.label
        # With errors of at most EPSILON any subtree would be collapsed again.
        if node.errors > EPSILON and node.weight >= 2 * chooser.min_cases - TIE:
            descend(space, depth, branch)
            node.attribute = _choose(space, chooser, depth + 1)
        if node.attribute == NONE:
            frame.errors += node.errors
        else:
            depth += 1
            split(space, depth)


@step
def _choose(space: Space, chooser: Chooser, depth: int) -> int:
    """The attribute with the best gain ratio among those of at least average gain, or NONE."""
    frame, attributes = space.frames[depth], chooser.attributes
    total, averaged = 0.0, 0
    for number in range(len(attributes)):
        attribute = attributes[number]
        if attribute.closed_at >= depth:
            attribute.closed_at = OPEN if _rate(space, chooser, frame, number) else depth
            if attribute.closed_at == OPEN and attribute.averaged:
                total += attribute.gain
                averaged += 1
    best, best_ratio = NONE, -1.0
    for number in range(len(attributes) if averaged else 0):
        attribute = attributes[number]
        if attribute.closed_at == OPEN and attribute.gain >= total / averaged - EPSILON:
            ratio = attribute.gain / attribute.split_info
            if attribute.split_info > EPSILON and ratio > best_ratio + TIE:
                best, best_ratio = number, ratio
    if best != NONE:
        attributes[best].closed_at = depth
    return best


@step
def _rate(space: Space, chooser: Chooser, frame: Record, number: int) -> bool:
    """Whether an attribute is admissible. If it is, set its gain and split information."""
    slots, present = space.slots, space.present
    values, classes, cells = _tabulate(space, chooser, _pick_known(space, chooser, frame, number))
    enough = 0
    for at in range(values):
        slot = slots[np.uint32(present[at])]
        chooser.value_weights[at] = slot.weight
        enough += slot.weight >= chooser.min_cases - TIE
        slot.weight, slot.run = 0.0, 0
    if enough < 2:
        return False
    known = 0.0
    for at in range(classes):
        known += chooser.class_weights[at]
    weight, attribute = space.nodes[frame.node].weight, chooser.attributes[number]
    value_bits, class_bits = _total_bits(chooser.value_weights, values), _total_bits(chooser.class_weights, classes)
    attribute.gain = (_bits(known) - class_bits - value_bits + _total_bits(chooser.cell_weights, cells)) / weight
    attribute.split_info = (_bits(weight) - value_bits - _bits(weight - known)) / weight
    return True


# The next two loops are most of a fit. They write first and count after, since a processor cannot predict a test of
# the data, and their indices are unsigned, which spares numba's check for negative ones.


@step
def _pick_known(space: Space, chooser: Chooser, frame: Record, number: int) -> int:
    """List the frame's rows that have a value for the attribute, and return how many there are."""
    column, count = space.values[number], 0
    for at in range(np.uint32(frame.start), np.uint32(frame.end)):
        known = chooser.known[np.uint32(count)]
        known.at = at
        known.value = value = column[np.uint32(space.rows[at].index)]
        count += value != UNKNOWN
    return count


@step
def _tabulate(space: Space, chooser: Chooser, count: int) -> tuple[int, int, int]:
    """Sum the known rows' weight by value, by class and by both. Return how many of each are not empty."""
    values = classes = cells = 0
    label, class_weight = NONE, 0.0
    for number in range(count):
        known = chooser.known[number]
        row, slot = space.rows[known.at], space.slots[known.value]
        weight, new_class = row.weight, row.label != label
        label, classes = row.label, classes + new_class
        class_weight = class_weight * (not new_class) + weight
        chooser.class_weights[np.uint32(classes - 1)] = class_weight

        space.present[np.uint32(values)] = known.value
        values += slot.run == 0
        slot.weight += weight

        new_cell = slot.run != classes
        cell = np.uint32(slot.cell + (cells - slot.cell) * new_cell)
        chooser.cell_weights[np.uint32(cells)] = 0.0
        chooser.cell_weights[cell] += weight
        slot.run, slot.cell, cells = classes, cell, cells + new_cell
    return values, classes, cells


@step
def _total_bits(weights: NDArray[np.float64], count: int) -> float:
    total = 0.0
    for at in range(count):
        total += _bits(weights[at])
    return total


@step
def _bits(weight: float) -> float:
    """weight · log₂(weight). Most weights are small whole numbers."""
    whole = int(weight)
    if whole == weight and whole < len(_BITS):
        return _BITS[whole]
    return weight * log2(weight) if weight > 0 else 0.0
