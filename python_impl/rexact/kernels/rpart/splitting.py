"""Splitting one node: its primary, competitors and surrogates, and the side of each of its rows."""

import math
from typing import Any

from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart.routing import first_surrogate, side_of
from rexact.kernels.rpart.search import rank_primaries
from rexact.kernels.rpart.structures import Criterion, Data, Limits, Tally, Tree, Workspace
from rexact.kernels.rpart.surrogates import rank_surrogates
from rexact.kernels.trees.lists import LEFT, NEITHER, RIGHT, partition, row_of, weight_on


@inlined
def _store(count: int, used: tuple[int, int], data: Data, work: Workspace, tree: Tree) -> tuple[int, int]:
    """Append the ranked candidates to the tree's splits and directions, of which `used` are in use."""
    splits, directions = used
    for column in work.ranking[:count]:
        tree.splits[splits] = work.candidates[column]
        if data.levels[column]:
            for level in range(data.levels[column]):
                tree.directions[directions + level] = work.directions[
                    work.candidates[column].directions + level
                ]
            tree.splits[splits].directions = directions
            directions += data.levels[column]
        splits += 1
    return splits, directions


@inlined
def _apply_primary(node: Any, data: Data, work: Workspace, tree: Tree) -> tuple[tuple[float, float], int]:
    """The weights that go left and right, and the number of rows that go neither way."""
    primary = tree.splits[node.first_split]
    values, entries = data.x[primary.column], work.lists[primary.column, node.start : node.start + node.size]
    left, right, undirected = 0.0, 0.0, 0
    for i in range(len(entries)):
        row = row_of(entries[i])
        side = work.sides[row] = side_of(primary, values[row], tree.directions)
        on_left, on_right = weight_on(side, data.weights[row])
        left, right, undirected = left + on_left, right + on_right, undirected + (side == NEITHER)
    return (left, right), undirected


@inlined
def _directs_every_row(primary: Any, data: Data, tree: Tree) -> bool:
    """Held-out rows included."""
    for level in range(data.levels[primary.column]):
        if tree.directions[primary.directions + level] == NEITHER:
            return False
    return not data.incomplete[primary.column]


@inlined
def _direct_missing(node: Any, majority: int, data: Data, work: Workspace, tree: Tree) -> None:
    column = tree.splits[node.first_split].column
    for entry in work.lists[column, node.start : node.start + node.size]:
        row = row_of(entry)
        if work.sides[row] == NEITHER and math.isnan(data.x[column, row]):
            side, surrogate = first_surrogate(node, data.x, row, tree)
            if side != NEITHER:
                tree.splits[surrogate].count += 1
            work.sides[row] = majority if side == NEITHER else side


@step
def split_node(
    place: int, data: Data, criterion: Criterion, limits: Limits, work: Workspace, tally: Tally, tree: Tree
) -> tuple[int, int]:
    """Gives the numbers of splits and directions now in use, which stay the same if there is no split."""
    node = tree.nodes[place]
    used = int(node.first_split), int(node.first_direction)
    found = rank_primaries(node, tree.class_weights[place], data, criterion, limits, work, tally)
    if found == 0:
        return used
    used, node.competitors = _store(found, used, data, work, tree), found - 1
    (left, right), undirected = _apply_primary(node, data, work, tree)

    majority, primary = NEITHER, tree.splits[node.first_split]
    if limits.maxsurrogate > 0:
        if limits.all_surrogates or (limits.usesurrogate > 0 and not _directs_every_row(primary, data, tree)):
            node.surrogates = rank_surrogates(node, primary.column, (left, right), data, limits, work, tally)
            used = _store(node.surrogates, used, data, work, tree)
        if limits.usesurrogate == 2 and left != right:
            majority = LEFT if left > right else RIGHT
    if limits.usesurrogate == 2:
        node.fallback = RIGHT if majority == NEITHER else majority
    if undirected and limits.usesurrogate > 0:
        _direct_missing(node, majority, data, work, tree)
    members = work.members[node.start : node.start + node.size]
    node.left_size, node.right_size = partition(members, work.sides, undirected > 0, work.scratch)
    return used
