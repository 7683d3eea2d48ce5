"""Sending rows down a tree, and summing them at its nodes."""

from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Ints32, Words
from rexact.kernels.c50.entropy import clear, copy, heaviest, single_sum
from rexact.kernels.c50.layout import Data, Record, Rows, Tree
from rexact.kernels.jit import inlined, step, view


@inlined
def branch_taken(node: Record, code: int, level_maps: Ints32) -> int:
    # Both answers are worked out, which costs less than a jump. NONE is all ones.
    is_cut = node.level_map >> 31
    mapped = level_maps[np.uint32((node.level_map + code) & ~is_cut)]
    return int((code > node.cut) & is_cut | mapped & ~is_cut)


@view
def rows_of(rows: Rows, node: Record) -> Words:
    return rows.order[node.start : node.stop]


@inlined
def sum_classes(data: Data, rows: Rows, node: Record, totals: Doubles) -> None:
    clear(totals)
    members = rows_of(rows, node)
    for k in range(len(members)):
        totals[data.labels[members[k]]] += rows.weights[members[k]]


@inlined
def describe(node: Record, totals: Doubles) -> None:
    """Give a node the weight, class and error that it has as a leaf."""
    node.weight = single_sum(totals)
    node.label = heaviest(totals)
    node.error = node.weight - totals[node.label]


@inlined
def divide_in_two(entries: Any, branch_of: Words, spare: Any) -> int:
    """Keep order on both sides, and return the size of the first. An entry's low 32 bits are its row."""
    low = high = 0
    for k in range(len(entries)):
        entry = entries[k]
        # Writing to both sides avoids a jump that cannot be predicted.
        entries[np.uint32(low)] = spare[np.uint32(high)] = entry
        branch = int(branch_of[np.uint32(entry)] != 0)
        low += 1 - branch
        high += branch
    copy(spare[:high], entries[low:])
    return low


@inlined
def divide_in_many(entries: Any, tree: Tree, rows: Rows, node: Record, spare: Any) -> None:
    """The same for any number of children, whose ranges must be set."""
    for branch in range(node.branches):
        rows.cursors[branch] = tree.nodes[node.first_child + branch].start - node.start
    for k in range(len(entries)):
        branch = rows.branch[np.uint32(entries[k])]
        spare[np.uint32(rows.cursors[branch])] = entries[k]
        rows.cursors[branch] += 1
    copy(spare[: len(entries)], entries)


@inlined
def _set_ranges(tree: Tree, node: Record, sizes: Ints) -> None:
    start = node.start
    for branch in range(node.branches):
        child = tree.nodes[node.first_child + branch]
        child.start = start
        start += sizes[branch]
        child.stop = start


@step
def divide_rows(codes: Ints32, tree: Tree, rows: Rows, node: Record) -> None:
    """Share the node's range of rows among its children. `codes` are those of the tested column."""
    members, sizes = rows_of(rows, node), rows.cursors
    for k in range(len(members)):
        rows.branch[members[k]] = branch_taken(node, codes[members[k]], tree.level_maps)
    if node.branches == 2:
        sizes[0] = divide_in_two(members, rows.branch, rows.spare_order)
        sizes[1] = len(members) - sizes[0]
        _set_ranges(tree, node, sizes)
        return
    clear(sizes[: node.branches])
    for k in range(len(members)):
        sizes[rows.branch[members[k]]] += 1
    _set_ranges(tree, node, sizes)
    divide_in_many(members, tree, rows, node, rows.spare_order)


@step
def gather_root(tree: Tree, rows: Rows, heavier_than: float) -> None:
    count = 0
    for row in range(len(rows.weights)):
        rows.order[count] = row
        count += rows.weights[row] > heavier_than
    tree.nodes[0].start = 0
    tree.nodes[0].stop = count
