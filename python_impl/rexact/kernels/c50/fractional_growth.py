"""Growing a tree on fractional cases: depth first, with each node's rows tallied on arrival."""

from rexact.kernels.c50.fractional_division import divide_fractionally, next_branch
from rexact.kernels.c50.growth import choose_test, collapse, has_room, make_empty, new_root, worth_searching
from rexact.kernels.c50.layout import NONE, Data, Divisions, Record, Rows, Search, Settings, Tree
from rexact.kernels.c50.routing import describe, rows_of, sum_classes
from rexact.kernels.c50.tallies import fill_histogram, sort_columns
from rexact.kernels.jit import inlined, kernel


@inlined
def _search(data: Data, settings: Settings, tree: Tree, rows: Rows, search: Search, at: int) -> None:
    node = tree.nodes[at]
    sum_classes(data, rows, node, tree.totals[at])
    describe(node, tree.totals[at])
    if worth_searching(tree, at, settings):
        node.histogram = 0
        fill_histogram(data, rows, node, search.tallies.histograms[0])
        sort_columns(data, search.tallies, rows_of(rows, node), node.start)
        choose_test(data, settings, tree, rows, search, at)


@inlined
def _add_empty_children(tree: Tree, node: Record) -> None:
    node.first_child = tree.used[0]
    tree.used[0] += node.branches
    for index in range(node.first_child, node.first_child + node.branches):
        child = tree.nodes[index]
        child.column, child.start, child.stop = NONE, 0, 0
        make_empty(tree, index, node.label)


@kernel
def grow_fractionally(
    data: Data, settings: Settings, tree: Tree, rows: Rows, search: Search, divisions: Divisions, top: int
) -> bool:
    """As `grow`. If the tree runs out of room, the row weights are left scaled."""
    keeps_test = top != NONE
    if not keeps_test:
        top = new_root(data, settings, tree, rows)
        divisions[top].counts_rows = False
    at, is_new = top, True
    while True:
        node = tree.nodes[at]
        if is_new:
            if not has_room(tree, search):
                return False
            if node.column == NONE:
                _search(data, settings, tree, rows, search, at)
            if node.column != NONE:
                _add_empty_children(tree, node)
                divide_fractionally(data, settings, tree, rows, divisions, at, True)
        child = NONE if node.column == NONE else next_branch(data, tree, rows, divisions, at)
        is_new = child != NONE
        if not is_new and not (at == top and keeps_test):
            collapse(tree, node)
        if not is_new and at == top:
            return True
        at = child if is_new else node.parent
