"""Growing a tree, or growing one of its subtrees again."""

import numpy as np

from rexact.kernels.c50.blocks import number_branches
from rexact.kernels.c50.cuts import last_code_below
from rexact.kernels.c50.entropy import clear, exact_sum, single
from rexact.kernels.c50.layout import (
    GROUPED,
    MIN_BRANCH_WEIGHT,
    NONE,
    Candidates,
    Data,
    Record,
    Rows,
    Search,
    Settings,
    Tree,
)
from rexact.kernels.c50.routing import describe, divide_rows, gather_root, rows_of, sum_classes
from rexact.kernels.c50.selection import best_candidate, evaluate_columns
from rexact.kernels.c50.tallies import divide_sorted, fill_histogram, sort_columns, subtract
from rexact.kernels.jit import inlined, kernel, step


@inlined
def _most_leaves(node: Record, settings: Settings) -> float:
    return np.inf if settings.first_tree else np.rint(single(settings.leaf_ratio * node.weight))


@inlined
def worth_searching(tree: Tree, at: int, settings: Settings) -> bool:
    node = tree.nodes[at]
    pure = tree.totals[at, node.label] >= 0.999 * node.weight
    return not (pure or node.weight < 2 * settings.min_cases or _most_leaves(node, settings) < 2)


@inlined
def _adopt_candidate(data: Data, tree: Tree, candidates: Candidates, node: Record) -> None:
    column, candidate = data.columns[node.column], candidates.by_column[node.column]
    node.branches = candidate.branches
    node.level_map = NONE
    if column.kind == GROUPED:
        node.level_map = tree.used[1]
        tree.used[1] += column.size
        grouping = candidates.groupings[column.first_bin : column.first_bin + column.size]
        number_branches(grouping, candidate.branches, tree.level_maps[node.level_map :])
    else:
        node.cut = last_code_below(candidate, column.kind, data.values[column.first_value :])


@inlined
def choose_test(data: Data, settings: Settings, tree: Tree, rows: Rows, search: Search, at: int) -> None:
    """Give a node whose columns are tallied its best test, if it has any."""
    node = tree.nodes[at]
    summary = evaluate_columns(data, settings, rows, search, node, tree.totals[at])
    node.column = best_candidate(data, search.candidates.by_column, summary, _most_leaves(node, settings))
    if node.column != NONE:
        _adopt_candidate(data, tree, search.candidates, node)


@inlined
def make_empty(tree: Tree, at: int, label: int) -> None:
    node = tree.nodes[at]
    clear(tree.totals[at])
    node.weight = node.error = 0
    node.label = label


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
            make_empty(tree, index, node.label)


@inlined
def _queue_children(tree: Tree, search: Search, node: Record, height: int) -> int:
    """Queue the largest child to come last. It keeps the histogram, from which each sibling takes its own.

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
def _any_child_worth_searching(tree: Tree, node: Record, settings: Settings) -> bool:
    found = False
    for index in range(node.first_child, node.first_child + node.branches):
        found |= worth_searching(tree, index, settings)
    return found


@inlined
def collapse(tree: Tree, node: Record) -> None:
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
def has_room(tree: Tree, search: Search) -> bool:
    levels = len(search.blocks.of_level)
    return bool(
        tree.used[0] + levels + 2 <= len(tree.nodes) and tree.used[1] + levels <= len(tree.level_maps)
    )


@step
def new_root(data: Data, settings: Settings, tree: Tree, rows: Rows) -> int:
    """Reduce the tree to a root that holds the rows to grow on."""
    tree.used[0], tree.used[1] = 1, 0
    gather_root(tree, rows, settings.trimmed_weight)
    root = tree.nodes[0]
    root.column = root.parent = NONE
    sum_classes(data, rows, root, tree.totals[0])
    describe(root, tree.totals[0])
    return 0


@kernel
def grow(data: Data, settings: Settings, tree: Tree, rows: Rows, search: Search, top: int) -> bool:
    """Grow the branches of `top` again, or a whole tree if that is NONE. False if it runs out of room."""
    keeps_test = top != NONE
    top = top if keeps_test else new_root(data, settings, tree, rows)
    histograms = search.tallies.histograms
    root = tree.nodes[top]
    first_new = tree.used[0]
    sort_columns(data, search.tallies, rows_of(rows, root), root.start)
    root.histogram = 0
    root.marked = False
    search.pending[0] = top
    height = 1
    while height:
        height -= 1
        at = search.pending[height]
        node = tree.nodes[at]
        if not has_room(tree, search):
            return False
        if not node.marked:
            fill_histogram(data, rows, node, histograms[node.histogram])
            if at != top:
                subtract(histograms[node.histogram], histograms[node.histogram - 1])
        if node.column == NONE and worth_searching(tree, at, settings):
            choose_test(data, settings, tree, rows, search, at)
        if node.column == NONE:
            continue
        _add_children(data, tree, rows, at)
        if _any_child_worth_searching(tree, node, settings):
            divide_sorted(tree, rows, search.tallies, node)
            height = _queue_children(tree, search, node, height)
    for index in range(tree.used[0] - 1, first_new - 1, -1):
        collapse(tree, tree.nodes[index])
    if not keeps_test:
        collapse(tree, root)
    return True
