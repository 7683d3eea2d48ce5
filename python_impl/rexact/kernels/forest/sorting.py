"""R's quicksort: Singleton's, with Peto's moving pivot.

It is unstable, and the order in which it leaves equal keys is the order of the sums that follow.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.jit import inlined, step

_SHORTEST_PARTITIONED = 12


class Sorter(NamedTuple):
    keys: Doubles
    order: Words  # where each sorted key stood before
    pending: Ints  # the bounds of the segments put aside


def new_sorter(capacity: int) -> Sorter:
    return Sorter(np.empty(capacity), np.empty(capacity, np.uint32), np.empty(128, np.int64))


@inlined
def _exchange(sorter: Sorter, first: int, second: int) -> None:
    keys, order = sorter.keys, sorter.order
    i, j = np.uintp(first), np.uintp(second)
    keys[i], keys[j] = keys[j], keys[i]
    order[i], order[j] = order[j], order[i]


@inlined
def _partition(sorter: Sorter, low: int, high: int, pivot_share: int) -> tuple[int, int]:
    """The end of the left part and the start of the right one."""
    keys = sorter.keys
    middle = low + ((high - low) * pivot_share >> 7)
    if keys[low] > keys[middle]:
        _exchange(sorter, low, middle)
    if keys[high] < keys[middle]:
        _exchange(sorter, high, middle)
        if keys[low] > keys[middle]:
            _exchange(sorter, low, middle)
    pivot = keys[middle]
    while True:
        high -= 1
        while keys[np.uintp(high)] > pivot:
            high -= 1
        low += 1
        while keys[np.uintp(low)] < pivot:
            low += 1
        if low > high:
            return high, low
        _exchange(sorter, low, high)


@inlined
def _insertion_sort(sorter: Sorter, low: int, high: int) -> None:
    keys, order = sorter.keys, sorter.order
    for place in range(low + 1, high + 1):
        key, origin = keys[np.uintp(place)], order[np.uintp(place)]
        while keys[np.uintp(place - 1)] > key:  # the segment before this one stops the search
            keys[np.uintp(place)] = keys[np.uintp(place - 1)]
            order[np.uintp(place)] = order[np.uintp(place - 1)]
            place -= 1
        keys[np.uintp(place)], order[np.uintp(place)] = key, origin


@step
def sort_keys(sorter: Sorter, size: int) -> None:
    """Sort the first `size` keys, as `sort.int(method = "quick")` does. None may be NaN."""
    for i in range(size):
        sorter.order[i] = i
    low, high, depth = 0, size - 1, 0
    pivot_share = 53  # in 128ths of a segment
    while True:
        is_long = high - low + 1 >= _SHORTEST_PARTITIONED
        if high > low and (is_long or low == 0):
            if not is_long and high < size - 1:
                pivot_share += 5 if pivot_share <= 75 else -28
            left_end, right_start = _partition(sorter, low, high, pivot_share)
            if left_end - low <= high - right_start:
                sorter.pending[depth], sorter.pending[depth + 1], high = right_start, high, left_end
            else:
                sorter.pending[depth], sorter.pending[depth + 1], low = low, left_end, right_start
            depth += 2
            continue
        _insertion_sort(sorter, low, high)
        if depth == 0:
            return
        depth -= 2
        low, high = sorter.pending[depth], sorter.pending[depth + 1]
