"""Sending rows down a tree."""

import math
from typing import Annotated, Any

from rexact.kernels.arrays import Doubles, Doubles2D, Ints
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.rpart.structures import Tree
from rexact.kernels.trees.lists import NEITHER, Sides, row_of


@inlined
def _side_of(split: Any, value: float, directions: Sides) -> int:
    if math.isnan(value):
        return NEITHER
    if split.directions >= 0:
        return int(directions[row_of(split.directions + int(value) - 1)])
    return int(split.low_side ^ (value >= split.threshold))


@inlined
def first_surrogate(node: Any, x: Doubles2D, row: Any, tree: Tree) -> tuple[int, int]:
    """The side that the first surrogate to direct the row gives it, and that surrogate."""
    first = node.first_split + 1 + node.competitors
    for place in range(first, first + node.surrogates):
        side = _side_of(tree.splits[place], x[tree.splits[place].column, row], tree.directions)
        if side != NEITHER:
            return side, place
    return NEITHER, 0


@inlined
def child_of(place: int, x: Doubles2D, row: int, tree: Tree, uses_surrogates: bool) -> int:
    """0 if the row can go no further."""
    node = tree.nodes[row_of(place)]
    if node.right == 0:
        return 0
    primary = tree.splits[row_of(node.first_split)]
    side = _side_of(primary, x[row_of(primary.column), row], tree.directions)
    if side == NEITHER:
        if uses_surrogates:
            side = first_surrogate(node, x, row, tree)[0]
        if side == NEITHER:
            side = node.fallback
        if side == NEITHER:
            return 0
    return int(place + 1 + side * (node.right - place - 1))


@kernel
def find_nodes(
    x: Doubles2D | Annotated[Doubles, 2, "F"], tree: Tree, uses_surrogates: bool, ends: Ints
) -> None:
    """The node at which each row ends. `x` has a row for each predictor."""
    for row in range(len(ends)):
        place, child = 0, child_of(0, x, row, tree, uses_surrogates)
        while child:
            place, child = child, child_of(child, x, row, tree, uses_surrogates)
        ends[row] = place
