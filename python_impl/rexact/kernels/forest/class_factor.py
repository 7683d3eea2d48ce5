"""The search of a classification node among the sets of a factor's levels. Ties draw nothing here."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.forest.class_numeric import LIGHTEST_SIDE, Classes, Node
from rexact.kernels.forest.columns import MAX_LEVELS
from rexact.kernels.forest.growth import Growth, Split
from rexact.kernels.forest.machine import choose, count_bits, inlined, keep_rolled, lowest_bit
from rexact.kernels.forest.sorting import sort_keys
from rexact.kernels.generator import uniform

_MOST_ENUMERATED = 10
_SETS = 512
_LIGHTEST_SET = 1e-8


class LevelSets(NamedTuple):
    table: Doubles  # by level and class; zero between searches
    sets: Ints
    totals: Doubles  # by set and class


def new_level_sets(classes: int) -> LevelSets:
    return LevelSets(np.zeros((MAX_LEVELS, classes)), np.zeros(_SETS, np.int64), np.zeros((_SETS, classes)))


@inlined
def _score(node: Node, left: Doubles) -> float:
    weight = left_squares = right_squares = 0.0
    for label in range(len(left)):
        keep_rolled()
        weight += left[label]
        left_squares += left[label] * left[label]
        right_squares += (node.totals[label] - left[label]) * (node.totals[label] - left[label])
    score = left_squares / weight + right_squares / (node.weight - weight)
    return float(choose((weight > _LIGHTEST_SET) & (node.weight - weight > LIGHTEST_SIDE), score, -np.inf))


@inlined
def _best_of_all_sets(work: LevelSets, node: Node, movable: int) -> tuple[float, int]:
    """Try the subsets of `movable`, ascending. Each is an earlier one with a higher level added."""
    best, leader, count = -np.inf, 0, 1
    while movable:
        level = lowest_bit(movable)
        movable &= movable - 1
        for earlier in range(count):
            keep_rolled()
            left, chosen = work.totals[np.uintp(count + earlier)], work.sets[earlier] | 1 << level
            work.sets[np.uintp(count + earlier)] = chosen
            for label in range(len(left)):
                keep_rolled()
                left[label] = work.totals[earlier, label] + work.table[level, label]
            score = _score(node, left)
            leader = choose(score > best, chosen, leader)
            best = score if score > best else best
        count *= 2
    return best, leader


@inlined
def _best_of_random_sets(
    work: LevelSets, node: Node, levels: int, present: int, state: Words
) -> tuple[float, int]:
    best, leader, left = -np.inf, 0, work.totals[1]
    for _ in range(_SETS):
        chosen = 0
        for level in range(levels):
            chosen |= (uniform(state) > 0.5) << level
        for label in range(len(left)):
            total, remaining = 0.0, chosen & present
            while remaining:
                total += work.table[lowest_bit(remaining), label]
                remaining &= remaining - 1
            left[label] = total
        score = _score(node, left)
        if score > best:
            best, leader = score, chosen
    return best, leader


@inlined
def _best_by_share(growth: Growth, table: Doubles, node: Node, levels: int) -> tuple[float, int]:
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
        chosen |= np.int64(shares[i] < threshold) << np.int64(order[i])
    return best, chosen


@inlined
def search_factor(growth: Growth, classes: Classes, work: LevelSets, node: Node, column: int) -> Split:
    """The predictor's best split. Its score is -inf if it has none."""
    codes, levels, present = growth.columns.codes[column], growth.columns.levels[column], 0
    for i in range(len(node.rows)):
        keep_rolled()
        row = node.rows[i]
        work.table[codes[row], classes.y[row]] += classes.row_weights[row]
        present |= 1 << np.int64(codes[row])
    if count_bits(present) < 2:
        score, chosen = -np.inf, 0
    elif levels <= _MOST_ENUMERATED:
        # An absent level changes no score, and the first of equal scores wins. The last level stays right.
        score, chosen = _best_of_all_sets(work, node, present & ~(-1 << levels - 1))
    elif len(node.totals) == 2:
        score, chosen = _best_by_share(growth, work.table, node, levels)
    else:
        score, chosen = _best_of_random_sets(work, node, levels, present, growth.state)
    for level in range(levels):
        for label in range(len(node.totals)):
            keep_rolled()
            work.table[level, label] = 0.0
    return Split(column, score, chosen, float(chosen))
