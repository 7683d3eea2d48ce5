"""Grow regression trees one after another, with their out-of-bag estimates and importance."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.forest.growth import Growth, draw_root
from rexact.kernels.forest.permutation import (
    Permutation,
    add_loss,
    restore_predictor,
    shuffle,
    trace_predictors,
)
from rexact.kernels.forest.regression_exact import running_mean
from rexact.kernels.forest.regression_tree import Regression, grow_regression_tree
from rexact.kernels.forest.tree import Nodes, descend, nodes_from
from rexact.kernels.jit import inlined, kernel, step


class Estimates(NamedTuple):
    """Each row's mean prediction by the trees that left it out."""

    means: Doubles
    times: Ints
    squared_errors: Doubles


def new_estimates(size: int) -> Estimates:
    return Estimates(np.zeros(size), np.zeros(size, np.int64), np.zeros(size))


@inlined
def _update_estimates(estimates: Estimates, y: Doubles, tree: Nodes, rows: Words, leaves: Words) -> float:
    """Returns the mean squared error so far."""
    for i in range(len(rows)):
        row = rows[i]
        mean = running_mean(estimates.means[row], estimates.times[row], tree.cut[leaves[row]])
        estimates.means[row], estimates.squared_errors[row] = mean, (y[row] - mean) * (y[row] - mean)
        estimates.times[row] += 1
    total, count = 0.0, 0
    for i in range(len(y)):
        total += estimates.squared_errors[i]
        count += estimates.times[i] > 0
    return total / count


@inlined
def _add_squared_errors(total: float, y: Doubles, tree: Nodes, rows: Words, leaves: Words) -> float:
    for i in range(len(rows)):
        error = tree.cut[leaves[rows[i]]] - y[rows[i]]
        total += error * error
    return total


@step
def _permute(growth: Growth, permutation: Permutation, y: Doubles, tree: Nodes, rows: Words) -> None:
    intact = _add_squared_errors(0.0, y, tree, rows, growth.descent.leaves)
    for column in range(len(permutation.is_used)):
        if permutation.is_used[column]:
            total = 0.0
            for _ in range(permutation.rounds):
                shuffle(growth, permutation, tree, rows, column)
                total = _add_squared_errors(total, y, tree, rows, permutation.descent.leaves)
            restore_predictor(growth, permutation, rows, column)
            add_loss(permutation, column, 0, (total / permutation.rounds - intact) / len(rows))


@kernel
def grow_regression_trees(
    growth: Growth,
    task: Regression,
    estimates: Estimates,
    permutation: Permutation,
    store: Nodes,
    sizes: Ints,
    errors: Doubles2D,
) -> int:
    """Fill `store` with a tree for each of `sizes`, and note the error after each. Returns their number."""
    used = 0
    for number in range(len(sizes)):
        tree, left_out = nodes_from(store, used), growth.bag.left_out[: draw_root(growth)]
        sizes[number] = grow_regression_tree(growth, task, tree)
        used += sizes[number]
        descend(tree, growth.columns.x, growth.columns.levels, left_out, growth.descent)
        errors[number, 0] = _update_estimates(estimates, task.y, tree, left_out, growth.descent.leaves)
        if permutation.rounds:
            trace_predictors(permutation, tree, sizes[number])
            _permute(growth, permutation, task.y, tree, left_out)
    return len(sizes)
