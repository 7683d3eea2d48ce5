"""Subtree raising: the error that a node's largest branch would make if it took its siblings' rows too."""

import numpy as np

from rexact.kernels.arrays import Ints32, Words
from rexact.kernels.c50.entropy import copy
from rexact.kernels.c50.estimates import branches_estimate, leaf_estimate
from rexact.kernels.c50.layout import NONE, NUMERIC, Data, Pruning, Record, Rows, Settings, Tree
from rexact.kernels.c50.routing import branch_taken
from rexact.kernels.jit import inlined


@inlined
def largest_branch(data: Data, tree: Tree, node: Record) -> int:
    """The heaviest child whose test could take the node's place, or NONE."""
    largest = NONE
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        if child.column == NONE or child.weight < 0.1 * node.weight:
            continue
        if child.column == node.column and data.columns[node.column].kind == NUMERIC:
            continue
        if largest == NONE or child.weight > tree.nodes[largest].weight:
            largest = index
    return largest


@inlined
def _descend(data: Data, tree: Tree, members: Words, places: Words, leaves: Words) -> None:
    """Set the leaf of each row. All rows take each step together, so that no jump depends on one of them."""
    moving = len(members)
    while moving:
        left = 0
        for k in range(moving):
            row, node = members[k], tree.nodes[places[k]]
            code = data.codes[np.uint32(node.column), row]
            at = np.uint32(node.first_child + branch_taken(node, code, tree.level_maps))
            members[np.uint32(left)] = row
            places[np.uint32(left)] = leaves[row] = at
            left += tree.nodes[at].column != NONE
        moving = left


@inlined
def _mark_path(tree: Tree, pruning: Pruning, leaf: int, listed: Ints32) -> int:
    """Mark and list a leaf and its unmarked ancestors, parents first. Returns how many those are."""
    count, at = 0, np.int32(leaf)
    while not tree.nodes[at].marked:
        count += 1
        at = tree.nodes[at].parent
    at = np.int32(leaf)
    for k in range(count - 1, -1, -1):
        listed[k] = at
        tree.nodes[at].marked = True
        copy(pruning.reaching[at], pruning.trial[at])
        at = tree.nodes[at].parent
    return count


@inlined
def _add_siblings(data: Data, tree: Tree, rows: Rows, pruning: Pruning, largest: int) -> int:
    """Add the siblings' rows to the leaves of the subtree, and count the nodes that they pass, now listed."""
    own = tree.nodes[largest]
    parent = tree.nodes[own.parent]
    before, after = rows.order[parent.start : own.start], rows.order[own.stop : parent.stop]
    siblings = len(before) + len(after)
    copy(before, rows.spare_order)
    copy(after, rows.spare_order[len(before) :])
    for k in range(siblings):
        rows.branch[k] = largest
    _descend(data, tree, rows.spare_order[:siblings], rows.branch, rows.leaf)
    count = 0
    for k in range(siblings):
        row = before[k] if k < len(before) else after[k - len(before)]
        leaf = rows.leaf[row]
        if not tree.nodes[leaf].marked:
            count += _mark_path(tree, pruning, leaf, pruning.listed[count:])
        pruning.trial[leaf, data.labels[row]] += rows.weights[row]
    return count


@inlined
def raised_estimate(
    data: Data, tree: Tree, rows: Rows, pruning: Pruning, largest: int, settings: Settings
) -> float:
    """Only the nodes that new rows reach need new estimates."""
    tree.nodes[largest].marked = True
    copy(pruning.reaching[largest], pruning.trial[largest])
    reached = _add_siblings(data, tree, rows, pruning, largest)
    for k in range(reached - 1, -1, -1):
        at = pruning.listed[k]
        node, totals = tree.nodes[at], pruning.trial[at]
        if node.column == NONE:
            pruning.trial_errors[at] = leaf_estimate(totals, settings)
        else:
            pruning.trial_errors[at] = branches_estimate(tree, pruning, node, settings)
        for label in range(len(totals)):
            pruning.trial[node.parent, label] += totals[label] - pruning.reaching[at, label]
    estimate = branches_estimate(tree, pruning, tree.nodes[largest], settings)
    tree.nodes[largest].marked = False
    for k in range(reached):
        tree.nodes[pruning.listed[k]].marked = False
    return estimate
