"""The search of a classification node along a numeric predictor."""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.forest.argmax import NONE, Argmax, make_pending_draws, new_argmax, offer, offer_lanes
from rexact.kernels.forest.estimates import draws_of, new_estimate, weigh_lanes
from rexact.kernels.forest.grouping import group_rows, order_rows
from rexact.kernels.forest.growth import Growth, Split
from rexact.kernels.intrinsics import choose, keep_rolled
from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.eight import LANES, load
from rexact.kernels.simd.operations import lane, running_sum

LIGHTEST_SIDE = 1e-5


class Classes(NamedTuple):
    y: Words
    weights: Doubles  # by class
    is_unweighted: bool  # every weight is exactly 1, so that no sum depends on its order
    is_countable: bool  # every weight is 1 but for rounding, so that counts estimate the scores
    count_bits: int  # counts are packed into one integer, with this many bits for each class
    row_weights: Doubles  # by row: its class's weight, added once for each draw
    totals: Doubles2D  # by node and class
    left: Doubles  # by class
    right: Doubles
    spare_state: Words  # for searches whose draws have been made already


class Node(NamedTuple):
    """The node being searched."""

    rows: Words
    totals: Doubles
    weight: float
    squares: float  # the sum of the squared totals
    counts: int  # the packed totals, or 0 if they cannot be packed
    margin: float  # twice the most by which a score from counts can differ from R's


@inlined
def count_of(counts: Any, label: int, bits: int) -> Any:
    return counts >> bits * label & ~(-1 << bits)


@inlined
def with_class(sums: tuple[Any, Any, Any], left: Any, total: float) -> tuple[Any, Any, Any]:
    """Add a class to the weight on the left and to each side's sum of squares."""
    return sums[0] + left, sums[1] + left * left, sums[2] + (total - left) * (total - left)


@inlined
def score_of(sums: tuple[Any, Any, Any], node: Node) -> Any:
    return sums[1] / sums[0] + sums[2] / (node.weight - sums[0])


@inlined
def _score_counts(counts: Any, node: Node, bits: int) -> Any:
    """The score of sending packed counts left: one integer, or lanes of them."""
    # Adding -0, unlike 0, compiles to nothing.
    first = with_class((-0.0, -0.0, -0.0), count_of(counts, 0, bits) * 1.0, node.totals[0])
    sums = with_class(first, count_of(counts, 1, bits) * 1.0, node.totals[1])
    for label in range(2, len(node.totals)):
        keep_rolled()
        sums = with_class(sums, count_of(counts, label, bits) * 1.0, node.totals[label])
    return score_of(sums, node)


@inlined
def _score_groups(growth: Growth, classes: Classes, node: Node, first: int, carried: int) -> tuple[Any, int]:
    """The scores of cutting after each group from `first` on, and the counts up to the last of them."""
    left = running_sum(load(growth.groups.totals, first)) + carried
    return _score_counts(left, node, classes.count_bits), lane(left, LANES - 1)


@inlined
def _scan_rows(
    order: Ints, classes: Classes, node: Node, codes: Words, argmax: Argmax, state: Words
) -> Argmax:
    """Move the rows left one by one in the column's order, with R's running sums. A candidate is a place."""
    left, right = classes.left, classes.right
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
            argmax = offer(argmax, score, i, state, True)
    return argmax


@inlined
def _better(best: Split, column: int, score: float, leader: int, below: int, above: int) -> Split:
    leads = leader != NONE
    route, beyond = choose(leads, below, best.route), choose(leads, above, best.above)
    return Split(choose(leads, column, best.column), score, route, beyond, best.cut)


@inlined
def count_groups(growth: Growth, node: Node, column: int) -> int:
    columns = growth.columns
    return group_rows(growth.groups, columns.codes[column], columns.spans[column], node.rows, growth.amounts)


@inlined
def search_counts(
    growth: Growth, classes: Classes, node: Node, column: int, count: int, best: Split
) -> Split:
    """The better of `best` and the cuts between `count` groups. With no weights, every sum is exact."""
    groups, argmax, carried = growth.groups, new_argmax(best.score), 0
    if growth.columns.spans[column] > 2:
        for first in range(0, count - 1, LANES):
            keep_rolled()
            scores, carried = _score_groups(growth, classes, node, first, carried)
            argmax = offer_lanes(argmax, scores, first, count - 1, growth.state)
    elif count == 2:
        argmax = offer(
            argmax, _score_counts(groups.totals[0], node, classes.count_bits), 0, growth.state, True
        )
    make_pending_draws(argmax, growth.state)
    place = np.uintp(max(argmax.leader, 0))
    return _better(best, column, argmax.best, argmax.leader, groups.keys[place], groups.keys[place + 1])


@inlined
def estimate_counts(
    growth: Growth, classes: Classes, node: Node, column: int, count: int, best: Split
) -> tuple[Split, int]:
    """Likewise for weights that are nearly 1, with the draws that R ignores on its way, or UNCLEAR."""
    keys, estimate, carried = growth.groups.keys, new_estimate(best.score), 0
    for first in range(0, count - 1, LANES):
        keep_rolled()
        scores, carried = _score_groups(growth, classes, node, first, carried)
        estimate = weigh_lanes(estimate, scores, first, count - 1, node.margin)
    place = np.uintp(max(estimate.leader, 0))
    return _better(best, column, estimate.best, estimate.leader, keys[place], keys[place + 1]), draws_of(
        estimate
    )


@inlined
def search_rows(
    growth: Growth, classes: Classes, node: Node, column: int, best: Split, state: Words
) -> Split:
    """The better of `best` and this predictor's splits, for any weights."""
    order, codes = growth.groups.totals, growth.columns.codes[column]
    order_rows(growth.groups, growth.columns.positions[column], node.rows, growth.numbers)
    argmax = make_pending_draws(_scan_rows(order, classes, node, codes, new_argmax(best.score), state), state)
    place = np.uintp(max(argmax.leader, 0))
    return _better(best, column, argmax.best, argmax.leader, codes[order[place]], codes[order[place + 1]])


@step
def with_exact_score(growth: Growth, classes: Classes, node: Node, split: Split) -> Split:
    unscored = Split(split.column, -np.inf, 0, 0, 0.0)
    score = search_rows(growth, classes, node, split.column, unscored, classes.spare_state).score
    return Split(split.column, score, split.route, split.above, split.cut)
