"""Error-based pruning, with subtree raising."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from rules.engine.c45.compiling import step
from rules.engine.c45.routing import NONE, TIE, Record, Space, add_leaf, descend, split, start, weigh

#: A simpler tree is preferred unless it is expected to make this many more errors.
MARGIN = 0.1 + TIE
# C4.5 interpolates in this table rather than take the normal quantile: 0.25 gives 0.6925, not 0.6745.
_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
_DEVIATIONS = (4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)


class Pessimism(NamedTuple):
    confidence: float
    z_squared: float


@lru_cache(64)
def deviation(confidence: float) -> float:
    return float(np.interp(confidence, _CONFIDENCES, _DEVIATIONS))


@step
def prune_nodes(space: Space, used: int, pessimism: Pessimism) -> int:
    """Prune the tree in `space.nodes[:used]` from the bottom up, and return how many nodes are then in use."""
    nodes, frames = space.nodes, space.frames
    depth = start(space, space.values.shape[1])
    while True:
        frame = frames[depth]
        if frame.next_branch == frame.last_branch:
            if depth == 0:
                return used
            if _settle(space, depth, pessimism):
                depth -= 1
                frames[depth].errors += frame.errors
            else:
                split(space, depth)
            continue

        branch = space.branches[frame.next_branch]
        frame.next_branch += 1
        if branch.child == NONE:
            # Raising has brought rows to a value that had none.
            add_leaf(nodes, used, nodes[frame.node], branch.value)
            branch.child = used
            used += 1
        node = nodes[branch.child]
        node.weight, node.label, node.errors = weigh(space.rows, frame, branch, node.label)
        if node.attribute == NONE:
            frame.errors += _expected_errors(node.weight, node.errors, pessimism)
        else:
            descend(space, depth, branch)
            depth += 1
            split(space, depth)


@step
def _settle(space: Space, depth: int, pessimism: Pessimism) -> bool:
    """Keep a node whose children are pruned, or make it a leaf, or raise its largest branch and return false."""
    frame = space.frames[depth]
    node, largest = space.nodes[frame.node], _largest_child(space, frame)
    as_tree, as_leaf = frame.errors, _expected_errors(node.weight, node.errors, pessimism)
    raised = as_leaf
    if space.nodes[largest].attribute != NONE:
        raised = _expected_if_raised(space, depth, largest, min(as_leaf, as_tree + MARGIN), pessimism)
    if as_leaf <= raised + MARGIN and as_leaf <= as_tree + MARGIN:
        node.attribute = node.first_child = NONE
        frame.errors = as_leaf
    elif raised <= as_tree + MARGIN:
        child, parent = space.nodes[largest], space.frames[depth - 1]
        node.attribute, node.first_child, node.empty_label = child.attribute, child.first_child, child.empty_label
        _, node.label, _ = weigh(space.rows, parent, space.branches[parent.next_branch - 1], child.label)
        return False
    return True


@step
def _largest_child(space: Space, frame: Record) -> int:
    """A tie goes to the last value."""
    largest = space.branches[frame.first_branch]
    for number in range(frame.first_branch + 1, frame.last_branch):
        branch = space.branches[number]
        if branch.weight > largest.weight + (-TIE if branch.value > largest.value else TIE):
            largest = branch
    return largest.child


@step
def _expected_if_raised(space: Space, top: int, child: int, enough: float, pessimism: Pessimism) -> float:
    """The errors expected if all of a frame's rows went through one child's subtree. It stops once past `enough`."""
    frame = space.frames[top]
    own_node, own_errors = frame.node, frame.errors
    frame.node = child
    split(space, top)
    errors, depth = 0.0, top
    while depth >= top and errors <= enough:
        current = space.frames[depth]
        if current.next_branch == current.last_branch:
            depth -= 1
            continue
        branch = space.branches[current.next_branch]
        current.next_branch += 1
        if branch.child == NONE or space.nodes[branch.child].attribute == NONE:
            weight, _, wrong = weigh(space.rows, current, branch, np.int32(NONE))
            errors += _expected_errors(weight, wrong, pessimism)
        else:
            descend(space, depth, branch)
            depth += 1
            split(space, depth)
    frame.node, frame.errors = own_node, own_errors
    return errors


@step
def _expected_errors(weight: float, errors: float, pessimism: Pessimism) -> float:
    """The upper confidence limit of a leaf's errors."""
    if errors >= 0.9999:
        return errors + _extra_errors(weight, errors, pessimism.z_squared)
    if_pure = weight * (1 - pessimism.confidence ** (1 / weight))
    if errors < 1e-6:
        return errors + if_pure
    return errors + if_pure + errors * (_extra_errors(weight, 1.0, pessimism.z_squared) - if_pure)


@step
def _extra_errors(weight: float, errors: float, z_squared: float) -> float:
    corrected = errors + 0.5
    if corrected >= weight - TIE:
        return 0.67 * (weight - errors)
    spread = sqrt(z_squared * (corrected * (1 - corrected / weight) + z_squared / 4))
    return weight * (corrected + z_squared / 2 + spread) / (weight + z_squared) - errors
