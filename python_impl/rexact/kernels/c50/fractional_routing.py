"""The class shares that a finished tree gives one row, which may lack some of the values tested."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints32, Records, Singles
from rexact.kernels.c50.entropy import clear, single
from rexact.kernels.c50.layout import EMPTY, NONE, Data, Tree
from rexact.kernels.jit import inlined, step

_ROOT = 0
# At a test of a number, a smaller fraction of a row goes no further.
LEAST_IN_TRAINING, LEAST_IN_PREDICTION = 0.01, 1e-6


class Paths(NamedTuple):
    """Working space for one row."""

    is_numeric: Flags  # by column
    is_used: Flags  # by column: set when a test finds the row's value
    codes: Doubles  # by column, of a training row
    shares: Doubles  # by class
    pending: Ints32  # with room for every node
    fractions: Doubles  # of the row, at each pending node


def new_paths(is_numeric: Flags, classes: int, nodes: int) -> Paths:
    by_column = np.zeros(len(is_numeric), np.bool_), np.empty(len(is_numeric))
    return Paths(is_numeric, *by_column, np.empty(classes), np.empty(nodes, np.int32), np.empty(nodes))


@inlined
def add_leaf(nodes: Records, totals: Doubles2D, at: int, fraction: float, shares: Doubles) -> float:
    """Returns the weight behind the shares that were added. An empty leaf defers to its parent."""
    deciding = nodes[at].parent if nodes[at].weight < EMPTY else at
    weight = np.float64(nodes[deciding].weight)
    for label in range(len(shares)):
        shares[label] += single(single(fraction * single(totals[deciding, label])) / weight)
    return single(fraction * weight)


@step
def route(
    nodes: Records,
    totals: Doubles2D,
    level_maps: Ints32,
    top: int,
    values: Doubles | Singles,
    least_fraction: float,
    paths: Paths,
) -> float:
    """Fill in `paths.shares` for a row that has reached `top`, and return the weight behind them."""
    clear(paths.shares)
    paths.pending[0], paths.fractions[0] = top, 1.0
    height, weight = 1, 0.0
    while height:
        height -= 1
        at, fraction = paths.pending[height], paths.fractions[height]
        node = nodes[at]
        if node.column == NONE:
            weight += add_leaf(nodes, totals, at, fraction, paths.shares)
            continue
        value = values[node.column]
        if np.isnan(value):
            for index in range(node.first_child + node.branches - 1, node.first_child - 1, -1):
                if nodes[index].weight > EMPTY:
                    paths.pending[height] = index
                    paths.fractions[height] = single(single(fraction * nodes[index].weight) / node.weight)
                    height += 1
            continue
        paths.is_used[node.column] = True
        if fraction >= least_fraction or not paths.is_numeric[node.column]:
            branch = value > node.cut if node.level_map == NONE else level_maps[node.level_map + int(value)]
            paths.pending[height] = node.first_child + branch
            height += 1
    return weight


@step
def route_training_row(data: Data, tree: Tree, row: int, paths: Paths) -> None:
    for column in range(len(data.columns)):
        code = data.codes[column, row]
        paths.codes[column] = np.nan if code == data.columns[column].size else code
    route(tree.nodes, tree.totals, tree.level_maps, int(_ROOT), paths.codes, LEAST_IN_TRAINING, paths)
