"""Splitting one node: its primary, competitors and surrogates, and the side of each of its rows."""

import math
from typing import Any

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, step
from rexact.kernels.rpart.routing import first_surrogate
from rexact.kernels.rpart.search import rank_primaries
from rexact.kernels.rpart.structures import Criterion, Data, Limits, Tally, Tree, Workspace
from rexact.kernels.rpart.surrogates import rank_surrogates
from rexact.kernels.trees.lists import (
    LEFT,
    NEITHER,
    RIGHT,
    Sides,
    partition,
    present,
    rank_of,
    row_of,
    weight_on,
)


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


@step
def _apply_primary(primary: Any, entries: Ints, values: Doubles, directions: Sides, sides: Sides) -> bool:
    """Note each row's side, and say whether every row has one."""
    known = present(entries)
    for entry in entries[len(known) :]:
        sides[row_of(entry)] = NEITHER
    if primary.directions >= 0:
        by_level, undirected = directions[primary.directions :], 0
        for i in range(len(known)):
            side = sides[row_of(known[i])] = by_level[row_of(rank_of(known[i]))]
            undirected += side == NEITHER
        return len(known) - undirected == len(entries)
    threshold, low_side = primary.threshold, primary.low_side
    for i in range(len(known)):
        sides[row_of(known[i])] = low_side ^ (values[row_of(known[i])] >= threshold)
    return len(known) == len(entries)


@step
def _directed_weights(entries: Ints, sides: Sides, weights: Doubles) -> tuple[float, float]:
    left = right = 0.0
    for i in range(len(entries)):
        on_left, on_right = weight_on(sides[row_of(entries[i])], weights[row_of(entries[i])])
        left, right = left + on_left, right + on_right
    return left, right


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
    majority, primary = NEITHER, tree.splits[node.first_split]
    entries = work.lists[primary.column, node.start : node.start + node.size]
    undirected = not _apply_primary(primary, entries, data.x[primary.column], tree.directions, work.sides)

    may_need = limits.usesurrogate > 0 and not _directs_every_row(primary, data, tree)
    if limits.maxsurrogate > 0 and (limits.all_surrogates or may_need):
        left, right = _directed_weights(entries, work.sides, data.weights)
        node.surrogates = rank_surrogates(node, primary.column, (left, right), data, limits, work, tally)
        used = _store(node.surrogates, used, data, work, tree)
        if limits.usesurrogate == 2 and left != right:
            majority = LEFT if left > right else RIGHT
    if limits.usesurrogate == 2:
        node.fallback = RIGHT if majority == NEITHER else majority
    if undirected and limits.usesurrogate > 0:
        _direct_missing(node, majority, data, work, tree)
    members = work.members[node.start : node.start + node.size]
    node.left_size, node.right_size = partition(members, work.sides, undirected, work.scratch)
    return used
