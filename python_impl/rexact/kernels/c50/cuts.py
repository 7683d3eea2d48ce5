"""The best cut of a numeric column or an ordered factor."""

import numpy as np

from rexact.kernels.arrays import Doubles, Singles
from rexact.kernels.c50.entropy import clear, exact_sum, inlined, lg, rough_lg, single, x_lg_x
from rexact.kernels.c50.layout import NUMERIC, Gaps, NodeSummary, Record
from rexact.kernels.jit import step

# Per unit of weight and per class, several times the error of a rough entropy.
_ROUGH_MARGIN = 6e-6
_FEW_GAPS = 2


@inlined
def _accumulate(gaps: Gaps, count: int, totals: Doubles) -> None:
    clear(gaps.weight_below[:count])
    for label in range(len(totals)):
        if totals[label] > 0:
            below = gaps.below[label]
            running = 0.0
            for k in range(count):
                running += below[k]
                below[k] = running
                gaps.weight_below[k] += running


@inlined
def _entropy_after(below: Doubles, totals: Doubles) -> float:
    low = low_parts = high = high_parts = 0.0
    for label in range(len(totals)):
        low_part, high_part = single(below[label]), single(totals[label] - below[label])
        low += low_part
        low_parts += x_lg_x(low_part)
        high += high_part
        high_parts += x_lg_x(high_part)
    return (x_lg_x(low) - low_parts) + (x_lg_x(high) - high_parts)


@step(_nrt=False, fastmath=True)
def _rough_entropies(gaps: Gaps, first: int, stop: int, totals: Doubles, weight: float) -> float:
    """Approximate `_entropy_after` at many gaps, and return the least."""
    rough, per_low, per_high = gaps.rough[0], gaps.rough[1], gaps.rough[2]
    weight_below = gaps.weight_below[first:stop]
    for k in range(stop - first):
        rough[k] = 0
        per_low[k] = np.float32(1) / np.float32(weight_below[k])
        per_high[k] = np.float32(1) / np.float32(weight - weight_below[k])
    for label in range(len(totals)):
        total = totals[label]
        if total > 0:
            below = gaps.below[label][first:stop]
            for k in range(stop - first):
                low, high = np.float32(below[k]), np.float32(total - below[k])
                rough[k] -= low * rough_lg(low * per_low[k]) + high * rough_lg(high * per_high[k])
    # The bits of a positive single sort as it does, and a minimum of integers vectorises.
    least = np.float32(rough[0]).view(np.int32)
    for k in range(stop - first):
        least = min(least, np.float32(rough[k]).view(np.int32))
    return np.float64(np.int32(least).view(np.float32))


@inlined
def _best_gap(gaps: Gaps, first: int, stop: int, totals: Doubles, weight: float) -> tuple[int, float]:
    """The first gap of least entropy. Only gaps whose rough entropy comes close are worked out exactly."""
    screened = stop - first > _FEW_GAPS
    bar = 0.0
    if screened:
        bar = _rough_entropies(gaps, first, stop, totals, weight) + _ROUGH_MARGIN * weight * len(totals)
    best, least = first, np.inf
    for k in range(stop - first):
        if not screened or gaps.rough[0, k] <= bar:
            after = _entropy_after(gaps.below[:, first + k], totals)
            if after < least:
                best, least = first + k, after
    return best, least


@inlined
def _admissible(gaps: Gaps, count: int, weight: float, low: float, high: float) -> tuple[int, int]:
    """The range of gaps that leave at least `low` below and `high` above."""
    first, stop = 0, count - 1
    while first < stop and gaps.weight_below[np.uint32(first)] < low:
        first += 1
    while first < stop and weight - gaps.weight_below[np.uint32(stop - 1)] < high:
        stop -= 1
    return first, stop


@inlined
def _threshold_choices(gaps: Gaps, count: int, gap: int, values: Singles) -> float:
    """How many gaps as wide as this one would fit in the node's range."""
    spread = values[gaps.codes[count - 1]] - values[gaps.codes[0]]
    return np.float64(spread / (values[gaps.codes[gap + 1]] - values[gaps.codes[gap]]))


@inlined
def _least_weights(node: NodeSummary, kind: int) -> tuple[float, float]:
    """Below a cut, and above it."""
    if kind == NUMERIC:
        return node.min_numeric_cases - 1e-5, node.min_numeric_cases
    return node.min_cases, node.min_cases


@inlined
def _gain(entropy_after: float, choices: float, node: NodeSummary, kind: int) -> float:
    weight = node.exact_weight if kind == NUMERIC else node.weight
    cost = lg(choices) / weight if choices > 1 else 0.0
    return single(node.entropy - entropy_after / weight - cost)


@inlined
def offer_cut(
    gaps: Gaps, count: int, totals: Doubles, node: NodeSummary, kind: int, values: Singles, offer: Record
) -> None:
    """Fill in the offer, if the `count` values listed in `gaps` allow a cut."""
    _accumulate(gaps, count, totals)
    weight = node.exact_weight
    low, high = _least_weights(node, kind)
    first, stop = _admissible(gaps, count, weight, low, high)
    if first == stop:
        return
    gap, after = _best_gap(gaps, first, stop, totals, weight)
    choices = float(stop - first)
    if kind == NUMERIC and choices > 1:
        choices = min(choices, _threshold_choices(gaps, count, gap, values))
    offer.weight_below = gaps.weight_below[gap]
    offer.code_below, offer.code_above, offer.branches = gaps.codes[gap], gaps.codes[gap + 1], 2
    offer.gain = _gain(after, choices, node, kind)


@inlined
def offer_only_cut(below: Doubles, totals: Doubles, node: NodeSummary, kind: int, offer: Record) -> None:
    """A short way to `offer_cut` for a column of two values, such as an indicator."""
    low, high = _least_weights(node, kind)
    offer.weight_below = exact_sum(below)
    if offer.weight_below >= low and node.exact_weight - offer.weight_below >= high:
        offer.code_below, offer.code_above, offer.branches = 0, 1, 2
        offer.gain = _gain(_entropy_after(below, totals), 1.0, node, kind)


@inlined
def cut_information(offer: Record, kind: int, node: NodeSummary) -> float:
    weight = node.exact_weight
    low, high = offer.weight_below, weight - offer.weight_below
    if kind == NUMERIC:
        return single((-low * lg(low / weight) - high * lg(high / weight)) / weight)
    low, high = single(low), single(high)
    return single((x_lg_x(low + high) - (x_lg_x(low) + x_lg_x(high))) / node.weight)


@inlined
def last_code_below(offer: Record, kind: int, values: Singles) -> int:
    """Where a cut falls among the codes that its node lacks: at the midpoint, or else just below a level."""
    low, high = int(offer.code_below), int(offer.code_above)
    if kind != NUMERIC:
        return high - 1
    midpoint = (values[low] + values[high]) / np.float32(2)
    if midpoint >= values[high]:
        return low
    while high - low > 1:
        middle = (low + high) // 2
        if values[middle] <= midpoint:
            low = middle
        else:
            high = middle
    return low
