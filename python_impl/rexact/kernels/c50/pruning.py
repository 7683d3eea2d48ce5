"""Local pruning: from the bottom up, a test stays, becomes a leaf, or gives way to its heir."""

import numpy as np

from rexact.kernels.c50.entropy import clear, copy, exact_sum, inlined, single
from rexact.kernels.c50.estimates import branches_estimate, leaf_estimate
from rexact.kernels.c50.heirs import find_heir, heir_estimate
from rexact.kernels.c50.layout import (
    MIN_BRANCH_WEIGHT,
    NONE,
    Data,
    Pruning,
    Record,
    Rows,
    Rules,
    Tree,
)
from rexact.kernels.c50.routing import describe, divide_rows, gather_root, sum_classes
from rexact.kernels.jit import kernel


@inlined
def _decide(data: Data, tree: Tree, rows: Rows, pruning: Pruning, at: int, rules: Rules) -> int:
    """Settle a node whose branches are pruned, unless its heir should replace it: then return the heir."""
    node = tree.nodes[at]
    as_leaf = np.float64(node.error)
    as_test = branches_estimate(tree, pruning, node, rules)
    as_heir = float(len(data.labels))
    heir = find_heir(data, tree, node)
    if heir != NONE:
        as_heir = heir_estimate(data, tree, rows, pruning, heir, rules)
    if as_leaf <= as_test + 0.1 and as_leaf <= as_heir + 0.1:
        node.column = NONE
    elif heir != NONE and as_heir <= as_test + 0.1:
        return heir
    else:
        node.error = as_test
    return NONE


@inlined
def _sum_children(tree: Tree, pruning: Pruning, at: int) -> None:
    node, totals = tree.nodes[at], pruning.reaching[at]
    clear(totals)
    for index in range(node.first_child, node.first_child + node.branches):
        for label in range(len(totals)):
            totals[label] += pruning.reaching[index, label]


@inlined
def _refresh(tree: Tree, pruning: Pruning, at: int, rules: Rules) -> None:
    """Make a node what the weight reaching it would be as a leaf, unless that counts as empty."""
    node, totals = tree.nodes[at], pruning.reaching[at]
    node.marked = False
    if single(exact_sum(totals)) >= MIN_BRANCH_WEIGHT:
        copy(totals, tree.totals[at])
        describe(node, totals)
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
        if rules.sit_out:
            gather_root(tree, rows, 0.0)
        tree.nodes[0].repeat = False
        pending[0] = 0
        height = 1
    while height:
        at = pending[height - 1]
        if at >= 0:
            node = tree.nodes[at]
            if node.column == NONE:
                sum_classes(data, rows, node, pruning.reaching[at])
                _refresh(tree, pruning, at, rules)
                height -= 1
                continue
            pending[height - 1] = ~at
            if node.repeat or rules.sit_out:  # otherwise the rows lie as growth left them
                divide_rows(data.codes[node.column], tree, rows, node)
            for index in range(node.first_child, node.first_child + node.branches):
                tree.nodes[index].parent, tree.nodes[index].repeat = at, node.repeat
                pending[height] = index
                height += 1
            continue
        _sum_children(tree, pruning, ~at)
        _refresh(tree, pruning, ~at, rules)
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
