"""Copying a pruned tree without the nodes that were cut off, and tidying its grouped tests on the way."""

from rexact.kernels.arrays import Ints32
from rexact.kernels.c50.entropy import copy, single
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, NONE, Data, Record, Rows, Tree
from rexact.kernels.c50.routing import branch_taken, rows_of
from rexact.kernels.jit import inlined, kernel


@inlined
def _append(tree: Tree, at: int, packed: Tree, parent: int) -> None:
    place = packed.used[0]
    packed.used[0] += 1
    packed.nodes[place] = tree.nodes[at]
    packed.nodes[place].parent = parent
    for label in range(tree.totals.shape[1]):
        packed.totals[place, label] = single(tree.totals[at, label])


@inlined
def _join(tree: Tree, at: int, packed: Tree, first: int) -> int:
    """Add a leaf to an earlier sibling of its class, and return where that is, or else NONE."""
    leaf = tree.nodes[at]
    for place in range(first, packed.used[0]):
        sibling = packed.nodes[place]
        if leaf.column == sibling.column == NONE and leaf.label == sibling.label:
            sibling.weight += leaf.weight
            for label in range(tree.totals.shape[1]):
                packed.totals[place, label] = single(
                    packed.totals[place, label] + single(tree.totals[at, label])
                )
            return place
    return NONE


@inlined
def _pack_level_map(tree: Tree, packed: Tree, node: Record, levels: int, new_branch: Ints32) -> None:
    level_map = packed.level_maps[packed.used[1] :]
    copy(tree.level_maps[node.level_map : node.level_map + levels], level_map)
    for level in range(levels):
        level_map[level] = new_branch[level_map[level]]
    node.level_map = packed.used[1]
    packed.used[1] += levels


@inlined
def _can_reach(packed: Tree, at: int, level: int) -> bool:
    column = packed.nodes[at].column
    while packed.nodes[at].parent != NONE:
        parent = packed.nodes[packed.nodes[at].parent]
        branch = at - parent.first_child
        if parent.column == column and branch_taken(parent, level, packed.level_maps) != branch:
            return False
        at = packed.nodes[at].parent
    return True


@inlined
def _ends_in_dead_branch(tree: Tree, packed: Tree, at: int, levels: int) -> bool:
    """Whether the tests above have sent every level of the last branch elsewhere."""
    node = packed.nodes[at]
    last = node.branches - 1
    dead = node.level_map != NONE and tree.nodes[node.first_child + last].weight == 0
    for level in range(levels if dead else 0):
        if tree.level_maps[node.level_map + level] == last and _can_reach(packed, at, level):
            return False
    return bool(dead)


@inlined
def _note_leaf(rows: Rows, node: Record, place: int) -> None:
    if node.column == NONE:
        members = rows_of(rows, node)
        for k in range(len(members)):
            rows.leaf[members[k]] = place


@inlined
def _pack_children(data: Data, tree: Tree, rows: Rows, packed: Tree, at: int, new_branch: Ints32) -> None:
    node, first = packed.nodes[at], packed.used[0]
    levels = data.columns[node.column].size
    if _ends_in_dead_branch(tree, packed, at, levels):
        node.branches -= 1
        new_branch[node.branches] = 0
    for branch in range(node.branches):
        place = NONE if node.level_map == NONE else _join(tree, node.first_child + branch, packed, first)
        if place == NONE:
            place = packed.used[0]
            _append(tree, node.first_child + branch, packed, at)
        new_branch[branch] = place - first
        _note_leaf(rows, tree.nodes[node.first_child + branch], place)
    node.first_child, node.branches = first, packed.used[0] - first
    if node.level_map != NONE:
        _pack_level_map(tree, packed, node, levels, new_branch)


@kernel
def pack(data: Data, tree: Tree, rows: Rows, packed: Tree, spare: Ints32) -> int:
    """Returns the number of leaves that are not empty."""
    packed.used[0] = packed.used[1] = 0
    _append(tree, 0, packed, NONE)
    _note_leaf(rows, tree.nodes[0], 0)
    leaves = 0
    for at in range(len(packed.nodes)):
        if at == packed.used[0]:
            break
        if packed.nodes[at].column != NONE:
            _pack_children(data, tree, rows, packed, at, spare)
        else:
            leaves += packed.nodes[at].weight >= MIN_BRANCH_WEIGHT
    return leaves
