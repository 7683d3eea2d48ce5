"""Local pruning on fractional cases, where every estimate takes a pass over the rows."""

import numpy as np

from rexact.kernels.c50.entropy import single_sum
from rexact.kernels.c50.estimates import branches_estimate, leaf_estimate
from rexact.kernels.c50.fractional_division import divide_fractionally, next_branch
from rexact.kernels.c50.layout import NONE, Data, Pruning, Rows, Settings, Tree
from rexact.kernels.c50.pruning import raise_subtree, refresh, should_raise
from rexact.kernels.c50.raising import largest_branch
from rexact.kernels.c50.routing import gather_root, sum_classes
from rexact.kernels.jit import inlined, kernel, step


@inlined
def _enter_on_trial(
    data: Data, settings: Settings, tree: Tree, rows: Rows, pruning: Pruning, at: int
) -> None:
    """The node keeps its stored totals. Its error is spare, since its parent has its estimate already."""
    node, totals = tree.nodes[at], pruning.reaching[at]
    sum_classes(data, rows, node, totals)
    if node.column == NONE:
        node.error = leaf_estimate(totals, settings)
        return
    stored_weight, node.weight = node.weight, single_sum(totals)
    divide_fractionally(data, settings, tree, rows, pruning.divisions, at, False)
    node.weight = stored_weight


@step
def _raised_estimate(
    data: Data, settings: Settings, tree: Tree, rows: Rows, pruning: Pruning, largest: int
) -> float:
    """Of the subtree as it stands, on all its parent's rows."""
    top = tree.nodes[largest]
    top.start, top.stop = tree.nodes[top.parent].start, tree.nodes[top.parent].stop
    pruning.divisions[largest].counts_rows = False
    at, is_new = largest, True
    while True:
        node, child = tree.nodes[at], NONE
        if is_new:
            _enter_on_trial(data, settings, tree, rows, pruning, at)
        if node.column != NONE:
            child = next_branch(data, tree, rows, pruning.divisions, at)
            if child == NONE:
                node.error = branches_estimate(tree, pruning, node, settings)
        is_new = child != NONE
        if not is_new and at == largest:
            return np.float64(node.error)
        at = child if is_new else node.parent


@inlined
def _decide(data: Data, settings: Settings, tree: Tree, rows: Rows, pruning: Pruning, at: int) -> int:
    """Settle a node whose branches are pruned, or return the branch to raise in its place."""
    node = tree.nodes[at]
    as_test, as_raised = branches_estimate(tree, pruning, node, settings), float(len(data.labels))
    largest = largest_branch(data, tree, node)
    if largest != NONE:
        as_raised = _raised_estimate(data, settings, tree, rows, pruning, largest)
    return largest if should_raise(node, largest, as_test, as_raised) else NONE


@kernel
def prune_fractionally(
    data: Data, settings: Settings, tree: Tree, rows: Rows, pruning: Pruning, at: int
) -> int:
    """Start at NONE, which is also returned at the end. Any other result is a node to regrow and go on at."""
    divisions = pruning.divisions
    if at == NONE:
        gather_root(tree, rows, 0.0)
        # C5.0 counts rows as long as it knows that each weighs 1, although their weights have drifted.
        at, tree.nodes[0].repeat, divisions[0].counts_rows = 0, False, settings.unit_weights
    is_new = True
    while True:
        node, child = tree.nodes[at], NONE
        if is_new:
            sum_classes(data, rows, node, pruning.reaching[at])
            refresh(tree, pruning, at, settings)
        if is_new and node.column != NONE:
            divisions[at].counts_rows &= not node.repeat
            divide_fractionally(data, settings, tree, rows, divisions, at, False)
        if node.column != NONE:
            child = next_branch(data, tree, rows, divisions, at)
        if child != NONE:
            tree.nodes[child].repeat = node.repeat
            at, is_new = child, True
            continue
        largest = NONE if node.column == NONE else _decide(data, settings, tree, rows, pruning, at)
        is_new = largest != NONE
        if is_new and raise_subtree(node, tree.nodes[largest], settings):
            return at
        if not is_new and at == 0:
            return NONE
        at = at if is_new else node.parent
