"""Upper bounds on the improvement that a numeric predictor can give.

R's own arithmetic must choose among splits, since rounding decides ties. But most predictors fall far short
of the best one, and a cheap scan with a margin for rounding shows that without changing the choice.
"""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, step
from rexact.kernels.trees.lists import rank_of, row_of

_EPSILON = 2.0**-52
# A score is built from a few sums, on both sides of the cut, both here and in R.
MARGIN = 32.0


@inlined
def rounding_error(count: int, weight: float) -> float:
    """The most by which a running sum of `count` weights can be off."""
    return (count + 4) * _EPSILON * weight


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


@step
def squares_bound(
    entries: Ints, cells: Doubles, sums: tuple[float, float], least: int, error: float, largest: float
) -> float:
    """On the sum of squares between the two sides of any cut that leaves each `least` rows.

    `sums` are the entries' totals, `error` is the rounding error in a sum of their weights, and `largest`
    is the largest absolute response.
    """
    if len(entries) < 2 * least:
        return 0.0
    if not cell_of(cells, entries[-1])[1] > 4 * error:
        return math.inf  # the right side's weight comes by subtraction, and may be all rounding error
    weight, mean = sums[1], sums[0] / sums[1]
    left_total, left_weight = totals(entries[: least - 1], cells)
    best = 0.0
    scanned = entries[least - 1 : len(entries) - least + 1]
    for i in range(len(scanned) - 1):
        product, mass = cell_of(cells, scanned[i])
        left_total += product
        left_weight += mass
        if rank_of(scanned[i]) != rank_of(scanned[i + 1]):
            excess = left_total - left_weight * mean
            score = excess * excess / (left_weight * (weight - left_weight))
            best = score if score > best else best
    return best * weight + MARGIN * error * largest * largest


@inlined
def most_promising(bounds: Doubles) -> int:
    best = 0
    for column in range(len(bounds)):
        if bounds[column] > bounds[best]:
            best = column
    return best
