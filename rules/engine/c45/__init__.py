"""C4.5 release 8 on nominal attributes: `grow(data).pruned(0.25)`. Importing this package loads numba."""

from rules.engine.c45.tree import Data, Leaf, Node, Tree, grow, warm_up

__all__ = ["Data", "Leaf", "Node", "Tree", "grow", "warm_up"]
