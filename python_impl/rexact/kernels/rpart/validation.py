"""The columns of the cp table: the size and risk of each pruned tree, and its cross-validated error."""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.rpart.growth import OUT_OF_ROOM, grow
from rexact.kernels.rpart.routing import child_of
from rexact.kernels.rpart.structures import Criterion, Data, Limits, Nodes, Tally, Tree, Workspace
from rexact.kernels.trees.lists import Sides, row_of, select


class Folds(NamedTuple):
    of_row: Ints
    lists: Ints2D  # of all rows
    members: Ints
    training: Sides  # working space, by row
    rows: Ints
    latest: Doubles  # the last fold's alpha and weight
    totals: Doubles2D  # by pruned tree: its threshold, the last row's error, and the errors' sum and squares


@kernel
def measure_subtrees(nodes: Nodes, thresholds: Doubles, splits: Ints, risks: Doubles) -> None:
    for i in range(len(thresholds)):
        place, count, risk = 0, 0, 0.0
        while place < len(nodes):
            node = nodes[place]
            if node.right and node.complexity > thresholds[i]:
                place, count = place + 1, count + 1
            else:
                place, risk = node.end, risk + node.risk
        splits[i], risks[i] = count, risk


@inlined
def _error(node: Any, row: int, data: Data, criterion: Criterion) -> float:
    if len(data.classes):
        # R transposes the loss here.
        return float(criterion.priors[data.classes[row]] * criterion.loss[int(node.value), data.classes[row]])
    return float((data.y[row] - node.value) * (data.y[row] - node.value))


@inlined
def _fill_errors(
    row: int,
    thresholds: Doubles,
    data: Data,
    criterion: Criterion,
    tree: Tree,
    uses_surrogates: bool,
    errors: Doubles,
) -> None:
    place, error = 0, _error(tree.nodes[0], row, data, criterion)
    for i in range(len(thresholds)):
        while thresholds[i] < tree.nodes[place].complexity:
            place = child_of(place, data.x, row, tree, uses_surrogates)
            if place == 0:
                return  # R then counts the errors of the row before
            error = _error(tree.nodes[place], row, data, criterion)
        errors[i] = error


@inlined
def _hold_out(fold: int, weights: Doubles, folds: Folds, work: Workspace) -> tuple[int, float]:
    """List the other rows, and give their number and weight. Sorting afresh would reorder the ties."""
    count, weight = 0, 0.0
    for row in range(len(weights)):
        folds.training[row], folds.rows[row_of(count)] = folds.of_row[row] != fold, row
        count += folds.of_row[row] != fold
    for row in folds.rows[:count]:
        weight += weights[row_of(row)]
    for column in range(len(folds.lists)):
        select(folds.lists[column], folds.training, work.lists[column])
    select(folds.members, folds.training, work.members)
    return count, weight


@kernel
def cross_validate(
    first: int,
    last: int,
    folds: Folds,
    data: Data,
    criterion: Criterion,
    limits: Limits,
    work: Workspace,
    tally: Tally,
    tree: Tree,
) -> bool:
    """Add these folds' errors to the totals, unless a tree outgrows its arrays."""
    thresholds, errors, sums, squares = folds.totals[0], folds.totals[1], folds.totals[2], folds.totals[3]
    for fold in range(first, last):
        count, weight = _hold_out(fold, data.weights, folds, work)
        # R rescales from one fold to the next, so the rounding adds up.
        ratio = weight / folds.latest[1]
        folds.latest[0], folds.latest[1] = folds.latest[0] * ratio, weight
        for i in range(len(thresholds)):
            thresholds[i] *= ratio
        is_relative: Any = np.bool_(False)  # numba would compile `grow` again for a literal False
        size = grow(
            folds.rows[:count], folds.latest[0], is_relative, data, criterion, limits, work, tally, tree
        )[0]
        if size == OUT_OF_ROOM:
            return False
        for row in range(len(folds.training)):
            if not folds.training[row]:
                _fill_errors(row, thresholds, data, criterion, tree, limits.usesurrogate > 0, errors)
                for i in range(len(errors)):
                    sums[i] += errors[i] * data.weights[row]
                    squares[i] += errors[i] * errors[i] * data.weights[row]
    return True
