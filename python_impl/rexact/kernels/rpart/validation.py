"""The columns of the cp table: the size and risk of each pruned tree, and its cross-validated error."""

from typing import Any

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.rpart.routing import child_of
from rexact.kernels.rpart.structures import Criterion, Data, Nodes, Tree
from rexact.kernels.trees.lists import Sides, select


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


@kernel
def add_errors(
    training: Sides,
    thresholds: Doubles,
    data: Data,
    criterion: Criterion,
    tree: Tree,
    uses_surrogates: bool,
    totals: Doubles2D,
) -> None:
    """By threshold, `totals` has the last held-out row's error, and the sums of errors and of squares."""
    errors, sums, squares = totals[0], totals[1], totals[2]
    for row in range(len(training)):
        if not training[row]:
            _fill_errors(row, thresholds, data, criterion, tree, uses_surrogates, errors)
            for i in range(len(errors)):
                sums[i] += errors[i] * data.weights[row]
                squares[i] += errors[i] * errors[i] * data.weights[row]


@kernel
def restrict(lists: Ints2D, members: Ints, training: Sides, fold_lists: Ints2D, fold_members: Ints) -> None:
    """A fold's rows keep their order: sorting them afresh would put ties in another."""
    for column in range(len(lists)):
        select(lists[column], training, fold_lists[column])
    select(members, training, fold_members)
