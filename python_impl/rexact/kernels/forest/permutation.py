"""Permutation importance: where a tree's out-of-bag rows land once a predictor is shuffled among them."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles2D, Flags, Ints, Words
from rexact.kernels.forest.growth import Growth
from rexact.kernels.forest.tree import Descent, Nodes, descend, new_descent
from rexact.kernels.jit import inlined, step
from rexact.kernels.sampling import index_below


class Permutation(NamedTuple):
    rounds: int  # shuffles of each predictor; 0 if no importance is wanted
    x: Doubles2D  # a copy of the predictors, to shuffle
    is_used: Flags  # by predictor
    tested: Ints  # by node: a bit for each predictor on the way to it, modulo 64
    affected: Words
    descent: Descent
    losses: Doubles2D  # by predictor and measure: the sum over the trees
    squared_losses: Doubles2D


def new_permutation(growth: Growth, rounds: int, measures: int) -> Permutation:
    x = growth.columns.x.copy() if rounds else np.empty((0, 0))
    size, count = x.shape
    tested = np.zeros(growth.limits.nodes, np.int64)
    work = np.empty(count, bool), tested, np.empty(size, np.uint32), new_descent(size)
    return Permutation(rounds, x, *work, *np.zeros((2, count, measures)))


@step
def trace_predictors(permutation: Permutation, tree: Nodes, nodes: int) -> None:
    for column in range(len(permutation.is_used)):
        permutation.is_used[column] = False
    for node in range(nodes):
        left = tree.left[node]
        if left:
            permutation.is_used[tree.column[node]] = True
            tested = permutation.tested[node] | 1 << (tree.column[node] & 63)
            permutation.tested[left] = permutation.tested[left + 1] = tested


@inlined
def shuffle(growth: Growth, permutation: Permutation, tree: Nodes, rows: Words, column: int) -> None:
    """Shuffle a predictor among the rows, once more, and find their leaves."""
    values, affected = permutation.x[:, column], 0
    for i in range(len(rows) - 1, -1, -1):
        row, other = rows[np.uintp(i)], rows[np.uintp(index_below(growth.state, i + 1, True))]
        values[row], values[other] = values[other], values[row]
        # A row stays in its leaf unless its value changed and is tested on its way.
        leaf = permutation.descent.leaves[row] = growth.descent.leaves[row]
        has_changed = values[row] != growth.columns.x[row, column]
        permutation.affected[np.uintp(affected)] = row
        affected += has_changed & (permutation.tested[leaf] >> (column & 63) & 1)
    descend(tree, permutation.x, growth.columns.levels, permutation.affected[:affected], permutation.descent)


@inlined
def restore_predictor(growth: Growth, permutation: Permutation, rows: Words, column: int) -> None:
    for i in range(len(rows)):
        permutation.x[rows[i], column] = growth.columns.x[rows[i], column]


@inlined
def add_loss(permutation: Permutation, column: int, measure: int, loss: float) -> None:
    permutation.losses[column, measure] += loss
    permutation.squared_losses[column, measure] += loss * loss
