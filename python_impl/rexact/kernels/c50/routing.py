"""Sending rows down a tree, and summing them at its nodes."""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32, Words
from rexact.kernels.c50.entropy import clear, copy, heaviest, inlined, single_sum
from rexact.kernels.c50.layout import NONE, Data, Record, Rows, Tree
from rexact.kernels.jit import step


@inlined
def branch_taken(node: Record, code: int, level_maps: Ints32) -> int:
    if node.level_map == NONE:
        return int(code > node.cut)
    return int(level_maps[node.level_map + code])


@inlined
def child_taken(data: Data, tree: Tree, at: int, row: int) -> int:
    node = tree.nodes[np.uint32(at)]
    code = data.codes[np.uint32(node.column), row]
    return int(node.first_child + branch_taken(node, code, tree.level_maps))


@step(inline="always")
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
def rewind_cursors(tree: Tree, rows: Rows, node: Record) -> None:
    """Point each branch's cursor at the start of its part of the node's stretch."""
    for branch in range(node.branches):
        rows.cursors[branch] = tree.nodes[node.first_child + branch].start - node.start


@step(_nrt=False)
def divide_rows(codes: Ints32, tree: Tree, rows: Rows, node: Record) -> None:
    """Share the node's stretch of rows among its children. `codes` are those of the tested column."""
    members = rows_of(rows, node)
    clear(rows.cursors[: node.branches])
    for k in range(len(members)):
        branch = np.uint32(branch_taken(node, codes[members[k]], tree.level_maps))
        rows.branch[members[k]] = branch
        rows.cursors[branch] += 1
    start = node.start
    for offset in range(node.branches):
        child = tree.nodes[node.first_child + offset]
        child.start = start
        start += rows.cursors[offset]
        child.stop = start
    rewind_cursors(tree, rows, node)
    for k in range(len(members)):
        branch = rows.branch[members[k]]
        rows.spare_order[np.uint32(rows.cursors[branch])] = members[k]
        rows.cursors[branch] += 1
    copy(rows.spare_order[: len(members)], members)


@step(_nrt=False)
def gather_root(tree: Tree, rows: Rows, heavier_than: float) -> None:
    count = 0
    for row in range(len(rows.weights)):
        rows.order[count] = row
        count += rows.weights[row] > heavier_than
    tree.nodes[0].start = 0
    tree.nodes[0].stop = count
