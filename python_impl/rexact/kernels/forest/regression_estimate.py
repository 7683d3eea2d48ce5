"""The search of a regression node in integers, which can be summed in any order.

The margin, for m entries with |y| <= Y and u = 2^-53. R's running mean leaves the node's sum within
1.5 u m^2 Y, and its scan adds 0.5 u m^2 Y to either side's. A side's term in the gain moves by 2 Y times
its error, which makes 8 u m^2 Y^2. Second-order terms and the last roundings, R's and ours, keep the whole
below u m (9 m + 45) Y^2 for m < 2^25. Cutting y to integers moves the root of a gain by at most sqrt(m),
and so the gain by under 2 m Y. The margin exceeds twice the sum of these.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.forest.columns import MAX_LEVELS
from rexact.kernels.forest.estimates import UNCLEAR, draws_of, new_estimate, weigh_lanes
from rexact.kernels.forest.grouping import COMPARED, Groups, pad, place_among
from rexact.kernels.forest.growth import Split
from rexact.kernels.intrinsics import bit_length, choose, count_bits, keep_rolled, signed
from rexact.kernels.jit import inlined
from rexact.kernels.simd.eight import LANES, load
from rexact.kernels.simd.operations import lane, running_sum

_FRACTION_BITS = 62


class Estimator(NamedTuple):
    whole_y: Ints  # y in units of `unit`
    unit: float  # NaN if nothing may be estimated
    level_means: Doubles
    sorted_means: Doubles
    sorted_totals: Ints
    sorted_levels: Ints


class Packing(NamedTuple):
    """How a node's amounts hold a sum of y above a count of entries."""

    size: int
    count_bits: int
    mean: float  # this and `largest` are in the units of the sums
    largest: float
    gain_unit: float
    margin: float  # in the units of R's gains
    noise: float  # R's rounding errors show in the eleventh digit of a gain below this


def new_estimator(y: Doubles, sample_size: int, shortcuts: bool) -> Estimator:
    largest = float(np.abs(y).max())
    # Outside these bounds the margin does not hold: R's squares overflow or vanish, or its sums drift.
    is_safe = shortcuts and 1e-100 < largest < 1e100 and sample_size < 2**25
    unit = 2.0 ** (int(np.frexp(largest)[1]) - _FRACTION_BITS) if is_safe else np.nan
    whole_y = (y / unit).astype(np.int64) if is_safe else np.zeros(len(y), np.int64)
    room = 2, MAX_LEVELS + COMPARED
    return Estimator(whole_y, unit, *np.zeros(room), *np.zeros(room, np.int64))


@inlined
def pack_responses(estimator: Estimator, amounts: Ints, times: Words, rows: Words, size: int) -> Packing:
    bits = min(bit_length(size), 31)
    total = magnitudes = 0
    for i in range(len(rows)):
        keep_rolled()
        value = estimator.whole_y[rows[i]] >> 2 * bits  # room for the count, and for the sum to grow
        amounts[rows[i]] = times[rows[i]] * ((value << bits) + 1)
        total += amounts[rows[i]]
        magnitudes = max(magnitudes, abs(value))
    largest, gain_unit = magnitudes + 2.0, (estimator.unit * (1 << 2 * bits)) ** 2
    margin = size * largest * (2.0**-48 * (size + 4) * largest + 4.0) * gain_unit
    noise = 2.0**-14 * size * largest * largest * gain_unit
    return Packing(size, bits, (total >> bits) / size, largest, gain_unit, margin, noise)


@inlined
def _scan(totals: Ints, count: int, packing: Packing) -> tuple[float, int, int]:
    """The best gain, the last group on its left, and how often the lead changed, or UNCLEAR."""
    estimate, carried = new_estimate(0.0), 0
    for first in range(0, count - 1, LANES):
        keep_rolled()
        running = running_sum(load(totals, first)) + carried
        carried = lane(running, LANES - 1)
        left = (running & ~(-1 << packing.count_bits)) * 1.0
        excess = (running >> packing.count_bits) - left * packing.mean
        gains = excess * excess * (packing.size * packing.gain_unit / (left * (packing.size - left)))
        estimate = weigh_lanes(estimate, gains, first, count - 1, packing.margin)
    return estimate.best, max(estimate.leader, 0), draws_of(estimate)


@inlined
def estimate_numeric(
    estimator: Estimator, groups: Groups, count: int, column: int, packing: Packing
) -> tuple[Split, int]:
    """The predictor's best split, and the draws that R ignores on its way there, or UNCLEAR."""
    gain, leader, leads = _scan(groups.totals, count, packing)
    return Split(column, gain, signed(groups.keys[leader]), signed(groups.keys[leader + 1]), 0.0), leads


@inlined
def _sort_levels(estimator: Estimator, groups: Groups, count: int, packing: Packing) -> float:
    """Order the levels that are present by their means. Returns the smallest gap between two of them."""
    means = estimator.level_means
    for group in range(count):
        keep_rolled()
        total = groups.totals[group]
        means[group] = (total >> packing.count_bits) / (total & ~(-1 << packing.count_bits))
    pad(means, count, np.inf)
    places = 0
    for group in range(count):
        keep_rolled()
        place = place_among(means, count, means[group])
        places |= 1 << place
        estimator.sorted_means[place] = means[group]
        estimator.sorted_totals[place] = groups.totals[group]
        estimator.sorted_levels[place] = 1 << groups.keys[group]
    gap = np.inf if count_bits(places) == count else 0.0
    for place in range(count - 1):
        keep_rolled()
        gap = min(gap, estimator.sorted_means[place + 1] - estimator.sorted_means[place])
    return gap


@inlined
def estimate_factor(
    estimator: Estimator, groups: Groups, count: int, column: int, levels: int, packing: Packing
) -> tuple[Split, int]:
    doubt = 4.0 + 2.0**-50 * packing.size * packing.largest  # twice the error of a level's mean
    if not _sort_levels(estimator, groups, count, packing) > doubt:
        return Split(column, 0.0, 0, 0, 0.0), UNCLEAR
    gain, leader, leads = _scan(estimator.sorted_totals, count, packing)
    left = right = 0
    for place in range(count):
        keep_rolled()
        left |= choose(place <= leader, estimator.sorted_levels[place], 0)
        right |= choose(place > leader, estimator.sorted_levels[place], 0)
    # R gives an absent level the mean 0.
    threshold = (estimator.sorted_means[leader] + estimator.sorted_means[leader + 1]) / 2.0
    if count < levels and abs(threshold) <= doubt:
        leads = UNCLEAR
    route = choose(threshold > 0.0, ~(-1 << levels) & ~right, left)
    return Split(column, gain, route, 0, float(route)), leads
