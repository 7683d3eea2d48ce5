"""Grow one classification tree."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Ints32, Words
from rexact.kernels.forest.argmax import NONE, argmax_rows
from rexact.kernels.forest.class_factor import LevelSets, new_level_sets, search_factor
from rexact.kernels.forest.class_numeric import (
    Classes,
    Node,
    count_groups,
    count_of,
    estimate_counts,
    search_counts,
    search_rows,
    with_exact_score,
)
from rexact.kernels.forest.estimates import UNCLEAR
from rexact.kernels.forest.grouping import order_rows
from rexact.kernels.forest.growth import (
    Growth,
    Split,
    cut_of,
    draw_predictor,
    partition,
    record_split,
    rows_of,
)
from rexact.kernels.forest.tree import Nodes
from rexact.kernels.generator import skip
from rexact.kernels.intrinsics import choose, keep_rolled, signed
from rexact.kernels.jit import inlined, step, view


class Classification(NamedTuple):
    classes: Classes
    level_sets: LevelSets
    is_leaf: Flags
    labels: Ints32  # by node


def new_classification(y: Words, weights: Doubles, growth: Growth) -> Classification:
    count, nodes = len(weights), growth.limits.nodes
    work = np.empty(len(y)), np.empty((nodes, count)), np.empty(count), np.empty(count)
    deviation = float(np.abs(weights - 1.0).max()) if growth.limits.shortcuts else np.inf
    classes = Classes(
        y, weights, deviation == 0, deviation <= 2.0**-51, 63 // count, *work, growth.state.copy()
    )
    return Classification(classes, new_level_sets(count), np.empty(nodes, bool), np.empty(nodes, np.int32))


@inlined
def _total_rows(classes: Classes, node: int, rows: Words) -> None:
    for label in range(len(classes.weights)):
        keep_rolled()
        classes.totals[node, label] = 0.0
    for i in range(len(rows)):
        keep_rolled()
        classes.totals[node, classes.y[rows[i]]] += classes.row_weights[rows[i]]


@inlined
def _weigh_sample(growth: Growth, classes: Classes) -> None:
    for row in range(len(classes.y)):
        classes.row_weights[row] = growth.bag.times[row] if classes.is_unweighted else 0
        growth.amounts[row] = signed(growth.bag.times[row]) << classes.count_bits * classes.y[row]
    if classes.is_unweighted:
        _total_rows(classes, 0, rows_of(growth, 0))
        return
    _total_rows(classes, 0, growth.rows[:0])
    for row in growth.bag.drawn:  # repeated addition rounds differently from a product
        classes.row_weights[row] += classes.weights[classes.y[row]]
        classes.totals[0, classes.y[row]] += classes.weights[classes.y[row]]


@view
def _describe(growth: Growth, classes: Classes, node: int) -> Node:
    totals, weight, squares, counts = classes.totals[node], 0.0, 0.0, 0
    can_pack = classes.is_countable
    for label in range(len(totals)):
        keep_rolled()
        weight += totals[label]
        squares += totals[label] * totals[label]
        can_pack &= totals[label] + 0.5 < 1 << classes.count_bits
        counts += int(totals[label] + 0.5) << classes.count_bits * label
    # With u = 2^-53, a sum of weights is within u W^2 of its count. R's running sums of squares, and ours,
    # are then within 16 u W^3 in all, and each is divided by at least 1.
    margin = 2.0**-46 * weight * weight * weight
    return Node(rows_of(growth, node), totals, weight, squares, counts if can_pack else 0, margin)


@inlined
def _search(growth: Growth, task: Classification, node: Node) -> Split:
    classes, best, is_estimate = task.classes, Split(NONE, -np.inf, 0, 0, 0.0), False
    for turn in range(growth.limits.mtry):
        column = draw_predictor(growth, turn)
        if growth.columns.levels[column]:
            found = search_factor(growth, classes, task.level_sets, node, column)
            if is_estimate and found.score >= best.score - node.margin:
                best, is_estimate = with_exact_score(growth, classes, node, best), False
            best = found if found.score > best.score else best
            continue
        if node.counts:
            count = count_groups(growth, node, column)
            if classes.is_unweighted:
                best = search_counts(growth, classes, node, column, count, best)
                continue
            found, leads = estimate_counts(growth, classes, node, column, count, best)
            if leads != UNCLEAR:
                skip(growth.state, leads)
                best, is_estimate = found, is_estimate | (leads > 0)
                continue
        if is_estimate:
            best, is_estimate = with_exact_score(growth, classes, node, best), False
        best = search_rows(growth, classes, node, column, best, growth.state)
    # R's rounding errors would show in the eleventh digit of so small an importance.
    if is_estimate and growth.impurity[best.column] < 2.0**-14 * node.weight * node.weight:
        return with_exact_score(growth, classes, node, best)
    return best


@inlined
def _order_children(growth: Growth, left: int, column: int) -> None:
    """Weighted sums follow R's lists: in the column's order or, for a factor, in the parent's."""
    if growth.columns.levels[column]:
        rows = rows_of(growth, left + 1)
        for i in range(len(rows) // 2):
            keep_rolled()
            rows[i], rows[len(rows) - 1 - i] = rows[len(rows) - 1 - i], rows[i]
        return
    rows = growth.rows[growth.start[left] : growth.end[left + 1]]
    order_rows(growth.groups, growth.columns.positions[column], rows, growth.numbers)
    for i in range(len(rows)):
        rows[i] = growth.groups.totals[i]


@inlined
def _divide(growth: Growth, task: Classification, tree: Nodes, number: int, left: int) -> bool:
    """Search a node, and split it if there is any candidate."""
    classes = task.classes
    node = _describe(growth, classes, number)
    split = _search(growth, task, node)
    if split.column == NONE:
        return False
    growth.impurity[split.column] += max(0.0, split.score - node.squares / node.weight)
    left_counts = partition(growth, number, left, split, False)
    record_split(tree, number, left, split.column, cut_of(growth, split))
    if classes.is_unweighted and node.counts:
        for label in range(len(node.totals)):
            keep_rolled()
            classes.totals[left, label] = count_of(left_counts, label, classes.count_bits)
            classes.totals[left + 1, label] = count_of(node.counts - left_counts, label, classes.count_bits)
        return True
    if not classes.is_unweighted:
        _order_children(growth, left, split.column)
    for child in range(left, left + 2):
        _total_rows(classes, child, rows_of(growth, child))
    return True


@inlined
def _is_mixed(totals: Doubles) -> bool:
    weight = heaviest = 0.0
    for label in range(len(totals)):
        keep_rolled()
        weight += totals[label]
        heaviest = totals[label] if totals[label] > heaviest else heaviest
    return heaviest != weight


@inlined
def _label_leaves(growth: Growth, task: Classification, tree: Nodes, nodes: int) -> None:
    """Shares of levels that differ only by rounding can leave a leaf empty, and so perhaps unlabelled."""
    for node in range(nodes):
        task.is_leaf[node] = tree.left[node] == 0
    argmax_rows(task.classes.totals, task.is_leaf, task.labels[:nodes], growth.state, True)
    for node in range(nodes):
        tree.cut[node] = choose(tree.left[node] == 0, float(task.labels[node]), tree.cut[node])


@step
def grow_class_tree(growth: Growth, task: Classification, tree: Nodes) -> int:
    """Grow a tree on the sample at the root. Returns the number of nodes."""
    _weigh_sample(growth, task.classes)
    tree.left[0] = tree.column[0] = 0
    queue, visited, queued, nodes = growth.queue, 0, 1, 1
    queue[0] = 0
    while visited < queued and nodes + 2 <= growth.limits.nodes:
        visited += 1
        if _divide(growth, task, tree, queue[visited - 1], nodes):
            for child in (nodes, nodes + 1):
                is_large = growth.end[child] - growth.start[child] > growth.limits.nodesize
                queue[queued] = child
                queued += is_large & _is_mixed(task.classes.totals[child])
            nodes += 2
    _label_leaves(growth, task, tree, nodes)
    return nodes
