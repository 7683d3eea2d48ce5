"""Each predictor's rows, sorted once and then partitioned stably from node to node.

An entry holds a value's rank (or a factor's level) above the row, so that a scan finds ties without reading
the values. Rows that lack the predictor come last.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D, Ints32, Ints32_2D
from rexact.kernels.jit import inlined, kernel, step, view

Sides = NDArray[np.uint8]

LEFT, RIGHT, NEITHER = 0, 1, 2
MISSING = 2**31 - 1


@inlined
def entry_of(rank: int, row: Any) -> int:
    entry: int = (rank << 32) | row
    return entry


@inlined
def row_of(entry: int) -> np.uint32:
    """Unsigned, which spares numba its test for negative positions."""
    return np.uint32(entry)


@inlined
def rank_of(entry: int) -> int:
    return entry >> 32


@view
def present(entries: Ints) -> Ints:
    """The entries that have a value."""
    count = len(entries)
    while count > 0 and rank_of(entries[count - 1]) == MISSING:
        count -= 1
    return entries[:count]


@inlined
def midpoint(values: Doubles, entries: Ints, cut: int) -> float:
    """The threshold that has `cut` entries below it."""
    return float((values[row_of(entries[cut - 1])] + values[row_of(entries[cut])]) / 2)


@inlined
def weight_on(side: Any, weight: float) -> tuple[float, float]:
    """A row's weight on the left and on the right. LLVM would compile a comparison to a branch."""
    return weight * (1 >> side), weight * (side & 1)


@kernel
def fill_ranks(keys: Doubles2D, order: Ints2D, columns: Ints, ranks: Ints32_2D, distinct: Ints) -> None:
    """Equal keys share a rank. `keys` and `order` have a row for each of `columns`."""
    for i in range(len(columns)):
        rank, previous = -1, math.nan
        for row in order[i]:
            key = keys[i, row_of(row)]
            rank += key != previous
            ranks[columns[i], row_of(row)], previous = rank, key
        distinct[columns[i]] = rank + 1


@step
def counting_sort(ranks: Ints32, starts: Ints, entries: Ints) -> None:
    """A stable sort. `starts` is working space, one longer than the number of ranks."""
    for rank in range(len(starts)):
        starts[rank] = 0
    for row in range(len(ranks)):
        starts[np.uint32(ranks[row] + 1)] += 1
    for rank in range(1, len(starts)):
        starts[rank] += starts[rank - 1]
    for row in range(len(ranks)):
        place = starts[np.uint32(ranks[row])]
        starts[np.uint32(ranks[row])] = place + 1
        entries[np.uint32(place)] = entry_of(ranks[row], row)


@step
def in_data_order(ranks: Ints32, entries: Ints) -> None:
    for row in range(len(ranks)):
        entries[row] = entry_of(ranks[row], row)


@step
def move_missing_last(entries: Ints, values: Doubles, scratch: Ints) -> None:
    kept = moved = 0
    for entry in entries:
        if math.isnan(values[row_of(entry)]):
            scratch[moved] = entry_of(MISSING, row_of(entry))
            moved += 1
        else:
            entries[kept] = entry
            kept += 1
    copy(scratch[:moved], entries[kept:])


@inlined
def copy(source: Ints, target: Ints) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@step
def select(entries: Ints, chosen: Sides, target: Ints) -> int:
    """Copy the entries whose rows are marked 1, and count them. `target` needs room for one more."""
    count = 0
    for i in range(len(entries)):
        entry = entries[i]
        target[np.uint64(count)] = entry
        count += chosen[row_of(entry)]
    return count


@step
def _bring_forward(entries: Ints, sides: Sides, side: np.int64, scratch: Ints) -> int:
    count = 0
    for i in range(len(entries)):
        # Writing to both places costs less than a branch that cannot be predicted.
        entry = entries[i]
        entries[np.uint64(count)] = scratch[np.uint64(i - count)] = entry
        count += sides[row_of(entry)] == side
    copy(scratch[: len(entries) - count], entries[count:])
    return count


@inlined
def partition(entries: Ints, sides: Sides, has_neither: bool, scratch: Ints) -> tuple[int, int]:
    """Reorder stably into left, right and neither, and count the first two."""
    left = _bring_forward(entries, sides, np.int64(LEFT), scratch)
    if not has_neither:
        return left, len(entries) - left
    return left, _bring_forward(entries[left:], sides, np.int64(RIGHT), scratch)


@step
def shell_sort(items: Ints, keys: Doubles, breaks_ties: bool) -> None:
    """By ascending `keys[item]`, with Knuth's gaps. Ties go by item, or else as the passes leave them."""
    gap = 1
    while gap <= len(items) // 9:
        gap = 3 * gap + 1
    while gap > 0:
        for start in range(gap, len(items)):
            item, place = items[start], start
            while place >= gap:
                other = items[place - gap]
                if not (
                    keys[other] > keys[item] or (breaks_ties and keys[other] == keys[item] and other > item)
                ):
                    break
                items[place] = other
                place -= gap
            items[place] = item
        gap //= 3
