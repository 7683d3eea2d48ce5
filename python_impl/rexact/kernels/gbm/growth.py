"""One regression tree on the bag, grown best leaf first."""

from typing import Any

from rexact.kernels.arrays import Doubles2D, Ints
from rexact.kernels.gbm.routing import descend
from rexact.kernels.gbm.search import find_split
from rexact.kernels.gbm.structures import Data, Nodes, Search, Settings, Subsets, Workspace
from rexact.kernels.jit import inlined, step
from rexact.kernels.trees.bounds import rounding_of, totals
from rexact.kernels.trees.lists import NEITHER, copy, partition, row_of, select


@inlined
def _plant(root: Any, data: Data, search: Search, work: Workspace) -> float:
    """List the bagged rows, and give their largest absolute working response."""
    for slot in range(len(data.lists)):
        select(data.lists[slot], work.bagged, search.lists[slot])
    count, largest = len(search.members), 0.0
    copy(work.bag[:count], search.members)
    for row in search.members:
        residual, weight = work.residuals[row_of(row)], data.weights[row_of(row)]
        search.cells[row_of(2 * row)], search.cells[row_of(2 * row + 1)] = weight * residual, weight
        largest = abs(residual) if abs(residual) > largest else largest
    root.total, root.weight = totals(search.members, search.cells)
    root.count = root.size = count
    return largest


@inlined
def _add_children(nodes: Nodes, place: int, sums: Doubles2D) -> None:
    node = nodes[place]
    for side in range(3):
        child = nodes[node.left + side]
        child.total, child.weight, child.count = sums[side, 0], sums[side, 1], int(sums[side, 2])
    if child.count == 0:
        child.total, child.weight = node.total, node.weight


@inlined
def _share_rows(nodes: Nodes, place: int, places: Ints, search: Search, work: Workspace) -> bool:
    """Partition a node's lists among its children, and say whether each gets the rows that it counted."""
    node, missing = nodes[place], 0
    members = search.members[node.start : node.start + node.size]
    for row in members:
        side = work.sides[row_of(row)] = places[row_of(row)] - node.left
        missing += side == NEITHER
    sizes = partition(members, work.sides, missing > 0, work.scratch)
    for slot in range(len(search.lists)):
        partition(
            search.lists[slot, node.start : node.start + node.size], work.sides, missing > 0, work.scratch
        )
    left, right, rest = nodes[node.left], nodes[node.left + 1], nodes[node.left + 2]
    left.start, right.start, rest.start = node.start, node.start + sizes[0], node.start + sizes[0] + sizes[1]
    left.size, right.size, rest.size = sizes[0], sizes[1], missing
    return bool(left.size == left.count)


@step
def grow(
    nodes: Nodes,
    subsets: Subsets,
    subsets_used: int,
    places: Ints,
    data: Data,
    settings: Settings,
    search: Search,
    work: Workspace,
) -> int:
    """Split the nodes, and note in `places` each row's leaf. Gives the new number of subsets in use."""
    largest = _plant(nodes[0], data, search, work)
    # Inherited totals carry the rounding errors of every split above them.
    rounding, screens = (
        rounding_of(settings.depth * (nodes[0].size + 4), nodes[0].weight, largest),
        settings.screens,
    )
    for row in range(len(places)):
        places[row] = 0
    leaves, searched = work.leaves, 0
    leaves[0] = 0
    for splits in range(settings.depth):
        made = 3 * splits + 1
        for place in range(searched, made):
            if nodes[place].count >= 2 * settings.least:
                find_split(nodes[place], place, settings.least, rounding, screens, data, search)
        best, searched = 0, made
        for i in range(2 * splits + 1):
            if nodes[leaves[i]].improvement > nodes[leaves[best]].improvement:
                best = i
        place = leaves[best]
        node = nodes[place]
        if node.improvement == 0:
            break
        node.left, node.subset = made, -1
        leaves[best], leaves[2 * splits + 1], leaves[2 * splits + 2] = made, made + 1, made + 2
        if data.levels[node.column]:
            for level in range(data.levels[node.column]):
                subsets[subsets_used, level] = search.subsets[place, level]
            node.subset, subsets_used = subsets_used, subsets_used + 1
        _add_children(nodes, place, search.children[place])
        descend(node, place, data.x[node.column], subsets, places)
        if splits + 1 < settings.depth and not _share_rows(nodes, place, places, search, work):
            screens = False
    return subsets_used


@step
def settle(nodes: Nodes, least: int) -> None:
    """Give each split node the mean of its children. A small branch for missing values takes it too."""
    for place in range(len(nodes) - 1, -1, -1):
        node = nodes[place]
        if node.left:
            left, right, missing = nodes[node.left], nodes[node.left + 1], nodes[node.left + 2]
            total, weight = left.weight * left.value + right.weight * right.value, left.weight + right.weight
            if missing.left == 0 and missing.count < least:
                node.value = missing.value = total / weight
            else:
                node.value = (total + missing.weight * missing.value) / (weight + missing.weight)
