"""The split that most lowers the Gini index or the entropy. Running totals are never recomputed, as in R."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Ints32
from rexact.kernels.intrinsics import lowest_bit
from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart.levels import clear, direct_levels, present_levels
from rexact.kernels.rpart.structures import Criterion, Tally
from rexact.kernels.rpart.values import tally_classes
from rexact.kernels.trees.bounds import Rounding, Window, cell_of
from rexact.kernels.trees.lists import LEFT, RIGHT, Sides, rank_of, row_of, shell_sort


@inlined
def _term(altered_weight: float, mass: float, information: bool) -> float:
    share = altered_weight / mass
    if information:
        return 0.0 if share == 0 else mass * (-share * np.log(share))
    return mass * (share * (1 - share))


@inlined
def _impurity(tally: Tally, left_mass: float, right_mass: float, criterion: Criterion) -> float:
    impurity = 0.0
    for i in range(len(tally.left)):
        impurity += _term(criterion.altered_priors[i] * tally.left[i], left_mass, criterion.information)
        impurity += _term(criterion.altered_priors[i] * tally.right[i], right_mass, criterion.information)
    return impurity


@inlined
def _side_of_left(tally: Tally, left_mass: float, right_mass: float, criterion: Criterion) -> int:
    """The side with the lower mean class becomes the left child."""
    left = right = 0.0
    for i in range(len(tally.left)):
        left += criterion.altered_priors[i] * tally.left[i] / left_mass * i
        right += criterion.altered_priors[i] * tally.right[i] / right_mass * i
    return LEFT if left < right else RIGHT


@step
def _start(
    entries: Ints, classes: Ints32, weights: Doubles, criterion: Criterion, left: Doubles, right: Doubles
) -> tuple[float, float]:
    """Put every row on the right, and give their mass and their impurity."""
    mass, impurity = tally_classes(entries, classes, weights, criterion.altered_priors, right)[1], 0.0
    for i in range(len(right)):
        left[i] = 0.0
        impurity += _term(criterion.altered_priors[i] * right[i], mass, criterion.information)
    return mass, impurity


@step
def best_cut(
    entries: Ints, classes: Ints32, weights: Doubles, criterion: Criterion, window: Window, tally: Tally
) -> tuple[float, int, int]:
    """The fall in impurity, the number of entries below the cut, and the side to which they go."""
    right_mass, undivided = _start(entries, classes, weights, criterion, tally.left, tally.right)
    best, left_mass, cut, low_side = undivided, 0.0, 0, LEFT
    for i in range(window[1] + 1):
        row = row_of(entries[i])
        label, weight = row_of(classes[row]), weights[row]
        tally.left[label] += weight
        tally.right[label] -= weight
        left_mass += criterion.altered_priors[label] * weight
        right_mass -= criterion.altered_priors[label] * weight
        if i >= window[0] and rank_of(entries[i]) != rank_of(entries[i + 1]):
            impurity = _impurity(tally, left_mass, right_mass, criterion)
            if impurity < best:
                best, cut, low_side = impurity, i + 1, _side_of_left(tally, left_mass, right_mass, criterion)
    return undivided - best, cut, low_side


@inlined
def _tally_levels(
    entries: Ints, classes: Ints32, weights: Doubles, criterion: Criterion, tally: Tally, levels: int
) -> None:
    clear(tally, levels, len(tally.left))
    for i in range(len(entries)):
        row, level = row_of(entries[i]), row_of(rank_of(entries[i]))
        tally.counts[level] += 1
        tally.masses[level] += criterion.altered_priors[row_of(classes[row])] * weights[row]
        tally.sums[np.uint64(level * len(tally.left) + classes[row])] += weights[row]


@step
def best_subset(
    entries: Ints,
    classes: Ints32,
    weights: Doubles,
    criterion: Criterion,
    least: int,
    tally: Tally,
    directions: Sides,
) -> float:
    """The fall in impurity. Two classes try runs of ordered levels; more try every subset, by Gray code."""
    right_mass, undivided = _start(entries, classes, weights, criterion, tally.left, tally.right)
    _tally_levels(entries, classes, weights, criterion, tally, len(directions))
    order, width = tally.order[: present_levels(tally, len(directions))], len(tally.left)
    if width == 2:
        for level in order:
            tally.keys[level] = tally.sums[2 * level] / tally.masses[level]
        shell_sort(order, tally.keys, True)
        moves = len(order)
    else:
        moves = (1 << (len(order) - (tally.counts[len(directions) - 1] > 0))) - 1

    best, left_mass, left_count, best_move, first_side = undivided, 0.0, 0, 0, LEFT
    for move in range(1, moves + 1):
        place = move - 1 if width == 2 else lowest_bit(move)
        level, sign = order[place], -1 if width > 2 and (move >> (place + 1)) & 1 else 1
        left_count += sign * tally.counts[level]
        left_mass += sign * tally.masses[level]
        right_mass -= sign * tally.masses[level]
        for i in range(width):
            tally.left[i] += sign * tally.sums[level * width + i]
            tally.right[i] -= sign * tally.sums[level * width + i]
        if least <= left_count <= len(entries) - least:
            impurity = _impurity(tally, left_mass, right_mass, criterion)
            if impurity < best:
                best, best_move = impurity, move
                first_side = _side_of_left(tally, left_mass, right_mass, criterion)

    direct_levels(order, best_move if width == 2 else 0, first_side, directions)
    if width > 2:
        for place in range(len(order)):
            if ((best_move ^ (best_move >> 1)) >> place) & 1:
                directions[order[place]] = first_side
    return undivided - best


@step
def impurity_bound(
    entries: Ints,
    classes: Ints32,
    cells: Doubles,
    information: bool,
    least: int,
    rounding: Rounding,
    tally: Tally,
) -> float:
    """On the fall in impurity at any cut, for the class masses in `tally.right`, which this overwrites.

    The Gini index falls by a sum of squares over the classes, and the entropy by at most Pearson's statistic.
    Moving a row changes one class, so either can be kept up to date in constant time.
    """
    left, scales, mass = tally.left, tally.right, 0.0
    for i in range(len(left)):
        mass += scales[i]
    lightest = cell_of(cells, entries[-1])[1]
    if not lightest > 4 * rounding.weight:
        return math.inf
    spread, largest_scale = 0.0, 1.0
    for i in range(len(left)):
        share = scales[i] / mass
        left[i], scales[i] = 0.0, 1 / share if information and share > 0 else 1.0
        tally.keys[i] = scales[i] * share
        spread += tally.keys[i] * share
        largest_scale = max(largest_scale, scales[i])
    best = left_mass = squares = overlap = 0.0
    for i in range(len(entries) - least):
        label, moved = row_of(classes[row_of(entries[i])]), cell_of(cells, entries[i])[1]
        squares += scales[label] * moved * (2 * left[label] + moved)
        overlap += tally.keys[label] * moved
        left[label] += moved
        left_mass += moved
        if i + 1 >= least and rank_of(entries[i]) != rank_of(entries[i + 1]):
            score = (squares - left_mass * (2 * overlap - left_mass * spread)) / (
                left_mass * (mass - left_mass)
            )
            best = score if score > best else best
    return best * mass + rounding.score * largest_scale * mass / lightest
