"""The best grouping of an unordered factor's levels, found by merging blocks of them two at a time."""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32
from rexact.kernels.c50.entropy import copy, entropy, exact_sum, inlined, lg, single, single_sum, x_lg_x
from rexact.kernels.c50.layout import NONE, Blocks, NodeSummary, Record
from rexact.kernels.c50.tallies import PRESENT
from rexact.kernels.jit import step

_SLACK = 1e-4


@inlined
def _singletons(bins: Doubles, levels: int, blocks: Blocks) -> int:
    """Make each level that is present a block, which takes the level's number. Returns how many."""
    classes = blocks.totals.shape[1]
    count = 0
    for level in range(levels):
        copy(bins[level * classes : (level + 1) * classes], blocks.totals[level])
        blocks.weights[level] = exact_sum(blocks.totals[level])
        blocks.of_level[level] = NONE
        if blocks.weights[level] > PRESENT:
            blocks.of_level[level] = blocks.alive[count] = level
            count += 1
    return count


@inlined
def _information(blocks: Blocks, count: int, node: NodeSummary) -> float:
    whole = parts = 0.0
    for k in range(count):
        weight = single(blocks.weights[blocks.alive[k]])
        whole += weight
        parts += x_lg_x(weight)
    return (x_lg_x(whole) - parts) / node.weight


@inlined
def _is_large(blocks: Blocks, block: int, node: NodeSummary) -> int:
    return int(blocks.weights[block] >= node.min_cases - _SLACK)


@inlined
def _merge(blocks: Blocks, levels: int, count: int, kept_at: int, absorbed_at: int, node: NodeSummary) -> int:
    """Merge two entries of `alive`. Returns the change in the number of large blocks."""
    kept, absorbed = blocks.alive[kept_at], blocks.alive[absorbed_at]
    were_large = _is_large(blocks, kept, node) + _is_large(blocks, absorbed, node)
    for label in range(blocks.totals.shape[1]):
        blocks.totals[kept, label] += blocks.totals[absorbed, label]
    blocks.weights[kept] += blocks.weights[absorbed]
    for level in range(levels):
        if blocks.of_level[level] == absorbed:
            blocks.of_level[level] = kept
    for k in range(absorbed_at + 1, count):
        blocks.alive[k - 1] = blocks.alive[k]
    return _is_large(blocks, kept, node) - were_large


@inlined
def _look_alike(blocks: Blocks, a: int, b: int) -> bool:
    weight_a, weight_b = single(blocks.weights[a]), single(blocks.weights[b])
    for label in range(blocks.totals.shape[1]):
        if abs(blocks.totals[a, label] / weight_a - blocks.totals[b, label] / weight_b) > 0.001:
            return False
    return True


@inlined
def _merge_look_alikes(blocks: Blocks, levels: int, count: int, node: NodeSummary) -> tuple[int, int]:
    """Returns the number of blocks left, and the change in the number of large ones."""
    first = change = 0
    while first < count:
        second = first + 1
        while second < count:
            if _look_alike(blocks, blocks.alive[first], blocks.alive[second]):
                change += _merge(blocks, levels, count, first, second, node)
                count -= 1
            else:
                second += 1
        blocks.entropies[blocks.alive[first]] = entropy(blocks.totals[blocks.alive[first]])
        first += 1
    return count, change


@inlined
def _union_entropy(blocks: Blocks, a: int, b: int) -> float:
    # A proposed union, a merged block and a single level each round their entropy in a different way.
    whole = parts = 0.0
    for label in range(blocks.totals.shape[1]):
        part = single(blocks.totals[a, label] + blocks.totals[b, label])
        whole = single(whole + part)
        parts += x_lg_x(part)
    return x_lg_x(whole) - parts


@inlined
def _merged_entropy(totals: Doubles) -> float:
    parts = 0.0
    for label in range(len(totals)):
        parts += x_lg_x(totals[label])
    return x_lg_x(single_sum(totals)) - parts


