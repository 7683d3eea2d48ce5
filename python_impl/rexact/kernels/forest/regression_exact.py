"""The search of a regression node in R's own arithmetic and order, for comparisons too close to estimate.

R lists a row once for each time it was drawn. Such an entry is known here by its number in the sample.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints32, Words
from rexact.kernels.forest.argmax import NONE, make_pending_draws, new_argmax, offer
from rexact.kernels.forest.columns import MAX_LEVELS
from rexact.kernels.forest.grouping import order_rows
from rexact.kernels.forest.growth import Growth, Split
from rexact.kernels.forest.sorting import sort_keys
from rexact.kernels.intrinsics import choose, keep_rolled, signed
from rexact.kernels.jit import inlined
from rexact.kernels.simd.eight import LANES, spread
from rexact.kernels.simd.memory import store


class Entries(NamedTuple):
    y: Doubles  # by row, centred
    latest: Ints32  # by row: its last entry
    earlier: Ints32  # by entry: the one before it of the same row, or NONE
    identity: Words  # 0, 1, 2 and so on
    numbers: Words  # the node's entries, in draw order
    rows: Words  # their rows
    sorted_rows: Words  # the same, by the key of one predictor
    gains: Doubles  # of each cut of one predictor
    cut_after: Words  # the place of each cut among the sorted keys
    level_means: Doubles
    level_sizes: Doubles


def new_entries(y: Doubles, sample_size: int) -> Entries:
    numbers, rows, sorted_rows, cut_after = np.empty((4, sample_size + LANES), np.uint32)
    gains = np.empty(sample_size)
    links = np.empty(len(y), np.int32), np.empty(sample_size, np.int32)
    identity = np.arange(sample_size, dtype=np.uint32)
    return Entries(
        y, *links, identity, numbers, rows, sorted_rows, gains, cut_after, *np.empty((2, MAX_LEVELS))
    )


@inlined
def link_entries(entries: Entries, drawn: Words) -> None:
    for row in range(len(entries.latest)):
        entries.latest[row] = NONE
    for entry in range(len(drawn)):
        entries.earlier[entry] = entries.latest[drawn[entry]]
        entries.latest[drawn[entry]] = entry


@inlined
def running_mean(mean: float, count: int, value: float) -> float:
    """R keeps a running mean. sum / n rounds differently, which changes ties and so every later draw."""
    return (count * mean + value) / (count + 1)


@inlined
def list_entries(growth: Growth, entries: Entries, rows: Words, size: int) -> float:
    """List a node's `size` entries as R has them. Returns R's value for their sum."""
    for i in range(len(rows)):
        keep_rolled()
        entries.numbers[i] = entries.latest[rows[i]]
    found, followed = len(rows), 0
    while found < size:
        keep_rolled()
        earlier = entries.earlier[entries.numbers[followed]]
        entries.numbers[found] = earlier
        found += earlier != NONE
        followed += 1
    order_rows(growth.groups, entries.identity, entries.numbers[:size], growth.numbers)
    mean = 0.0
    for i in range(size):
        keep_rolled()
        row = growth.bag.drawn[np.uintp(growth.groups.totals[i])]
        entries.rows[i] = row
        mean = running_mean(mean, i, entries.y[row])
    return size * mean


@inlined
def _key_by_level_means(keys: Doubles, entries: Entries, codes: Words, levels: int, size: int) -> None:
    means, sizes = entries.level_means, entries.level_sizes
    for level in range(levels):
        means[level] = sizes[level] = 0.0
    for i in range(size):
        keep_rolled()
        means[codes[entries.rows[i]]] += entries.y[entries.rows[i]]
        sizes[codes[entries.rows[i]]] += 1.0
    for level in range(levels):
        means[level] /= max(sizes[level], 1.0)
    for i in range(size):
        keep_rolled()
        keys[i] = means[codes[entries.rows[i]]]


@inlined
def sort_entries(growth: Growth, entries: Entries, column: int, size: int) -> None:
    columns, keys = growth.columns, growth.sorter.keys
    if columns.levels[column]:
        _key_by_level_means(keys, entries, columns.codes[column], columns.levels[column], size)
    else:
        for i in range(size):
            keep_rolled()
            keys[i] = columns.x[entries.rows[i], column]
    sort_keys(growth.sorter, size)
    for i in range(size):
        keep_rolled()
        entries.sorted_rows[i] = entries.rows[growth.sorter.order[i]]


@inlined
def _order_without_sorting(growth: Growth, entries: Entries, column: int, rows: Words) -> bool:
    """Sort the entries of a numeric predictor. False if R's order of ties matters, as their y differ."""
    order_rows(growth.groups, growth.columns.positions[column], rows, growth.numbers)
    end, key, response, ties_matter = 0, np.nan, np.nan, False
    for i in range(len(rows)):
        keep_rolled()
        row = np.uintp(growth.groups.totals[i])
        ties_matter |= (growth.columns.x[row, column] == key) & (entries.y[row] != response)
        key, response = growth.columns.x[row, column], entries.y[row]
        start, end = end, end + growth.bag.times[row]
        while start < end:
            keep_rolled()
            store(growth.sorter.keys, start, spread(key))
            store(entries.sorted_rows, start, spread(signed(row)))
            start += LANES
    return not ties_matter


