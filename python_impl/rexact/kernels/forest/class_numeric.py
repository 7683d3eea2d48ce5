"""The search of a classification node along a numeric predictor."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.forest.contest import NOBODY, Contest, offer, open_contest, settle
from rexact.kernels.forest.grouping import group_rows, order_rows
from rexact.kernels.forest.growth import Growth, Split
from rexact.kernels.forest.machine import inlined, keep_rolled

LIGHTEST_SIDE = 1e-5
# If every class weighs exactly 1, the counts of a few classes fit in one integer.
PACKED_CLASSES = 4
COUNT_BITS = 16


class Classes(NamedTuple):
    y: Words
    weights: Doubles  # by class
    is_unweighted: bool  # every weight is exactly 1, so that no sum depends on its order
    row_weights: Doubles  # by row: its class's weight, added once for each draw
    totals: Doubles  # by node and class
    left: Doubles  # by class
    right: Doubles


class Node(NamedTuple):
    """The node being searched."""

    rows: Words
    totals: Doubles
    weight: float
    squares: float  # the sum of the squared totals
    counts: int  # the packed totals, or 0 if they cannot be packed


@inlined
def count_of(counts: int, label: int) -> int:
    return counts >> COUNT_BITS * label & ~(-1 << COUNT_BITS)


@inlined
def _purity(counts: int, classes: int) -> float:
    first, second = count_of(counts, 0), count_of(counts, 1)
    squares, weight = first * first + second * second, first + second
    if classes > 2:
        third, fourth = count_of(counts, 2), count_of(counts, 3)
        squares, weight = squares + third * third + fourth * fourth, weight + third + fourth
    return squares / weight


@inlined
def _scan_counts(totals: Ints, count: int, node: Node, contest: Contest, state: Words) -> Contest:
    left = 0
    for group in range(count - 1):
        keep_rolled()
        left += totals[group]
        score = _purity(left, len(node.totals)) + _purity(node.counts - left, len(node.totals))
        contest = offer(contest, score, group, state, True)
    return contest


@inlined
def _scan_rows(growth: Growth, classes: Classes, node: Node, codes: Words, contest: Contest) -> Contest:
    """Move the rows left one by one in the column's order, with R's running sums. A candidate is a code."""
    order, left, right = growth.groups.totals, classes.left, classes.right
    for label in range(len(left)):
        keep_rolled()
        left[label], right[label] = 0.0, node.totals[label]
    left_squares, right_squares, left_weight, right_weight = 0.0, node.squares, 0.0, node.weight
    for i in range(len(node.rows) - 1):
        keep_rolled()
        row, following = np.uintp(order[i]), np.uintp(order[i + 1])
        label, weight = classes.y[row], classes.row_weights[row]
        left_squares += weight * (2.0 * left[label] + weight)
        right_squares += weight * (weight - 2.0 * right[label])
        left[label] += weight
        right[label] -= weight
        left_weight += weight
        right_weight -= weight
        if codes[following] > codes[row] and left_weight > LIGHTEST_SIDE and right_weight > LIGHTEST_SIDE:
            score = left_squares / left_weight + right_squares / right_weight
            contest = offer(contest, score, np.int64(codes[row]), growth.state, True)
    return contest


@inlined
def search_numeric(growth: Growth, classes: Classes, node: Node, column: int, best: Split) -> Split:
    """The better of `best` and this predictor's splits."""
    columns, groups = growth.columns, growth.groups
    if node.counts:
        count = group_rows(groups, columns.codes[column], columns.spans[column], node.rows, growth.amounts)
        contest = _scan_counts(groups.totals, count, node, open_contest(best.score), growth.state)
        route = np.int64(groups.keys[max(contest.leader, 0)])
    else:
        order_rows(groups, columns.positions[column], node.rows, growth.numbers)
        contest = _scan_rows(growth, classes, node, columns.codes[column], open_contest(best.score))
        route = contest.leader
    settle(contest, growth.state)
    return best if contest.leader == NOBODY else Split(column, contest.best, route, np.nan)
