"""Fractional cases (Quinlan, 1993): a row that lacks the tested value goes down every branch, in part.

C5.0 multiplies such a row's weight by the branch's portion on the way down and divides it on the way back,
rounding both times. The drift stays in the weights, so no visit to a branch may be skipped or reordered.
"""

from rexact.kernels.c50.entropy import clear, copy, single
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, NONE, Data, Divisions, Record, Rows, Settings, Tree
from rexact.kernels.c50.routing import branch_taken, divide_in_two, rows_of
from rexact.kernels.jit import inlined, step

# The order of a node's rows while its first branch is visited. Later branches follow the first.
_LEFT_OUT, _MISSING, _FIRST_BRANCH = range(3)


@inlined
def _sum_branches(
    data: Data, settings: Settings, tree: Tree, rows: Rows, divisions: Divisions, at: int
) -> tuple[float, float]:
    """Returns the weight of the rows that lack the value, with and without the weights of their classes."""
    node, own = tree.nodes[at], divisions[at]
    for index in range(node.first_child, node.first_child + node.branches):
        tree.nodes[index].parent = at
        divisions[index].known_rows = divisions[index].weight = divisions[index].bare_weight = 0
    codes, missing_code = data.codes[node.column], data.columns[node.column].size
    unknown = bare_unknown = 0.0
    own.missing_rows = 0
    members = rows_of(rows, node)
    for k in range(len(members)):
        row = members[k]
        weight = bare = rows.weights[row]
        if settings.reweights_classes:
            bare = single(weight / settings.class_weights[data.labels[row]])
        if codes[row] == missing_code:
            rows.branch[row] = _MISSING
            own.missing_rows += 1
            unknown += weight
            bare_unknown += bare
        else:
            branch = branch_taken(node, codes[row], tree.level_maps)
            rows.branch[row] = _FIRST_BRANCH + branch
            child = divisions[node.first_child + branch]
            child.known_rows += 1
            child.weight += weight
            child.bare_weight += bare
    return single(unknown), single(bare_unknown)


@inlined
def _leave_out_light_rows(rows: Rows, node: Record, own: Record, unknown: float) -> float:
    """C5.0 saves time where many rows would go down many branches. Returns the weight that still goes."""
    members = rows_of(rows, node)
    if len(members) > 1000 and 2 * own.missing_rows > len(members) and node.branches >= 10:
        for k in range(len(members)):
            if rows.branch[members[k]] == _MISSING and rows.weights[members[k]] < 0.1:
                rows.branch[members[k]] = _LEFT_OUT
                own.missing_rows -= 1
                unknown = single(unknown - rows.weights[members[k]])
    return unknown


@inlined
def _arrange(rows: Rows, node: Record, own: Record) -> None:
    members, starts = rows_of(rows, node), rows.cursors[: _FIRST_BRANCH + node.branches + 1]
    clear(starts)
    for k in range(len(members)):
        starts[rows.branch[members[k]] + 1] += 1
    for group in range(1, len(starts)):
        starts[group] += starts[group - 1]
    own.start, own.branch = node.start + starts[_MISSING], NONE
    for k in range(len(members)):
        rows.spare_order[starts[rows.branch[members[k]]]] = members[k]
        starts[rows.branch[members[k]]] += 1
    copy(rows.spare_order[: len(members)], members)


@step
def divide_fractionally(
    data: Data, settings: Settings, tree: Tree, rows: Rows, divisions: Divisions, at: int, growing: bool
) -> None:
    """Give each branch of a node its portion and its weight. `next_branch` then visits them."""
    node, own = tree.nodes[at], divisions[at]
    unknown, bare_unknown = _sum_branches(data, settings, tree, rows, divisions, at)
    if own.counts_rows:
        unknown = float(own.missing_rows)
    elif settings.reweights_classes and not growing:
        unknown = bare_unknown
    known, bare_known = single(node.weight - unknown), 0.0
    children = divisions[node.first_child : node.first_child + node.branches]
    for branch in range(len(children)):
        children[branch].counts_rows = own.counts_rows and own.missing_rows == 0
        bare_known += children[branch].bare_weight
    if growing:
        unknown = _leave_out_light_rows(rows, node, own, unknown)
    for branch in range(len(children)):
        child = children[branch]
        weight = float(child.known_rows) if child.counts_rows and not growing else single(child.weight)
        share = (
            single(child.bare_weight) / single(bare_known) if settings.reweights_classes else weight / known
        )
        child.portion = share if own.missing_rows and weight else 0.0
        weight += child.portion * unknown
        child.weight = weight if growing else single(weight)
    _arrange(rows, node, own)


@inlined
def _leave_branch(data: Data, rows: Rows, node: Record, own: Record, child: Record) -> None:
    """Move the rows that lack the value on to the next branch, with their weights restored."""
    members = rows.order[own.start : own.start + own.missing_rows + child.known_rows]
    own.start += child.known_rows
    if own.missing_rows == 0 or child.known_rows == 0:
        return
    codes, missing_code = data.codes[node.column], data.columns[node.column].size
    for k in range(len(members)):
        rows.branch[members[k]] = codes[members[k]] == missing_code
    divide_in_two(members, rows.branch, rows.spare_order)
    if child.weight >= MIN_BRANCH_WEIGHT:
        for k in range(child.known_rows, len(members)):
            rows.weights[members[k]] /= child.portion


@step
def next_branch(data: Data, tree: Tree, rows: Rows, divisions: Divisions, at: int) -> int:
    """Finish the current branch, and give its rows to the next child that is not empty. NONE at the end."""
    node, own = tree.nodes[at], divisions[at]
    while True:
        if own.branch != NONE:
            _leave_branch(data, rows, node, own, divisions[node.first_child + own.branch])
        own.branch += 1
        if own.branch == node.branches:
            return NONE
        index: int = node.first_child + own.branch
        if divisions[index].weight >= MIN_BRANCH_WEIGHT:
            break
    for k in range(own.start, own.start + own.missing_rows):
        rows.weights[rows.order[k]] *= divisions[index].portion
    child = tree.nodes[index]
    child.start, child.stop = own.start, own.start + own.missing_rows + divisions[index].known_rows
    return index
