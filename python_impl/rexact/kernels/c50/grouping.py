"""The best grouping of an unordered factor's levels, found by merging blocks of them two at a time."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32
from rexact.kernels.c50.blocks import (
    information_of,
    is_large,
    make_singletons,
    merge,
    merge_similar,
    merged_entropy,
    plain_gain,
    union_entropy,
)
from rexact.kernels.c50.entropy import copy, lg, rough_lg, single
from rexact.kernels.c50.layout import NONE, Blocks, NodeSummary, Record
from rexact.kernels.jit import inlined

_SLACK = 1e-4
_TWO_LN2 = 2 * math.log(2)
# Per class, several times what rounding to single precision can take off the cost of a merge.
_ROUNDING_MARGIN = 2e-5


@inlined
def _bound_cost(blocks: Blocks, a: int, b: int, node: NodeSummary) -> None:
    """Pinsker's inequality takes no logarithms, and shows that most pairs cannot be the cheapest."""
    classes = blocks.shares.shape[1]
    distance = 0.0
    for label in range(classes):
        distance += abs(blocks.shares[a, label] - blocks.shares[b, label])
    weight_a, weight_b = blocks.weights[a], blocks.weights[b]
    bound = distance * distance * weight_a * weight_b / (_TWO_LN2 * (weight_a + weight_b) * node.weight)
    blocks.merge_costs[a, b] = bound - _ROUNDING_MARGIN * classes if node.shortcuts else -np.inf
    blocks.cost_is_exact[a, b] = False


@inlined
def _bound_costs(blocks: Blocks, count: int, changed: int, node: NodeSummary) -> None:
    """Of the pairs that hold the changed block, or of all pairs if that is NONE."""
    for first in range(count):
        block = blocks.alive[first]
        if changed == NONE:
            for second in range(first + 1, count):
                _bound_cost(blocks, block, blocks.alive[second], node)
        else:
            _bound_cost(blocks, min(block, changed), max(block, changed), node)


@inlined
def _exact_cost(blocks: Blocks, a: int, b: int, node: NodeSummary) -> float:
    if not blocks.cost_is_exact[a, b]:
        added = union_entropy(blocks, a, b) - blocks.entropies[a] - blocks.entropies[b]
        blocks.merge_costs[a, b] = added * (1 - node.unknown / node.weight) / node.known_weight
        blocks.cost_is_exact[a, b] = True
    return float(blocks.merge_costs[a, b])


@inlined
def _both_large(blocks: Blocks, first: int, second: int, node: NodeSummary) -> bool:
    return is_large(blocks, blocks.alive[first], node) + is_large(blocks, blocks.alive[second], node) == 2


@inlined
def _cheapest_merge(
    blocks: Blocks, count: int, gain: float, keep_large_apart: bool, node: NodeSummary
) -> tuple[int, int]:
    best, bar = (NONE, NONE), 0.0
    for first in range(count):
        a = blocks.alive[first]
        for second in range(first + 1, count):
            b = blocks.alive[np.uint32(second)]
            if gain - blocks.merge_costs[a, b] <= bar:
                continue
            if keep_large_apart and _both_large(blocks, first, second, node):
                continue
            left = gain - _exact_cost(blocks, a, b, node)
            if left > bar:
                best, bar = (first, second), left + _SLACK
    return best


@inlined
def _information_change(blocks: Blocks, a: int, b: int, node: NodeSummary) -> float:
    weight_a, weight_b, whole = blocks.weights[a], blocks.weights[b], node.weight
    union = single(weight_a + weight_b)
    change = -union * lg(union / whole) + weight_a * lg(weight_a / whole) + weight_b * lg(weight_b / whole)
    return float(change / whole)


@inlined
def _bits_to_name(blocks: Blocks, levels: int, count: int) -> float:
    ways = blocks.partitions[levels, count]
    return lg(ways) if ways < math.inf else (levels - count + 1) * lg(float(count))


@inlined
def _could_improve(
    blocks: Blocks, present: int, count: int, gain: float, best_score: float, node: NodeSummary
) -> bool:
    """False if no coarser grouping can reach the best score, which is so for most factors at most nodes.

    Merging never adds gain, the cheapest groupings to name are the finest and the coarsest, and a grouping
    with a block of share p has information of at least 4p(1 - p).
    """
    if not node.shortcuts:
        return True
    ways = min(blocks.partitions[present, 2], blocks.partitions[present, count - 1], 1e18)
    rounding = _ROUNDING_MARGIN * blocks.totals.shape[1] * count
    most_gain = gain + rounding - rough_lg(np.float32(ways)) / node.weight
    lightest = node.weight
    for k in range(count):
        lightest = min(lightest, blocks.weights[blocks.alive[k]])
    share = lightest / node.weight
    return bool(most_gain >= best_score * max(0.0, 4 * share * (1 - share) - _ROUNDING_MARGIN))


@inlined
def evaluate_grouping(
    bins: Doubles, blocks: Blocks, node: NodeSummary, grouping: Ints32, candidate: Record
) -> None:
    """Fill in the candidate, and each level's block in `grouping`, if the factor can be tested."""
    levels = len(grouping)
    present = make_singletons(bins, levels, blocks)
    large = 0
    for k in range(present):
        large += blocks.weights[blocks.alive[k]] >= node.min_cases
    if large == 0 or present == 1:
        return
    best_gain = gain = plain_gain(blocks, present, node)
    best_information = information = information_of(blocks, present, node)
    best_score, best_count = gain / information, present
    copy(blocks.of_level[:levels], grouping)

    count, change = merge_similar(blocks, levels, present, node)
    large += change
    contends = count < present and count >= 2 and large >= 2
    if count < present:
        information = information_of(blocks, count, node)
    changed = NONE
    while True:
        if contends:
            bits = _bits_to_name(blocks, present, count)
            score = (gain - bits / node.weight) / information
            if score >= best_score:
                # The score spreads the penalty over all rows, but the gain only over those with a value.
                best_gain, best_score = gain - bits / node.known_weight, score
                best_information, best_count = information, count
                copy(blocks.of_level[:levels], grouping)
        if count <= 2 or not _could_improve(blocks, present, count, gain, best_score, node):
            break
        _bound_costs(blocks, count, changed, node)
        first, second = _cheapest_merge(blocks, count, gain, large == 2, node)
        if first == NONE:
            break
        changed, absorbed = blocks.alive[first], blocks.alive[second]
        gain -= blocks.merge_costs[changed, absorbed]
        information += _information_change(blocks, changed, absorbed, node)
        large += merge(blocks, levels, count, first, second, node)
        count -= 1
        if count > 2:
            blocks.entropies[changed] = merged_entropy(blocks.totals[changed])
        contends = True
    candidate.branches = best_count + (present < levels)
    candidate.gain = single(best_gain)
    candidate.information = single(best_information)
