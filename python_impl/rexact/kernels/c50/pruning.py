"""Local pruning: from the bottom up, a test stays, becomes a leaf, or gives way to its largest branch."""

import numpy as np

from rexact.kernels.c50.entropy import clear, copy, exact_sum, single
from rexact.kernels.c50.estimates import branches_estimate, leaf_estimate
from rexact.kernels.c50.layout import (
    MIN_BRANCH_WEIGHT,
    NONE,
    Data,
    Pruning,
    Record,
    Rows,
    Settings,
    Tree,
)
from rexact.kernels.c50.raising import largest_branch, raised_estimate
from rexact.kernels.c50.routing import describe, divide_rows, gather_root, sum_classes
from rexact.kernels.jit import inlined, kernel


@inlined
def should_raise(node: Record, largest: int, as_test: float, as_raised: float) -> bool:
    """If not, the node becomes a leaf or keeps its test. It comes with its estimate as a leaf."""
    as_leaf = np.float64(node.error)
    if as_leaf <= as_test + 0.1 and as_leaf <= as_raised + 0.1:
        node.column = NONE
    elif largest != NONE and as_raised <= as_test + 0.1:
        return True
    else:
        node.error = as_test
    return False


@inlined
def _sum_children(tree: Tree, pruning: Pruning, at: int) -> None:
    node, totals = tree.nodes[at], pruning.reaching[at]
    clear(totals)
    for index in range(node.first_child, node.first_child + node.branches):
        for label in range(len(totals)):
            totals[label] += pruning.reaching[index, label]


@inlined
def refresh(tree: Tree, pruning: Pruning, at: int, settings: Settings) -> None:
    """Make a node what the weight reaching it would be as a leaf, unless that counts as empty."""
    node, totals = tree.nodes[at], pruning.reaching[at]
    node.marked = False
    if settings.fractional or single(exact_sum(totals)) >= MIN_BRANCH_WEIGHT:
        copy(totals, tree.totals[at])
        describe(node, totals)
        node.error = leaf_estimate(totals, settings)


@inlined
def raise_subtree(node: Record, largest: Record, settings: Settings) -> bool:
    """Returns whether the branches must be grown again before they are pruned again."""
    regrows = settings.first_tree and not node.repeat and largest.weight / node.weight < 0.95
    node.column, node.cut, node.level_map = largest.column, largest.cut, largest.level_map
    node.first_child, node.branches, node.label = largest.first_child, largest.branches, largest.label
    node.repeat = True
    return bool(regrows)


@kernel
def prune(data: Data, settings: Settings, tree: Tree, rows: Rows, pruning: Pruning, height: int) -> int:
    """Start with a height of 0, which is also returned at the end.

    Any other result is a pause: grow the node at `pruning.pending[height - 1]` again, then resume. A node
    waits in `pending` as its index to be entered, and as the complement of that to be decided.
    """
    pending = pruning.pending
    if height == 0:
        if settings.trimmed_weight:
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
                refresh(tree, pruning, at, settings)
                height -= 1
                continue
            pending[height - 1] = ~at
            if node.repeat or settings.trimmed_weight:  # otherwise the rows lie as growth left them
                divide_rows(data.codes[node.column], tree, rows, node)
            for index in range(node.first_child, node.first_child + node.branches):
                tree.nodes[index].parent, tree.nodes[index].repeat = at, node.repeat
                pending[height] = index
                height += 1
            continue
        _sum_children(tree, pruning, ~at)
        refresh(tree, pruning, ~at, settings)
        node = tree.nodes[~at]
        as_test, as_raised = branches_estimate(tree, pruning, node, settings), float(len(data.labels))
        largest = largest_branch(data, tree, node)
        if largest != NONE:
            as_raised = raised_estimate(data, tree, rows, pruning, largest, settings)
        if not should_raise(node, largest, as_test, as_raised):
            height -= 1
            continue
        pending[height - 1] = ~at
        if raise_subtree(node, tree.nodes[largest], settings):
            break
    return height
