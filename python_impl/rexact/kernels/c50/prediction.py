"""Sending new rows down saved trees."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32, Singles
from rexact.kernels.c50.entropy import inlined, single
from rexact.kernels.c50.layout import NONE, Records
from rexact.kernels.jit import kernel

SAVED_NODE = np.dtype(
    [
        ("column", np.int32),
        ("threshold", np.float32),
        ("level_map", np.int32),
        ("first_child", np.int32),
        ("label", np.int32),
        ("confidence", np.float64),
    ],
    align=True,
)


class SavedTrees(NamedTuple):
    """The trees of a model, end to end."""

    nodes: Records
    level_maps: Ints32


@inlined
def _leaf(trees: SavedTrees, root: int, row: Singles) -> int:
    at = root
    while trees.nodes[np.uint32(at)].column != NONE:
        node = trees.nodes[np.uint32(at)]
        value = row[np.uint32(node.column)]
        if node.level_map == NONE:
            at = node.first_child + (value > node.threshold)
        else:
            at = node.first_child + trees.level_maps[node.level_map + int(value)]
    return at


@kernel
def find_leaves(trees: SavedTrees, x: Singles, leaves: Ints32) -> None:
    """In the first tree."""
    for row in range(len(x)):
        leaves[row] = _leaf(trees, 0, x[row])


@kernel
def add_votes(trees: SavedTrees, root: int, x: Singles, tallies: Doubles, grand_totals: Doubles) -> None:
    for row in range(len(x)):
        leaf = trees.nodes[_leaf(trees, root, x[row])]
        tallies[row, leaf.label] = single(tallies[row, leaf.label] + leaf.confidence)
        grand_totals[row] += leaf.confidence
