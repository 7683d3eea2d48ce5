"""A leaf's best split. Its totals are inherited and then only added to or subtracted from, as in R."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints32
from rexact.kernels.gbm.structures import Data, Search
from rexact.kernels.jit import inlined, step
from rexact.kernels.trees.bounds import Rounding, cell_of, cut_bound, most_promising, raised_floor, totals
from rexact.kernels.trees.lists import LEFT, NEITHER, RIGHT, midpoint, present, rank_of, row_of, shell_sort

# The total of weight times working response, the weight and the count of some rows
Sums = tuple[float, float, float]


@inlined
def _plus(sums: Sums, more: Sums) -> Sums:
    return sums[0] + more[0], sums[1] + more[1], sums[2] + more[2]


@inlined
def _minus(sums: Sums, less: Sums) -> Sums:
    return sums[0] - less[0], sums[1] - less[1], sums[2] - less[2]


@inlined
def _row_sums(cells: Doubles, entry: int) -> Sums:
    product, weight = cell_of(cells, entry)
    return product, weight, 1.0


@inlined
def _contrast(one: Sums, other: Sums) -> float:
    difference = one[0] / one[1] - other[0] / other[1]
    return one[1] * other[1] * difference * difference


@inlined
def _improvement(left: Sums, right: Sums, missing: Sums) -> float:
    if missing[1] == 0:
        return _contrast(left, right) / (left[1] + right[1])
    contrasts = _contrast(left, right) + _contrast(left, missing) + _contrast(right, missing)
    return contrasts / (left[1] + right[1] + missing[1])


@inlined
def _wins(improvement: float, column: int, node: Any) -> bool:
    """R takes the predictors in order, and keeps the first of equals."""
    return bool(improvement > node.improvement or (improvement == node.improvement and column < node.column))


@inlined
def _record(children: Doubles2D, left: Sums, right: Sums, missing: Sums) -> None:
    for i in range(3):
        children[LEFT, i], children[RIGHT, i], children[NEITHER, i] = left[i], right[i], missing[i]


@step
def _try_cuts(
    node: Any,
    column: int,
    entries: Ints,
    values: Doubles,
    cells: Doubles,
    least: int,
    window: Ints,
    children: Doubles2D,
) -> None:
    left = missing = (0.0, 0.0, 0.0)
    right, known = (node.total, node.weight, float(node.count)), present(entries)
    for entry in entries[len(known) :]:
        missing, right = _plus(missing, _row_sums(cells, entry)), _minus(right, _row_sums(cells, entry))
    for i in range(min(window[1] + 1, len(known) - 1)):
        left, right = _plus(left, _row_sums(cells, known[i])), _minus(right, _row_sums(cells, known[i]))
        if i >= window[0] and rank_of(known[i]) != rank_of(known[i + 1]) and min(left[2], right[2]) >= least:
            improvement = _improvement(left, right, missing)
            if _wins(improvement, column, node):
                node.improvement, node.column = improvement, column
                node.threshold = midpoint(values, known, i + 1)
                _record(children, left, right, missing)


@step
def _try_subsets(
    node: Any, place: int, column: int, codes: Ints32, levels: int, least: int, search: Search
) -> None:
    tally, keys, order = search.tally, search.keys, search.order[:levels]
    for level in range(levels):
        tally[level, 0] = tally[level, 1] = tally[level, 2] = 0.0
    left = missing = (0.0, 0.0, 0.0)
    right = (node.total, node.weight, float(node.count))
    for entry in search.members[node.start : node.start + node.size]:
        sums, code = _row_sums(search.cells, entry), codes[row_of(entry)]
        if code < 0:
            missing, right = _plus(missing, sums), _minus(right, sums)
        else:
            tally[row_of(code), 0] += sums[0]
            tally[row_of(code), 1] += sums[1]
            tally[row_of(code), 2] += 1
    weighty = cut = 0
    for level in range(levels):
        order[level], keys[level] = level, tally[level, 0] / tally[level, 1] if tally[level, 1] else math.inf
        weighty += tally[level, 1] != 0
    shell_sort(order, keys, False)
    for i in range(weighty - 1):
        sums = tally[order[i], 0], tally[order[i], 1], tally[order[i], 2]
        left, right = _plus(left, sums), _minus(right, sums)
        if left[2] >= least and right[2] >= least and _wins(_improvement(left, right, missing), column, node):
            node.improvement, node.column, cut = _improvement(left, right, missing), column, i + 1
            _record(search.children[place], left, right, missing)
    for i in range(levels if cut else 0):
        search.subsets[place, order[i]] = LEFT if i < cut else RIGHT


@inlined
def _bound(
    node: Any, entries: Ints, cells: Doubles, least: int, rounding: Rounding, floor: float, window: Ints
) -> float:
    """The sum of squares between left and right, plus that between both and the missing rows."""
    known = present(entries)
    if len(known) < 2 * least:
        return 0.0
    total, weight = totals(entries[len(known) :], cells)
    rest = node.total - total, node.weight - weight, 0.0
    apart = _contrast(rest, (total, weight, 0.0)) / node.weight if weight > 0 else 0.0
    bound, (window[0], window[1]) = cut_bound(
        known, cells, rest[:2], least, rounding, max(floor - apart, 0.0), np.bool_(False)
    )
    return bound + apart if bound + apart >= 0 else math.inf


@step
def find_split(
    node: Any, place: int, least: int, rounding: Rounding, screens: bool, data: Data, search: Search
) -> None:
    """Note the best split in the node."""
    bounds, cells, start, stop = search.bounds, search.cells, node.start, node.start + node.size
    for column in range(len(bounds)):
        if data.levels[column]:
            _try_subsets(node, place, column, data.codes[column], data.levels[column], least, search)
    floor = raised_floor(0.0, node.improvement)
    for column in range(len(bounds)):
        window = search.windows[column]
        bounds[column], window[0], window[1] = 0.0 if data.levels[column] else math.inf, 0, node.size
        if screens and not data.levels[column]:
            entries = search.lists[data.slots[column], start:stop]
            bounds[column] = _bound(node, entries, cells, least, rounding, floor, window)
            floor = raised_floor(floor, bounds[column])
    for _ in range(len(bounds)):
        column = most_promising(bounds)
        if bounds[column] == 0 or bounds[column] < node.improvement:
            break
        bounds[column], entries = 0.0, search.lists[data.slots[column], start:stop]
        _try_cuts(
            node,
            column,
            entries,
            data.x[column],
            cells,
            least,
            search.windows[column],
            search.children[place],
        )
