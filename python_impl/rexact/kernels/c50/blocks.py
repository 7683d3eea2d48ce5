"""Blocks of a factor's levels: making them, measuring them and merging them."""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32
from rexact.kernels.c50.entropy import entropy, single, single_sum, x_lg_x
from rexact.kernels.c50.layout import EMPTY, NONE, Blocks, NodeSummary
from rexact.kernels.jit import inlined


@inlined
def _set_shares(blocks: Blocks, block: int) -> None:
    weight = single(blocks.weights[block])
    for label in range(blocks.totals.shape[1]):
        blocks.shares[block, label] = blocks.totals[block, label] / weight


@inlined
def make_singletons(bins: Doubles, levels: int, blocks: Blocks) -> int:
    """Make each level that is present a block, which takes the level's number. Returns how many."""
    classes = blocks.totals.shape[1]
    count = 0
    for level in range(levels):
        weight = 0.0
        for label in range(classes):
            part = blocks.totals[level, label] = bins[np.uint32(level * classes + label)]
            weight += part
        blocks.weights[level] = weight
        blocks.of_level[level] = level if weight > EMPTY else NONE
        blocks.alive[np.uint32(count)] = level
        count += weight > EMPTY
    return count


@inlined
def plain_gain(blocks: Blocks, count: int, node: NodeSummary) -> float:
    """With a branch for each level. This also gives each block its shares and its entropy."""
    after = 0.0
    for k in range(count):
        block = blocks.alive[k]
        _set_shares(blocks, block)
        blocks.entropies[block] = entropy(blocks.totals[block])
        after += blocks.entropies[block]
    return max(0.0, node.known_share * (node.entropy - after / node.known_weight))


@inlined
def information_of(blocks: Blocks, count: int, node: NodeSummary) -> float:
    whole = single(node.unknown)
    parts = x_lg_x(whole)
    for k in range(count):
        weight = single(blocks.weights[blocks.alive[k]])
        whole += weight
        parts += x_lg_x(weight)
    return (x_lg_x(whole) - parts) / node.weight


@inlined
def is_large(blocks: Blocks, block: int, node: NodeSummary) -> int:
    return int(blocks.weights[block] >= node.min_cases - 1e-4)


@inlined
def merge(blocks: Blocks, levels: int, count: int, kept_at: int, absorbed_at: int, node: NodeSummary) -> int:
    """Merge two entries of `alive`. Returns the change in the number of large blocks."""
    kept, absorbed = blocks.alive[kept_at], blocks.alive[absorbed_at]
    were_large = is_large(blocks, kept, node) + is_large(blocks, absorbed, node)
    for label in range(blocks.totals.shape[1]):
        blocks.totals[kept, label] += blocks.totals[absorbed, label]
    blocks.weights[kept] += blocks.weights[absorbed]
    _set_shares(blocks, kept)
    for level in range(levels):
        blocks.of_level[level] = kept if blocks.of_level[level] == absorbed else blocks.of_level[level]
    for k in range(absorbed_at + 1, count):
        blocks.alive[k - 1] = blocks.alive[k]
    return is_large(blocks, kept, node) - were_large


@inlined
def _are_similar(blocks: Blocks, a: int, b: int) -> bool:
    alike = True
    for label in range(blocks.totals.shape[1]):
        alike &= abs(blocks.shares[a, label] - blocks.shares[b, label]) <= 0.001
    return alike


@inlined
def merge_similar(blocks: Blocks, levels: int, count: int, node: NodeSummary) -> tuple[int, int]:
    """Returns the number of blocks left, and the change in the number of large ones."""
    first = change = 0
    while first < count:
        second, before = first + 1, count
        while second < count:
            if _are_similar(blocks, blocks.alive[first], blocks.alive[second]):
                change += merge(blocks, levels, count, first, second, node)
                count -= 1
            else:
                second += 1
        if count < before:
            blocks.entropies[blocks.alive[first]] = entropy(blocks.totals[blocks.alive[first]])
        first += 1
    return count, change


@inlined
def union_entropy(blocks: Blocks, a: int, b: int) -> float:
    # A proposed union, a merged block and a single level each round their entropy in a different way.
    whole = parts = 0.0
    for label in range(blocks.totals.shape[1]):
        part = single(blocks.totals[a, label] + blocks.totals[b, label])
        whole = single(whole + part)
        parts += x_lg_x(part)
    return x_lg_x(whole) - parts


@inlined
def merged_entropy(totals: Doubles) -> float:
    parts = 0.0
    for label in range(len(totals)):
        parts += x_lg_x(totals[label])
    return x_lg_x(single_sum(totals)) - parts


@inlined
def number_branches(block_of_level: Ints32, branches: int, level_map: Ints32) -> None:
    """In the order of their first levels. Absent levels share the last branch."""
    numbered = 0
    for level in range(len(block_of_level)):
        block = block_of_level[level]
        if block == NONE:
            level_map[level] = branches - 1
        elif block == level:
            level_map[level] = numbered
            numbered += 1
        else:
            level_map[level] = level_map[block]
