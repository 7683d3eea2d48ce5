"""Global pruning: the tests that do least go, until the error has risen by its standard error."""

import math

import numpy as np

from rexact.kernels.arrays import Ints32
from rexact.kernels.c50.entropy import inlined, single
from rexact.kernels.c50.layout import NONE, Tree
from rexact.kernels.jit import kernel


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
        for index in range(node.first_child, node.first_child + node.branches):
            child = tree.nodes[index]
            if child.column == NONE:
                child.leaves = child.weight > 0.001
                child.error = _error_as_leaf(tree, index) if child.leaves else 0.0
            node.error += child.error
            node.leaves += child.leaves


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
    return bool(above.start <= node.start and node.stop <= above.stop)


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


@kernel
def prune_globally(tree: Tree, rows: int, listed: Ints32, chosen: Ints32) -> None:
    tests = listed[: _list_tests(tree, listed, chosen)]
    _count_errors(tree, tests)
    error = np.float64(tree.nodes[0].error)
    budget = math.sqrt(error * (1 - error / rows))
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