@inlined
def _price_merges(blocks: Blocks, count: int, changed: int, node: NodeSummary) -> None:
    """Price the pairs that hold the changed block, or all pairs if that is NONE."""
    for first in range(count):
        for second in range(first + 1, count):
            a, b = blocks.alive[first], blocks.alive[second]
            if changed == NONE or changed == a or changed == b:  # noqa: SIM109 (a tuple compiles slowly)
                added = _union_entropy(blocks, a, b) - blocks.entropies[a] - blocks.entropies[b]
                blocks.merge_costs[a, b] = added / node.weight


@inlined
def _cheapest_merge(
    blocks: Blocks, count: int, gain: float, keep_large_apart: bool, node: NodeSummary
) -> tuple[int, int]:
    best, bar = (NONE, NONE), 0.0
    for first in range(count):
        for second in range(first + 1, count):
            a, b = np.uint32(blocks.alive[first]), np.uint32(blocks.alive[second])
            left = gain - blocks.merge_costs[a, b]
            if left > bar and not (keep_large_apart and _both_large(blocks, first, second, node)):
                best, bar = (first, second), left + _SLACK
    return best


@inlined
def _both_large(blocks: Blocks, first: int, second: int, node: NodeSummary) -> bool:
    return _is_large(blocks, blocks.alive[first], node) + _is_large(blocks, blocks.alive[second], node) == 2


@inlined
def _information_change(blocks: Blocks, a: int, b: int, node: NodeSummary) -> float:
    weight_a, weight_b, whole = blocks.weights[a], blocks.weights[b], node.weight
    union = single(weight_a + weight_b)
    change = -union * lg(union / whole) + weight_a * lg(weight_a / whole) + weight_b * lg(weight_b / whole)
    return float(change / whole)


@inlined
def _adopt(blocks: Blocks, count: int, level_map: Ints32) -> int:
    """Number the branches by their first levels. Absent levels share one more. Returns how many there are."""
    branches, numbered = count, 0
    for level in range(len(level_map)):
        block = blocks.of_level[level]
        if block == NONE:
            level_map[level] = count
            branches = count + 1
        elif block == level:
            level_map[level] = numbered
            numbered += 1
        else:
            level_map[level] = level_map[block]
    return branches


@inlined
def _plain_gain(blocks: Blocks, count: int, node: NodeSummary) -> float:
    after = 0.0
    for k in range(count):
        after += entropy(blocks.totals[blocks.alive[k]])
    return max(0.0, node.entropy - after / node.weight)


@step(_nrt=False)
def offer_grouping(
    bins: Doubles, blocks: Blocks, node: NodeSummary, level_map: Ints32, offer: Record
) -> None:
    """Fill in the offer and its level map, if the factor can be tested."""
    levels = len(level_map)
    present = _singletons(bins, levels, blocks)
    large = 0
    for k in range(present):
        large += blocks.weights[blocks.alive[k]] >= node.min_cases
    if large == 0 or present == 1:
        return
    best_gain = gain = _plain_gain(blocks, present, node)
    best_information = information = _information(blocks, present, node)
    offer.branches = _adopt(blocks, present, level_map)

    count, change = _merge_look_alikes(blocks, levels, present, node)
    large += change
    contends = count < present and count >= 2 and large >= 2
    if count < present:
        information = _information(blocks, count, node)
    changed = NONE
    while True:
        penalised = gain - blocks.lg_partitions[present, count] / node.weight
        if contends and penalised / information >= best_gain / best_information:
            best_gain, best_information = penalised, information
            offer.branches = _adopt(blocks, count, level_map)
        if count <= 2:
            break
        _price_merges(blocks, count, changed, node)
        first, second = _cheapest_merge(blocks, count, gain, large == 2, node)
        if first == NONE:
            break
        changed, absorbed = blocks.alive[first], blocks.alive[second]
        gain -= blocks.merge_costs[changed, absorbed]
        information += _information_change(blocks, changed, absorbed, node)
        large += _merge(blocks, levels, count, first, second, node)
        blocks.entropies[changed] = _merged_entropy(blocks.totals[changed])
        count -= 1
        contends = True
    offer.gain = single(best_gain)
    offer.information = single(best_information)