@inlined
def score_cuts(growth: Growth, entries: Entries, column: int, rows: Words, size: int, total: float) -> int:
    """Compute the gain of every cut of a predictor. Returns how many there are."""
    has_few_ties = not growth.columns.levels[column] and 2 * growth.columns.spans[column] > len(entries.y)
    if not (
        growth.limits.shortcuts and has_few_ties and _order_without_sorting(growth, entries, column, rows)
    ):
        sort_entries(growth, entries, column, size)
    keys = growth.sorter.keys
    left, right, unsplit, count = 0.0, total, total * total / size, 0
    for i in range(size - 1):
        keep_rolled()
        left += entries.y[entries.sorted_rows[i]]
        right -= entries.y[entries.sorted_rows[i]]
        entries.gains[np.uintp(count)] = (left * left / (i + 1) + right * right / (size - i - 1)) - unsplit
        entries.cut_after[np.uintp(count)] = i
        count += keys[i + 1] > keys[i]
    return count


@inlined
def best_gain(growth: Growth, entries: Entries, column: int, rows: Words, size: int, total: float) -> float:
    """R's gain for a predictor whose draws have been made already."""
    best = 0.0
    for cut in range(score_cuts(growth, entries, column, rows, size, total)):
        keep_rolled()
        best = entries.gains[cut] if entries.gains[cut] > best else best
    return best


@inlined
def best_of_cuts(growth: Growth, entries: Entries, count: int, threshold: float) -> tuple[float, float]:
    """The best gain and its threshold. If no cut leads, R keeps the previous predictor's `threshold`."""
    argmax = new_argmax(0.0)
    for cut in range(count):
        keep_rolled()
        argmax = offer(argmax, entries.gains[cut], cut, growth.state, False)
    make_pending_draws(argmax, growth.state)
    if argmax.leader != NONE:
        below = entries.cut_after[argmax.leader]
        threshold = (growth.sorter.keys[below] + growth.sorter.keys[below + 1]) / 2.0
    return argmax.best, threshold


@inlined
def split_at(growth: Growth, entries: Entries, column: int, size: int, threshold: float) -> Split:
    """The split of the predictor that was sorted last, with no score yet."""
    route, recorded = 0, 0
    if growth.columns.levels[column]:
        # R sends a level whose mean equals the threshold left, but records it as going right.
        for level in range(growth.columns.levels[column]):
            route |= (entries.level_means[level] <= threshold) << level
            recorded |= (entries.level_means[level] < threshold) << level
        return Split(column, 0.0, route, 0, float(recorded))
    below = 0
    for i in range(size):
        keep_rolled()
        below += growth.sorter.keys[i] <= threshold
    last_left = entries.sorted_rows[max(below - 1, 0)]
    return Split(column, 0.0, choose(below > 0, growth.columns.codes[column, last_left], -1), 0, threshold)
