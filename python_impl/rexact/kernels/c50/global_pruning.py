"""Global pruning: the tests that do least go, until the error has risen by its standard error."""

import math

import numpy as np

from rexact.kernels.arrays import Ints32
from rexact.kernels.c50.entropy import heaviest, single
from rexact.kernels.c50.fractional_routing import Paths, route_training_row
from rexact.kernels.c50.layout import NONE, Data, Rows, Tree
from rexact.kernels.jit import inlined, kernel


@inlined
def _list_tests(tree: Tree, listed: Ints32, pending: Ints32) -> int:
    """List the nodes that are not leaves, parents first and right to left."""
    pending[0] = count = 0
    height = int(tree.nodes[0].column != NONE)
    while height:
        height -= 1
        at = listed[count] = pending[height]
        count += 1
        node = tree.nodes[at]
        for index in range(node.first_child, node.first_child + node.branches):
            if tree.nodes[index].column != NONE:
                pending[height] = index
                height += 1
    return count


@inlined
def _error_as_leaf(tree: Tree, at: int) -> float:
    return single(tree.nodes[at].weight - single(tree.totals[at, tree.nodes[at].label]))


@inlined
def _count_errors(tree: Tree, tests: Ints32) -> None:
    for k in range(len(tests) - 1, -1, -1):
        node = tree.nodes[tests[k]]
        node.error = node.leaves = 0
        node.tests, node.rank = 1, k
        for index in range(node.first_child, node.first_child + node.branches):
            child = tree.nodes[index]
            if child.column == NONE:
                child.leaves, child.tests = child.weight > 0.001, 0
                child.error = _error_as_leaf(tree, index) if child.leaves else 0.0
            node.error += child.error
            node.leaves += child.leaves
            node.tests += child.tests


@inlined
def _cost(tree: Tree, at: int) -> float:
    return single(_error_as_leaf(tree, at) - tree.nodes[at].error)


@inlined
def _rate(tree: Tree, at: int, budget: float) -> float:
    """The errors that making this node a leaf adds for each leaf that it saves; infinite if it may not be."""
    node, cost = tree.nodes[at], _cost(tree, at)
    return cost / (node.leaves - 1) if node.weight > 0.1 and cost <= budget else np.inf


@inlined
def _cheapest(tree: Tree, tests: Ints32, budget: float, chosen: Ints32) -> int:
    """List the tests of the lowest rate, except those beneath another of them, and count them."""
    lowest, count = np.inf, 0
    for k in range(len(tests) - 1, -1, -1):
        rate = _rate(tree, tests[k], budget)
        if rate > lowest or rate == np.inf:
            continue
        if rate < lowest:
            # Only the record is rounded, so a rate such as 2/3 never ties with itself, and one of 1/2 does.
            lowest, count = single(rate), 0
        while count and _lies_beneath(tree, chosen[count - 1], tests[k]):
            count -= 1
        chosen[count] = tests[k]
        count += 1
    return count


@inlined
def _lies_beneath(tree: Tree, at: int, other: int) -> bool:
    node, above = tree.nodes[at], tree.nodes[other]
    return bool(above.rank <= node.rank < above.rank + above.tests)


@inlined
def _cut_off(tree: Tree, at: int) -> float:
    cost, saved = _cost(tree, at), tree.nodes[at].leaves - 1
    tree.nodes[at].column = NONE
    while at != NONE:
        node = tree.nodes[at]
        node.error += cost
        node.leaves -= saved
        at = node.parent
    return cost


@inlined
def _drop_cut_off(tree: Tree, tests: Ints32) -> int:
    count = 0
    for k in range(len(tests)):
        node = tree.nodes[tests[k]]
        if node.parent != NONE and tree.nodes[node.parent].column == NONE:
            node.column = NONE
        tests[count] = tests[k]
        count += node.column != NONE
    return count


@inlined
def _training_error(data: Data, tree: Tree, rows: Rows, paths: Paths, tests: Ints32) -> float:
    """Where rows are divided among leaves, the leaves' errors do not add up to the tree's."""
    divides_rows = False
    for k in range(len(tests)):
        divides_rows |= data.columns[tree.nodes[tests[k]].column].has_missing
    if not divides_rows:
        return np.float64(tree.nodes[0].error)
    error = 0.0
    for row in range(len(data.labels)):
        route_training_row(data, tree, row, paths)
        error += rows.weights[row] * (heaviest(paths.shares) != data.labels[row])
    return error


@kernel
def prune_globally(data: Data, tree: Tree, rows: Rows, paths: Paths, listed: Ints32, chosen: Ints32) -> None:
    tests = listed[: _list_tests(tree, listed, chosen)]
    _count_errors(tree, tests)
    error = _training_error(data, tree, rows, paths, tests)
    budget = math.sqrt(error * (1 - error / len(data.labels)))
    while budget > 0:
        count = _cheapest(tree, tests, budget, chosen)
        cost = 0.0
        for k in range(count):
            cost += _cost(tree, chosen[k])
        if count == 0 or cost > budget:
            break
        for k in range(count):
            budget -= _cut_off(tree, chosen[k])
        tests = tests[: _drop_cut_off(tree, tests)]
