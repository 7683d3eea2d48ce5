"""The search of a classification node among the sets of a factor's levels. Ties draw nothing here."""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles2D, Ints, Words
from rexact.kernels.forest.argmax import best_before, last_lead
from rexact.kernels.forest.class_numeric import LIGHTEST_SIDE, Classes, Node, score_of, with_class
from rexact.kernels.forest.columns import MAX_LEVELS
from rexact.kernels.forest.growth import Growth, Split
from rexact.kernels.forest.random_bits import (
    BLOCK,
    RandomBits,
    bits_from,
    new_random_bits,
    read_up_to,
    stop_reading,
)
from rexact.kernels.forest.sorting import sort_keys
from rexact.kernels.generator import uniform
from rexact.kernels.intrinsics import choose, count_bits, keep_rolled, lowest_bit, signed
from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.eight import LANES, lane_numbers, load, spread
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, where

_MOST_ENUMERATED = 10
_SETS = 512
_SETS_AT_A_TIME = 16
_MOST_WITH_CEILING = 8  # levels in a node: beyond this, scoring all their sets costs more than it saves
_LIGHTEST_SET = 1e-8


class LevelSets(NamedTuple):
    table: Doubles2D  # by level and class; zero between searches
    sets: Ints
    class_levels: Ints  # by class: a bit for each level that it has in the node
    random_bits: RandomBits


def new_level_sets(classes: int) -> LevelSets:
    table, sets = np.zeros((MAX_LEVELS + LANES, classes)), np.zeros(_SETS + LANES, np.int64)
    return LevelSets(table, sets, np.zeros(classes, np.int64), new_random_bits(_SETS * MAX_LEVELS))


@inlined
def _list_all_sets(sets: Ints, movable: int) -> int:
    """The subsets of `movable` but the empty one, ascending. Returns their number."""
    count: int = (1 << count_bits(movable)) - 1
    for first in range(0, count, LANES):
        keep_rolled()
        digits, chosen, remaining = lane_numbers() + (first + 1), spread(0), movable
        while remaining:
            keep_rolled()
            chosen = chosen + ((digits & 1) << lowest_bit(remaining))
            digits, remaining = digits >> 1, remaining & remaining - 1
        store(sets, first, chosen)
    return count


@inlined
def _score_sets(work: LevelSets, node: Node, sets: Any, present: int, is_sparse: bool) -> Any:
    sums = spread(0.0), spread(0.0), spread(0.0)
    for label in range(len(node.totals)):
        left, remaining = spread(0.0), work.class_levels[label] if is_sparse else present
        if is_sparse and not remaining:
            continue
        while remaining:
            keep_rolled()
            level = lowest_bit(remaining)
            left = left + where(sets & 1 << level != 0, work.table[np.uintp(level), label], 0.0)
            remaining &= remaining - 1
        sums = with_class(sums, left, node.totals[label])
    scores = where(sums[0] > _LIGHTEST_SET, score_of(sums, node), -np.inf)
    return where(node.weight - sums[0] > LIGHTEST_SIDE, scores, -np.inf)


@inlined
def _best_of_sets(
    work: LevelSets, node: Node, count: int, present: int, is_sparse: bool
) -> tuple[float, int]:
    """The first of the best listed sets. If `is_sparse`, `class_levels` tells which weights are not zero."""
    best, leader = -np.inf, 0
    for first in range(0, count, LANES):
        scores = _score_sets(work, node, load(work.sets, first), present, is_sparse)
        scores = where(lane_numbers() < count - first, scores, -np.inf)
        before, best = best_before(scores, best)
        leader = last_lead(bits_of(scores > before), first, leader)
    return best, work.sets[leader]


@step
def _draw_sets(sets: Ints, levels: int, state: Words) -> None:
    """Each level of each set takes a draw, and goes left if that is above a half."""
    for number in range(_SETS):
        sets[number] = 0
        for level in range(levels):
            sets[number] |= (uniform(state) > 0.5) << level


