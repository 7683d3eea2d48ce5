"""The best cut of a numeric column or an ordered factor."""

import numpy as np

from rexact.kernels.arrays import Doubles, Singles
from rexact.kernels.c50.entropy import clear, exact_sum, lg, rough_lg, single, x_lg_x
from rexact.kernels.c50.layout import NUMERIC, Gaps, NodeSummary, Record
from rexact.kernels.jit import inlined, step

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


@step(fastmath=True)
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
def _is_class_boundary(gaps: Gaps, gap: int) -> bool:
    """Only such a gap can be best (Fayyad and Irani, 1992). Beside a very light row, another can tie."""
    classes = 0
    for label in range(len(gaps.below)):
        classes += gaps.below[label, gap + 1] > gaps.below[label, gap - 1]
    return classes != 1


@inlined
def _best_gap(
    gaps: Gaps, first: int, stop: int, totals: Doubles, node: NodeSummary, kind: int
) -> tuple[int, float]:
    """The first gap of least entropy. Only gaps whose rough entropy comes close are worked out exactly."""
    screened = node.shortcuts and stop - first > _FEW_GAPS
    bar, weight = 0.0, node.exact_weight - node.unknown
    if screened:
        bar = _rough_entropies(gaps, first, stop, totals, weight) + _ROUGH_MARGIN * weight * len(totals)
    best, least = first, np.inf
    for k in range(stop - first):
        if screened and gaps.rough[0, k] > bar:
            continue
        if kind != NUMERIC or k == 0 or first + k == stop - 1 or _is_class_boundary(gaps, first + k):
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
def _least_weights(node: NodeSummary, kind: int, classes: int) -> tuple[float, float]:
    """Below a cut, and above it."""
    if kind == NUMERIC:
        known = node.exact_weight - node.unknown
        least = (
            max(node.min_cases, min(25.0, 0.1 * known / classes)) if known >= 2 * node.min_cases else np.inf
        )
        return least - 1e-5, least
    return node.min_cases, node.min_cases


@inlined
def _gain(entropy_after: float, choices: float, node: NodeSummary, kind: int) -> float:
    weight = node.exact_weight if kind == NUMERIC else node.weight
    cost = lg(choices) / weight if choices > 1 else 0.0
    known = node.exact_weight - node.unknown if kind == NUMERIC else node.known_weight
    return single(node.known_share * (node.entropy - entropy_after / known) - cost)


@inlined
def evaluate_cut(
    gaps: Gaps, count: int, totals: Doubles, node: NodeSummary, kind: int, values: Singles, candidate: Record
) -> None:
    """Fill in the candidate, if the `count` values listed in `gaps` allow a cut."""
    _accumulate(gaps, count, totals)
    weight = node.exact_weight - node.unknown
    low, high = _least_weights(node, kind, len(totals))
    first, stop = _admissible(gaps, count, weight, low, high)
    if first == stop:
        return
    gap, after = _best_gap(gaps, first, stop, totals, node, kind)
    choices = float(stop - first)
    if kind == NUMERIC and choices > 1:
        choices = min(choices, _threshold_choices(gaps, count, gap, values))
    candidate.weight_below = gaps.weight_below[gap]
    candidate.code_below, candidate.code_above, candidate.branches = gaps.codes[gap], gaps.codes[gap + 1], 2
    candidate.gain = _gain(after, choices, node, kind)


@inlined
def evaluate_only_cut(
    below: Doubles, totals: Doubles, node: NodeSummary, kind: int, candidate: Record
) -> None:
    """A short way to `evaluate_cut` for a column of two values, such as an indicator."""
    low, high = _least_weights(node, kind, len(totals))
    candidate.weight_below = exact_sum(below)
    if candidate.weight_below >= low and node.exact_weight - node.unknown - candidate.weight_below >= high:
        candidate.code_below, candidate.code_above, candidate.branches = 0, 1, 2
        candidate.gain = _gain(_entropy_after(below, totals), 1.0, node, kind)


@inlined
def cut_information(candidate: Record, kind: int, node: NodeSummary) -> float:
    weight, unknown = node.exact_weight, candidate.unknown
    low, high = candidate.weight_below, weight - unknown - candidate.weight_below
    if kind == NUMERIC:
        return single(
            (-unknown * lg(unknown / weight) - low * lg(low / weight) - high * lg(high / weight)) / weight
        )
    unknown, low, high = single(unknown), single(low), single(high)
    return single(
        (x_lg_x(unknown + low + high) - (x_lg_x(unknown) + x_lg_x(low) + x_lg_x(high))) / node.weight
    )


@inlined
def last_code_below(candidate: Record, kind: int, values: Singles) -> int:
    """Where a cut falls among the codes that its node lacks: at the midpoint, or else just below a level."""
    low, high = int(candidate.code_below), int(candidate.code_above)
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
