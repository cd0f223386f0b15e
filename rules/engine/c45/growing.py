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


class Chooser(NamedTuple):
    """What choosing an attribute needs beyond the `Space`."""

    attributes: Records
    #: At least two of an attribute's values need this weight.
    min_cases: float
    #: Scratch space: where each class's run of rows ends, its values, and the weights of the value × class cells.
    run_ends: NDArray[np.int32]
    in_run: NDArray[np.int32]
    cells: NDArray[np.float64]
    class_weights: NDArray[np.float64]


@step
def grow_nodes(space: Space, chooser: Chooser) -> int:
    """Grow the tree in `space.nodes`, and return how many nodes it has."""
    nodes, frames = space.nodes, space.frames
    start(space, space.values.shape[1])
    nodes[0].attribute = nodes[0].first_child = nodes[0].next_sibling = NONE
    used, depth = 1, np.int64(0)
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
    runs = _find_runs(space.rows, frame, chooser.run_ends)
    total, averaged = 0.0, 0
    for number in range(len(attributes)):
        attribute = attributes[number]
        if attribute.closed_at >= depth:
            attribute.closed_at = OPEN if _rate(space, chooser, frame, runs, number) else depth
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
def _find_runs(rows: Records, frame: Record, run_ends: NDArray[np.int32]) -> int:
    runs = 0
    for at in range(frame.start + 1, frame.end):
        run_ends[runs] = at
        runs += rows[at].label != rows[at - 1].label
    run_ends[runs] = frame.end
    return runs + 1


@step
def _rate(space: Space, chooser: Chooser, frame: Record, runs: int, number: int) -> bool:
    """Whether an attribute is admissible. If it is, set its gain and split information."""
    slots, present = space.slots, space.present
    cells, values = _tabulate(space, chooser, frame, runs, number)
    enough = 0
    for at in range(values):
        enough += slots[present[at]].weight >= chooser.min_cases - TIE
    if enough >= 2:
        known = class_bits = value_bits = cell_bits = 0.0
        for run in range(runs):
            known += chooser.class_weights[run]
            class_bits += _bits(chooser.class_weights[run])
        for at in range(values):
            value_bits += _bits(slots[present[at]].weight)
        for at in range(cells):
            cell_bits += _bits(chooser.cells[at])
        weight, attribute = space.nodes[frame.node].weight, chooser.attributes[number]
        attribute.gain = (_bits(known) - class_bits - value_bits + cell_bits) / weight
        attribute.split_info = (_bits(weight) - value_bits - _bits(weight - known)) / weight
    for at in range(values):
        slots[present[at]].weight = 0.0
    return enough >= 2


@step
def _tabulate(space: Space, chooser: Chooser, frame: Record, runs: int, number: int) -> tuple[int, int]:
    """Sum the known rows' weight by class, by value and by both. Return how many cells and values are not empty."""
    rows, slots, column, in_run = space.rows, space.slots, space.values[number], chooser.in_run
    cells = values = 0
    run_start = frame.start
    # Its cell is never empty, so that the loops need no test to leave it out.
    slots[UNKNOWN].cell = 1.0
    for run in range(runs):
        found = 0
        for at in range(np.uint64(run_start), np.uint64(chooser.run_ends[run])):
            value = np.uint32(column[np.uint32(rows[at].index)])
            in_run[np.uint64(found)] = value
            found += slots[value].cell == 0.0
            slots[value].cell += rows[at].weight
        class_weight = 0.0
        for at in range(found):
            slot = slots[np.uint32(in_run[at])]
            space.present[np.uint64(values)] = in_run[at]
            values += slot.weight == 0.0
            chooser.cells[np.uint64(cells + at)] = slot.cell
            slot.weight += slot.cell
            class_weight += slot.cell
            slot.cell = 0.0
        chooser.class_weights[run] = class_weight
        cells += found
        run_start = chooser.run_ends[run]
    return cells, values


@step
def _bits(weight: float) -> float:
    """weight · log₂(weight). Most weights are small whole numbers."""
    whole = int(weight)
    if whole == weight and whole < len(_BITS):
        return _BITS[whole]
    return weight * log2(weight) if weight > 0 else 0.0
