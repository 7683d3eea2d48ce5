"""Growing a tree, or growing one of its subtrees again."""

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.blocks import number_branches
from rexact.kernels.c50.cuts import last_code_below
from rexact.kernels.c50.entropy import clear, entropy, exact_sum, inlined, single
from rexact.kernels.c50.layout import (
    GROUPED,
    MIN_BRANCH_WEIGHT,
    NONE,
    Data,
    NodeSummary,
    Offers,
    Record,
    Rows,
    Rules,
    Search,
    Tree,
)
from rexact.kernels.c50.routing import describe, divide_rows, gather_root, rows_of, sum_classes
from rexact.kernels.c50.selection import best_offer, collect_offers
from rexact.kernels.c50.tallies import divide_sorted, fill_histogram, sort_columns, subtract
from rexact.kernels.jit import kernel


@inlined
def _allowance(node: Record, rules: Rules) -> float:
    return np.inf if rules.first_tree else np.rint(single(rules.leaf_ratio * node.weight))


@inlined
def _worth_searching(tree: Tree, at: int, rules: Rules) -> bool:
    node = tree.nodes[at]
    pure = tree.totals[at, node.label] >= 0.999 * node.weight
    return not (pure or node.weight < 2 * rules.min_cases or _allowance(node, rules) < 2)


@inlined
def _summary(node: Record, totals: Doubles, min_cases: float) -> NodeSummary:
    weight, exact_weight = np.float64(node.weight), exact_sum(totals)
    min_numeric_cases = max(min_cases, min(25.0, 0.1 * exact_weight / len(totals)))
    return NodeSummary(weight, exact_weight, entropy(totals) / weight, min_cases, min_numeric_cases)


@inlined
def _take_offer(data: Data, tree: Tree, offers: Offers, node: Record) -> None:
    column, offer = data.columns[node.column], offers.by_column[node.column]
    node.branches = offer.branches
    node.level_map = NONE
    if column.kind == GROUPED:
        node.level_map = tree.used[1]
        tree.used[1] += column.size
        grouping = offers.groupings[column.first_bin : column.first_bin + column.size]
        number_branches(grouping, offer.branches, tree.level_maps[node.level_map :])
    else:
        node.cut = last_code_below(offer, column.kind, data.values[column.first_value :])


@inlined
def _add_children(data: Data, tree: Tree, rows: Rows, at: int) -> None:
    node = tree.nodes[at]
    node.first_child = tree.used[0]
    tree.used[0] += node.branches
    divide_rows(data.codes[node.column], tree, rows, node)
    for index in range(node.first_child, node.first_child + node.branches):
        child, totals = tree.nodes[index], tree.totals[index]
        child.column = NONE
        sum_classes(data, rows, child, totals)
        describe(child, totals)
        if single(exact_sum(totals)) < MIN_BRANCH_WEIGHT:
            clear(totals)
            child.weight = child.error = 0
            child.label = node.label


@inlined
def _queue_children(tree: Tree, search: Search, node: Record, height: int) -> int:
    """Queue the largest child to come last. It inherits the histogram, from which each sibling takes its own.

    The siblings use the next slot, so no more slots are needed than the rows can be halved.
    """
    largest = most = 0
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        child.histogram = node.histogram + 1
        if child.stop - child.start > most:
            largest, most = index, child.stop - child.start
    tree.nodes[largest].histogram = node.histogram
    search.pending[height] = largest
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        child.marked = index == largest
        if not child.marked and child.stop > child.start:
            height += 1
            search.pending[height] = index
    return height + 1


@inlined
def _any_child_worth_searching(tree: Tree, node: Record, rules: Rules) -> bool:
    found = False
    for index in range(node.first_child, node.first_child + node.branches):
        found |= _worth_searching(tree, index, rules)
    return found


@inlined
def _collapse(tree: Tree, node: Record) -> None:
    """Undo a test that does not lower the error."""
    if node.column == NONE:
        return
    error = 0.0
    for index in range(node.first_child, node.first_child + node.branches):
        error = single(error + tree.nodes[index].error)
    if error >= 0.999 * node.error:
        node.column = NONE
    else:
        node.error = error


@inlined
def _has_room(tree: Tree, search: Search) -> bool:
    levels = len(search.blocks.of_level)
    return bool(
        tree.used[0] + levels + 2 <= len(tree.nodes) and tree.used[1] + levels <= len(tree.level_maps)
    )


@kernel
def plant(data: Data, rules: Rules, tree: Tree, rows: Rows) -> None:
    """Reduce the tree to a root that holds the rows to grow on."""
    tree.used[0], tree.used[1] = 1, 0
    gather_root(tree, rows, rules.sit_out)
    root = tree.nodes[0]
    root.column = root.parent = NONE
    sum_classes(data, rows, root, tree.totals[0])
    describe(root, tree.totals[0])


@kernel
def grow(data: Data, rules: Rules, tree: Tree, rows: Rows, search: Search, top: int) -> bool:
    """Grow on the rows of `top`, keeping its test if it has one. False if the tree has run out of room."""
    histograms = search.tallies.histograms
    root = tree.nodes[top]
    keeps_test = root.column != NONE
    first_new = tree.used[0]
    sort_columns(data, search.tallies, rows_of(rows, root), root.start)
    root.histogram = 0
    root.marked = False
    search.pending[0] = top
    height = 1
    while height:
        height -= 1
        at = search.pending[height]
        node, totals = tree.nodes[at], tree.totals[at]
        if not _has_room(tree, search):
            return False
        if not node.marked:
            fill_histogram(data, rows, node, histograms[node.histogram])
            if at != top:
                subtract(histograms[node.histogram], histograms[node.histogram - 1])
        if node.column == NONE:
            if not _worth_searching(tree, at, rules):
                continue
            summary = _summary(node, totals, rules.min_cases)
            collect_offers(data, rows, search, node, totals, summary)
            node.column = best_offer(data, search.offers.by_column, summary, _allowance(node, rules))
            if node.column == NONE:
                continue
            _take_offer(data, tree, search.offers, node)
        _add_children(data, tree, rows, at)
        if _any_child_worth_searching(tree, node, rules):
            divide_sorted(tree, rows, search.tallies, node)
            height = _queue_children(tree, search, node, height)
    for index in range(tree.used[0] - 1, first_new - 1, -1):
        _collapse(tree, tree.nodes[index])
    if not keeps_test:
        _collapse(tree, root)
    return True
