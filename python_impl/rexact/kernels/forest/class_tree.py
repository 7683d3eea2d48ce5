"""Grow one classification tree."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32, Words
from rexact.kernels.forest.class_factor import LevelSets, new_level_sets, search_factor
from rexact.kernels.forest.class_numeric import (
    COUNT_BITS,
    PACKED_CLASSES,
    Classes,
    Node,
    count_of,
    search_numeric,
)
from rexact.kernels.forest.contest import NOBODY, elect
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
from rexact.kernels.forest.machine import called, choose, inlined, keep_rolled, view
from rexact.kernels.forest.tree import Nodes


class Classification(NamedTuple):
    classes: Classes
    level_sets: LevelSets
    labels: Ints32  # by node


def new_classification(y: Words, weights: Doubles, growth: Growth) -> Classification:
    count, nodes = len(weights), growth.limits.nodes
    work = np.empty(len(y)), np.empty((nodes, count)), np.empty(count), np.empty(count)
    classes = Classes(y, weights, bool((weights == 1.0).all()), *work)
    return Classification(classes, new_level_sets(count), np.empty(nodes, np.int32))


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
    if classes.is_unweighted:
        for row in range(len(classes.y)):
            classes.row_weights[row] = growth.bag.times[row]
            growth.amounts[row] = np.int64(growth.bag.times[row]) << (COUNT_BITS * classes.y[row] & 63)
        _total_rows(classes, 0, rows_of(growth, 0))
        return
    for row in range(len(classes.y)):
        classes.row_weights[row] = 0.0
    _total_rows(classes, 0, growth.rows[:0])
    for row in growth.bag.drawn:  # repeated addition rounds differently from a product
        classes.row_weights[row] += classes.weights[classes.y[row]]
        classes.totals[0, classes.y[row]] += classes.weights[classes.y[row]]


@view
def _describe(growth: Growth, classes: Classes, node: int) -> Node:
    totals, weight, squares, counts = classes.totals[node], 0.0, 0.0, 0
    can_pack = classes.is_unweighted and len(totals) <= PACKED_CLASSES
    for label in range(len(totals)):
        keep_rolled()
        weight += totals[label]
        squares += totals[label] * totals[label]
        can_pack &= totals[label] < 1 << COUNT_BITS
        counts += int(totals[label]) << (COUNT_BITS * label & 63)
    return Node(rows_of(growth, node), totals, weight, squares, counts if can_pack else 0)


@inlined
def _search(growth: Growth, task: Classification, node: Node) -> Split:
    best = Split(NOBODY, -np.inf, 0, 0.0)
    for turn in range(growth.limits.mtry):
        column = draw_predictor(growth, turn)
        if growth.columns.levels[column]:
            found = search_factor(growth, task.classes, task.level_sets, node, column)
            best = found if found.score > best.score else best
        else:
            best = search_numeric(growth, task.classes, node, column, best)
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
    if split.column == NOBODY:
        return False
    growth.impurity[split.column] += max(0.0, split.score - node.squares / node.weight)
    left_counts, lowest_right = partition(growth, number, left, split)
    record_split(tree, number, left, split.column, cut_of(growth, split, lowest_right))
    if not node.counts:
        if not classes.is_unweighted:
            _order_children(growth, left, split.column)
        for child in range(left, left + 2):
            _total_rows(classes, child, rows_of(growth, child))
    for label in range(len(node.totals)):
        keep_rolled()
        if node.counts:
            classes.totals[left, label] = count_of(left_counts, label)
            classes.totals[left + 1, label] = count_of(node.counts - left_counts, label)
        node.totals[label] = 0.0  # so that only leaves are labelled
    return True


@inlined
def _is_mixed(totals: Doubles) -> bool:
    weight = heaviest = 0.0
    for label in range(len(totals)):
        keep_rolled()
        weight += totals[label]
        heaviest = totals[label] if totals[label] > heaviest else heaviest
    return heaviest != weight


@called
def grow_class_tree(growth: Growth, task: Classification, tree: Nodes) -> int:
    """Grow a tree on the planted sample. Returns the number of nodes."""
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
    elect(task.classes.totals, task.labels[:nodes], growth.state, True)
    for node in range(nodes):
        tree.cut[node] = choose(tree.left[node] == 0, float(task.labels[node]), tree.cut[node])
    return nodes
