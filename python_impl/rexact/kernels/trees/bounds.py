"""Upper bounds on the improvement that a predictor can give.

R's own arithmetic must choose among splits, since rounding decides ties. But most predictors fall far short
of the best one, and a cheap scan with a margin for rounding shows that without changing the choice.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.intrinsics import choose
from rexact.kernels.jit import inlined, step
from rexact.kernels.trees.lists import rank_of, row_of

_EPSILON = 2.0**-52
# A score is built from a few sums, on both sides of the cut, both here and in R.
_MARGIN = 32.0
# Beyond this, squares may overflow or underflow, and no margin is safe.
_EXTREME = 1e60
# Most runs of this many rows can be ruled out by their sums alone.
_BLOCK = 16

# The first and the last entry after which the best cut can lie
Window = tuple[int, int]


class Rounding(NamedTuple):
    """The most by which a running sum of weights, and a sum of squares, can be off."""

    weight: float
    score: float


@inlined
def rounding_of(additions: int, weight: float, largest_response: float) -> Rounding:
    if not (1 / _EXTREME < weight < _EXTREME and 1 / _EXTREME < largest_response < _EXTREME):
        return Rounding(math.inf, math.inf)
    error = (additions + 4) * _EPSILON * weight
    return Rounding(error, _MARGIN * error * largest_response * largest_response)


@inlined
def whole_window(count: int, least: int) -> Window:
    return least - 1, count - least - 1


@inlined
def cell_of(cells: Doubles, entry: int) -> tuple[float, float]:
    """A row's weighted response and its weight, which lie side by side."""
    place = 2 * np.int64(row_of(entry))
    return cells[np.uint64(place)], cells[np.uint64(place + 1)]


@step
def totals(entries: Ints, cells: Doubles) -> tuple[float, float]:
    total = weight = 0.0
    for i in range(len(entries)):
        product, mass = cell_of(cells, entries[i])
        total += product
        weight += mass
    return total, weight


@inlined
def _block_sums(entries: Ints, cells: Doubles, mean: float, is_binary: bool) -> tuple[float, float, float]:
    """Of the weighted deviations, their absolute values and the weights. Pairs halve the wait for each."""
    change = spread = weight = 0.0
    if is_binary:
        ones = 0.0
        for i in range(0, _BLOCK, 2):
            one, other = cell_of(cells, entries[i]), cell_of(cells, entries[i + 1])
            ones, weight = ones + (one[0] + other[0]), weight + (one[1] + other[1])
        return ones - weight * mean, ones * (1 - mean) + (weight - ones) * mean, weight
    for i in range(0, _BLOCK, 2):
        one, other = cell_of(cells, entries[i]), cell_of(cells, entries[i + 1])
        first, second = one[0] - one[1] * mean, other[0] - other[1] * mean
        change += first + second
        spread += abs(first) + abs(second)
        weight += one[1] + other[1]
    return change, spread, weight


@step
def cut_bound(
    entries: Ints,
    cells: Doubles,
    sums: tuple[float, float],
    least: int,
    rounding: Rounding,
    floor: float,
    is_binary: Any,
) -> tuple[float, Window]:
    """On the sum of squares between the sides of any cut that leaves each `least` rows, and where to look.

    `sums` are the entries' totals. The bound is at least `floor`, below which no time is spent. A response
    that is always 0 or 1 saves a sum.
    """
    everywhere = first, last = whole_window(len(entries), least)
    if not cell_of(cells, entries[-1])[1] > 4 * rounding.weight:
        return math.inf, everywhere  # the right side's weight comes by subtraction, and may be all error
    weight, mean = sums[1], sums[0] / sums[1]
    total, left = totals(entries[:first], cells)
    excess, best, slack, end = total - left * mean, floor / weight, 2 * rounding.score / weight, last + 1
    for start in range(first, end, _BLOCK):
        block = entries[start : min(start + _BLOCK, end) + 1]
        if len(block) > _BLOCK:
            change, spread, mass = _block_sums(block, cells, mean, is_binary)
            reach = (abs(excess) + abs(excess + change) + spread) / 2
            balance = min(left * (weight - left), (left + mass) * (weight - left - mass))
            if rank_of(block[0]) == rank_of(block[_BLOCK]) or reach * reach < (best - slack) * balance:
                excess, left = excess + change, left + mass
                continue
        for i in range(len(block) - 1):
            product, mass = cell_of(cells, block[i])
            excess, left = excess + (product - mass * mean), left + mass
            if rank_of(block[i]) != rank_of(block[i + 1]):
                score = excess * excess / (left * (weight - left))
                first = choose(score > best + slack, start + i, first)
                last = choose(score > best - slack, start + i, last)
                best = score if score > best else best
    return best * weight + rounding.score, (first, last) if best > floor / weight else everywhere


@step
def subset_bound(
    entries: Ints, cells: Doubles, sums: tuple[float, float], rounding: Rounding, tally: Doubles
) -> float:
    """On the sum of squares between any two sets of levels: that among all. `tally` has 2 places a level."""
    for place in range(len(tally)):
        tally[place] = 0.0
    for i in range(len(entries)):
        product, mass = cell_of(cells, entries[i])
        tally[np.uint64(2 * rank_of(entries[i]))] += product
        tally[np.uint64(2 * rank_of(entries[i]) + 1)] += mass
    bound = rounding.score
    for level in range(len(tally) // 2):
        mass = tally[2 * level + 1]
        if mass > 0:
            excess = tally[2 * level] - mass * (sums[0] / sums[1])
            bound += excess * excess / mass if mass > 4 * rounding.weight else math.inf
    return bound


@inlined
def raised_floor(floor: float, bound: float) -> float:
    """A predictor that stays under a floor just below another's bound will lose to that one."""
    return 0.999 * bound if floor < 0.999 * bound < math.inf else floor


@inlined
def most_promising(bounds: Doubles) -> int:
    best = 0
    for column in range(len(bounds)):
        if bounds[column] > bounds[best]:
            best = column
    return best