@step
def _best_of_random_sets(
    work: LevelSets, y: Words, node: Node, codes: Words, levels: int, present: int, state: Words
) -> tuple[float, int]:
    """The best of the sets that `_draw_sets` would list, without looking at more of them than can matter.

    A score depends only on which of the node's own levels go left. If those are few, the best score of all is
    soon known, and the first set that reaches it wins.
    """
    for label in range(len(node.totals)):
        keep_rolled()
        work.class_levels[label] = 0
    for row in node.rows:
        keep_rolled()
        work.class_levels[y[row]] |= 1 << signed(codes[row])
    ceiling = np.inf
    if count_bits(present) <= _MOST_WITH_CEILING:
        ceiling = _best_of_sets(work, node, _list_all_sets(work.sets, present), present, True)[0]
    best, chosen, start, read = -np.inf, 0, signed(state[0]), 0
    end = start + _SETS * levels
    while start < end:
        read = read_up_to(work.random_bits, state, read, start + _SETS_AT_A_TIME * levels)
        for number in range(_SETS_AT_A_TIME):
            work.sets[number] = bits_from(work.random_bits, start, levels)
            start += levels
        score, found = _best_of_sets(work, node, _SETS_AT_A_TIME, present, True)
        if score > best:
            best, chosen = score, found
        if best == ceiling:
            break
    stop_reading(state, read, end)
    return best, chosen


@inlined
def _best_by_share(growth: Growth, table: Doubles2D, node: Node, levels: int) -> tuple[float, int]:
    """With two classes, order the levels by their share of the first and cut that order."""
    shares, order = growth.sorter.keys, growth.sorter.order
    for level in range(levels):
        weight = table[level, 0] + table[level, 1]
        shares[level] = choose(weight > 0.0, table[level, 0] / weight, 0.0)
    sort_keys(growth.sorter, levels)
    best, threshold = -np.inf, 0.0
    left_first, left_second, left_weight = 0.0, 0.0, 0.0
    right_first, right_second, right_weight = node.totals[0], node.totals[1], node.weight
    for i in range(levels - 1):
        first, second = table[order[i], 0], table[order[i], 1]
        left_first, left_second = left_first + first, left_second + second
        right_first, right_second = right_first - first, right_second - second
        left_weight, right_weight = left_weight + (first + second), right_weight - (first + second)
        if shares[i + 1] > shares[i] and left_weight > LIGHTEST_SIDE and right_weight > LIGHTEST_SIDE:
            score = (left_first * left_first + left_second * left_second) / left_weight
            score += (right_first * right_first + right_second * right_second) / right_weight
            threshold = choose(score > best, (shares[i] + shares[i + 1]) / 2.0, threshold)
            best = score if score > best else best
    chosen = 0
    for i in range(levels):
        chosen |= signed(shares[i] < threshold) << signed(order[i])
    return best, chosen


@inlined
def search_factor(growth: Growth, classes: Classes, work: LevelSets, node: Node, column: int) -> Split:
    """The predictor's best split. Its score is -inf if it has none."""
    codes, levels, present = growth.columns.codes[column], growth.columns.levels[column], 0
    for i in range(len(node.rows)):
        keep_rolled()
        row = node.rows[i]
        work.table[codes[row], classes.y[row]] += classes.row_weights[row]
        present |= 1 << signed(codes[row])
    if count_bits(present) < 2:
        score, chosen = -np.inf, 0
    elif levels > _MOST_ENUMERATED and len(node.totals) == 2:
        score, chosen = _best_by_share(growth, work.table, node, levels)
    elif levels > _MOST_ENUMERATED and growth.limits.shortcuts and len(growth.state) == BLOCK + 1:
        score, chosen = _best_of_random_sets(work, classes.y, node, codes, levels, present, growth.state)
    else:
        count = _SETS
        if levels > _MOST_ENUMERATED:
            _draw_sets(work.sets, levels, growth.state)
        else:  # An absent level changes no score, and the first of equal scores wins. The last stays right.
            count = _list_all_sets(work.sets, present & ~(-1 << levels - 1))
        score, chosen = _best_of_sets(work, node, count, present, False)
    for start in range(0, levels * len(node.totals), LANES):
        keep_rolled()
        store(work.table, start, spread(0.0))
    return Split(column, score, chosen, 0, float(chosen))
