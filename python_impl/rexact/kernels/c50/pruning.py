"""Local pruning: from the bottom up, a test stays, becomes a leaf, or gives way to its heir."""

import numpy as np

from rexact.kernels.c50.entropy import copy, exact_sum, inlined, single
from rexact.kernels.c50.estimates import branches_estimate, leaf_estimate
from rexact.kernels.c50.layout import (
    MIN_BRANCH_WEIGHT,
    NONE,
    NUMERIC,
    Data,
    Pruning,
    Record,
    Rows,
    Rules,
    Tree,
)
from rexact.kernels.c50.routing import child_taken, describe, divide_rows, gather_root, rows_of, sum_classes
from rexact.kernels.jit import kernel


@inlined
def _heir(data: Data, tree: Tree, node: Record) -> int:
    """The heaviest child whose test could take the node's place, or NONE."""
    heir = NONE
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        if child.column == NONE or child.weight < 0.1 * node.weight:
            continue
        if child.column == node.column and data.columns[node.column].kind == NUMERIC:
            continue
        if heir == NONE or child.weight > tree.nodes[heir].weight:
            heir = index
    return heir


@inlined
def _send_siblings_down(data: Data, tree: Tree, rows: Rows, pruning: Pruning, node: Record, heir: int) -> int:
    """Mark and list the nodes below the heir that its siblings' rows would reach, parents first."""
    members = rows_of(rows, node)
    own_start = tree.nodes[heir].start - node.start
    own = tree.nodes[heir].stop - tree.nodes[heir].start
    count = 0
    for k in range(len(members) - own):
        row = members[k if k < own_start else k + own]
        at = heir
        while tree.nodes[np.uint32(at)].column != NONE:
            at = child_taken(data, tree, at, row)
            if not tree.nodes[np.uint32(at)].marked:
                tree.nodes[at].marked = True
                copy(pruning.reaching[at], pruning.trial[at])
                pruning.listed[count] = at
                count += 1
            pruning.trial[np.uint32(at), data.labels[row]] += rows.weights[row]
    return count


@inlined
def _heir_estimate(tree: Tree, pruning: Pruning, heir: int, reached: int, rules: Rules) -> float:
    """Only the nodes that new rows have reached need new estimates."""
    for k in range(reached - 1, -1, -1):
        at = pruning.listed[k]
        if tree.nodes[at].column == NONE:
            pruning.trial_errors[at] = leaf_estimate(pruning.trial[at], rules)
        else:
            pruning.trial_errors[at] = branches_estimate(tree, pruning, tree.nodes[at], rules)
    estimate = branches_estimate(tree, pruning, tree.nodes[heir], rules)
    for k in range(reached):
        tree.nodes[pruning.listed[k]].marked = False
    return estimate


@inlined
def _decide(data: Data, tree: Tree, rows: Rows, pruning: Pruning, at: int, rules: Rules) -> int:
    """Settle a node whose branches are pruned, unless its heir should replace it: then return the heir."""
    node = tree.nodes[at]
    as_leaf = leaf_estimate(tree.totals[at], rules)
    as_test = branches_estimate(tree, pruning, node, rules)
    as_heir = float(len(data.labels))
    heir = _heir(data, tree, node)
    if heir != NONE:
        reached = _send_siblings_down(data, tree, rows, pruning, node, heir)
        as_heir = _heir_estimate(tree, pruning, heir, reached, rules)
    if as_leaf <= as_test + 0.1 and as_leaf <= as_heir + 0.1:
        node.column = NONE
        node.error = as_leaf
    elif heir != NONE and as_heir <= as_test + 0.1:
        return heir
    else:
        node.error = as_test
    return NONE


@inlined
def _refresh(data: Data, tree: Tree, rows: Rows, pruning: Pruning, at: int, rules: Rules) -> None:
    node, totals = tree.nodes[at], pruning.reaching[at]
    node.marked = False
    sum_classes(data, rows, node, totals)
    if single(exact_sum(totals)) >= MIN_BRANCH_WEIGHT:
        copy(totals, tree.totals[at])
        describe(node, totals)
        if node.column == NONE:
            node.error = leaf_estimate(totals, rules)


@inlined
def _take_test(node: Record, heir: Record) -> None:
    node.column, node.cut, node.level_map = heir.column, heir.cut, heir.level_map
    node.first_child, node.branches, node.label = heir.first_child, heir.branches, heir.label
    node.repeat = True


@kernel
def prune(data: Data, rules: Rules, tree: Tree, rows: Rows, pruning: Pruning, height: int) -> int:
    """Start with a height of 0, which is also returned at the end.

    Any other result is a pause: grow the node at `pruning.pending[height - 1]` again, then resume. A node
    waits in `pending` as its index to be entered, and as the complement of that to be decided.
    """
    pending = pruning.pending
    if height == 0:
        gather_root(tree, rows, 0.0)
        tree.nodes[0].repeat = False
        pending[0] = 0
        height = 1
    while height:
        at = pending[height - 1]
        if at >= 0:
            node = tree.nodes[at]
            _refresh(data, tree, rows, pruning, at, rules)
            if node.column == NONE:
                height -= 1
                continue
            pending[height - 1] = ~at
            divide_rows(data.codes[node.column], tree, rows, node)
            for index in range(node.first_child, node.first_child + node.branches):
                tree.nodes[index].repeat = node.repeat
                pending[height] = index
                height += 1
            continue
        heir = _decide(data, tree, rows, pruning, ~at, rules)
        if heir == NONE:
            height -= 1
            continue
        node = tree.nodes[~at]
        regrows = rules.first_tree and not node.repeat and tree.nodes[heir].weight / node.weight < 0.95
        _take_test(node, tree.nodes[heir])
        pending[height - 1] = ~at
        if regrows:
            break
    return height
