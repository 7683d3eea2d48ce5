"""The nodes of a tree, and the way of a row through them."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.intrinsics import choose
from rexact.kernels.jit import inlined, step, view

_ROWS_IN_CACHE = 1024


class Nodes(NamedTuple):
    """One tree or several, each breadth first and numbered from its own root."""

    left: Words  # the left child, which the right one follows; 0 for a leaf
    column: Words
    cut: Doubles  # a threshold, the set of levels that go left, or a leaf's prediction


class Descent(NamedTuple):
    leaves: Words  # the result, by row
    rows: Words  # the rows still on their way
    at: Words


def new_nodes(capacity: int) -> Nodes:
    return Nodes(np.empty(capacity, np.uint32), np.empty(capacity, np.uint32), np.empty(capacity))


def new_descent(size: int) -> Descent:
    return Descent(*np.empty((3, size), np.uint32))


@view
def nodes_from(nodes: Nodes, root: int) -> Nodes:
    return Nodes(nodes.left[root:], nodes.column[root:], nodes.cut[root:])


@inlined
def _move_down(
    tree: Nodes, x: Doubles2D, levels: Ints, has_factors: bool, moving: int, descent: Descent
) -> int:
    """Move each row one step, so that none waits for a branch. Returns how many are not yet at a leaf."""
    kept = 0
    for i in range(moving):
        row, node = descent.rows[i], descent.at[i]
        value, cut = x[row, tree.column[node]], tree.cut[node]
        goes_right = value > cut
        if has_factors:
            is_factor = levels[tree.column[node]] > 0
            goes_right = choose(is_factor, int(cut) >> (int(value) & 63) & 1 == 0, goes_right)
        child = np.uint32(tree.left[node] + goes_right)
        descent.leaves[row] = child
        descent.rows[np.uintp(kept)], descent.at[np.uintp(kept)] = row, child
        kept += tree.left[child] != 0
    return kept


@step
def descend(tree: Nodes, x: Doubles2D, levels: Ints, rows: Words, descent: Descent) -> None:
    """Find the leaf of each of `rows`."""
    has_factors = False
    for column in range(len(levels)):
        has_factors |= levels[column] > 0
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        block = rows[start : start + _ROWS_IN_CACHE]
        for i in range(len(block)):
            descent.rows[i], descent.at[i], descent.leaves[block[i]] = block[i], 0, 0
        moving = len(block) if tree.left[0] else 0
        while moving:
            moving = _move_down(tree, x, levels, has_factors, moving, descent)
