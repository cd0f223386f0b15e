"""Sends weighted rows down a tree: what growing and pruning share.

C4.5 itself scans a values × classes table at every node and makes a child for every declared value. With lemmas as
values nearly all of that is empty, so here a node touches only the values that its rows have. Rows stay sorted by
class, which makes each class one run. The recursion is an explicit stack of frames, as numba cannot cache a recursive
function.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.engine.c45.compiling import step

Records = NDArray[Any]
Record = Any

#: No node, no attribute or no class.
NONE = -1
#: The value that stands for "unknown". Known values count from 1, so that either can index an array.
UNKNOWN = 0
#: Sums of weights that are closer than this are tied.
TIE = 1e-9


def _record(integers: str, floats: str) -> np.dtype[Any]:
    fields = [*((name, "f8") for name in floats.split()), *((name, "i4") for name in integers.split())]
    return np.dtype(fields, align=True)


#: `value` leads here from the parent. `attribute` is NONE in a leaf. A value with no child gives `empty_label`.
NODE = _record("value attribute label empty_label first_child next_sibling", "weight errors")
#: A row of the table, or a fraction of one.
ROW = _record("index label", "weight")
#: The rows[start:end] that have one known value, and the child that they go to.
BRANCH = _record("value child start end", "weight")
#: Scratch space for one value, zero between uses. `cell` is its value × class cell in the `run` that last had it.
SLOT = _record("rows child run cell", "weight")
#: A node being visited. Its rows[start:end] are followed by a copy grouped by value. The unknown ones come first in it,
#: up to `unknown_end`, and rows[summary:top] has their weight in each class. `errors` sums the children done so far.
FRAME = _record("node start end unknown_end summary top first_branch next_branch last_branch", "known errors")


class Space(NamedTuple):
    """The table and all the memory that a kernel works in."""

    #: Attributes × rows.
    values: NDArray[np.int32]
    nodes: Records
    rows: Records
    branches: Records
    slots: Records
    frames: Records
    #: The values whose slots are in use.
    present: NDArray[np.int32]


class OutOfSpaceError(Exception):
    """A kernel needs a larger `Space`."""


@step
def start(space: Space, size: int) -> int:
    """Make frame 0 a parent whose one branch sends every row to node 0, the root, and return that frame's depth."""
    frame, branch = space.frames[0], space.branches[0]
    frame.end = frame.unknown_end = frame.summary = frame.top = size
    frame.first_branch = frame.next_branch = 0
    frame.last_branch = 1
    frame.known = branch.weight = size
    frame.errors = 0.0
    branch.value = branch.child = branch.start = 0
    branch.end = size
    # Given a literal 0, numba would compile each step that takes a depth twice.
    return np.int64(0)  # type: ignore[return-value]


@step
def add_leaf(nodes: Records, number: int, parent: Record, value: int) -> None:
    if number == len(nodes):
        raise OutOfSpaceError
    leaf = nodes[number]
    leaf.value = value
    leaf.attribute = leaf.first_child = NONE
    leaf.label = leaf.empty_label = parent.empty_label
    leaf.next_sibling = parent.first_child
    parent.first_child = number


@step
def weigh(rows: Records, frame: Record, branch: Record, preferred: int | np.int32) -> tuple[float, int, float]:
    """A branch's weight, class and errors as a leaf. A tie goes to the `preferred` class, or else to the first."""
    share = branch.weight / frame.known
    known, unknown = branch.start, frame.summary
    total = most = 0.0
    best = NONE
    while known < branch.end or unknown < frame.top:
        weight = 0.0
        if unknown < frame.top and (known == branch.end or rows[unknown].label <= rows[known].label):
            label, weight = rows[unknown].label, rows[unknown].weight * share
            unknown += 1
        else:
            label = rows[known].label
        while known < branch.end and rows[known].label == label:
            weight += rows[known].weight
            known += 1
        total += weight
        if best == NONE or weight > most + (-TIE if label == preferred else TIE):
            best, most = label, weight
    return total, best, total - most


@step
def descend(space: Space, depth: int, branch: Record) -> None:
    """Give the next frame a branch's rows and its share of every unknown row, merged in order of class."""
    rows, frame, below = space.rows, space.frames[depth], space.frames[depth + 1]
    share = branch.weight / frame.known
    known, unknown = branch.start, frame.end
    below.node, below.start = branch.child, frame.top
    below.end = frame.top + (branch.end - known) + (frame.unknown_end - unknown)
    if below.start + 3 * (below.end - below.start) > len(rows):
        raise OutOfSpaceError
    for at in range(below.start, below.end):
        if unknown < frame.unknown_end and (known == branch.end or rows[unknown].index < rows[known].index):
            rows[at] = rows[unknown]
            rows[at].weight *= share
            unknown += 1
        else:
            rows[at] = rows[known]
            known += 1


@step
def split(space: Space, depth: int) -> None:
    """Group a frame's rows by its node's attribute, with a branch for each value present."""
    rows, slots, frame = space.rows, space.slots, space.frames[depth]
    node = space.nodes[frame.node]
    values = space.values[node.attribute]
    present = 0
    for at in range(frame.start, frame.end):
        value = values[rows[at].index]
        slot = slots[value]
        space.present[present] = value
        present += (slot.rows == 0) & (value != UNKNOWN)
        slot.rows += 1
        slot.weight += rows[at].weight
    child = node.first_child
    while child != NONE:
        slots[space.nodes[child].value].child = child
        child = space.nodes[child].next_sibling

    frame.first_branch = frame.next_branch = space.frames[depth - 1].last_branch
    frame.last_branch = frame.first_branch + present
    frame.errors = 0.0
    _lay_out_branches(space, frame)
    for at in range(frame.start, frame.end):
        slot = slots[values[rows[at].index]]
        rows[slot.rows] = rows[at]
        slot.rows += 1
    for number in range(present + 1):
        slot = slots[space.present[number] if number < present else UNKNOWN]
        slot.rows = slot.child = 0
        slot.weight = 0.0
    _summarise_unknown(rows, frame)


@step
def _lay_out_branches(space: Space, frame: Record) -> None:
    """Turn the slots in use into branches, and each slot's count of rows into the place for its next row."""
    at = frame.unknown_end = frame.end + space.slots[UNKNOWN].rows
    space.slots[UNKNOWN].rows = frame.end
    frame.known = 0.0
    for number in range(frame.first_branch, frame.last_branch):
        branch = space.branches[number]
        branch.value = space.present[number - frame.first_branch]
        slot = space.slots[branch.value]
        branch.start, branch.end, branch.weight = at, at + slot.rows, slot.weight
        # Node 0 is the root, which is nobody's child.
        branch.child = slot.child if slot.child else NONE
        slot.rows, at = at, branch.end
        frame.known += branch.weight
    frame.summary = at


@step
def _summarise_unknown(rows: Records, frame: Record) -> None:
    """With this, a branch that ends in a leaf never reads the unknown rows one by one."""
    top = frame.summary
    for at in range(frame.end, frame.unknown_end):
        if top > frame.summary and rows[top - 1].label == rows[at].label:
            rows[top - 1].weight += rows[at].weight
        else:
            rows[top] = rows[at]
            top += 1
    frame.top = top
