"""rpart's order of rows. Its quicksort is not stable, and the order among ties decides how sums round."""

import numpy as np

from rexact.kernels.arrays import Doubles2D, Flags, Ints, Ints2D, Ints32_2D
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.trees.lists import copy, counting_sort, in_data_order, move_missing_last, rank_of

_SHORT = 11


@inlined
def _key(entries: Ints, place: int) -> int:
    return rank_of(entries[np.uint64(place)])


@inlined
def _insertion_sort(entries: Ints) -> None:
    for start in range(1, len(entries)):
        entry, place = entries[start], start
        while place > 0 and _key(entries, place - 1) > rank_of(entry):
            entries[np.uint64(place)] = entries[np.uint64(place - 1)]
            place -= 1
        entries[np.uint64(place)] = entry


@inlined
def _divide(entries: Ints, first: int, last: int) -> tuple[int, int]:
    """Hoare's partition. Gives the last entry below the pivot and the first above it."""
    one, other = _key(entries, first), _key(entries, last)
    pivot = max(min(one, other), min(max(one, other), _key(entries, (first + last) // 2)))
    low, high = first, last
    while low < high:
        while _key(entries, low) < pivot:
            low += 1
        while _key(entries, high) > pivot:
            high -= 1
        if low < high:
            if _key(entries, low) != _key(entries, high):
                entries[low], entries[high] = entries[high], entries[low]
            low += 1
            high -= 1
    while low >= first and _key(entries, low) >= pivot:
        low -= 1
    while high <= last and _key(entries, high) <= pivot:
        high += 1
    return low, high


@step
def _quicksort(entries: Ints, stack: Ints) -> None:
    stack[0], stack[1], height = 0, len(entries) - 1, 2
    while height:
        height -= 2
        first, last = stack[height], stack[height + 1]
        while last - first >= _SHORT:
            below, above = _divide(entries, first, last)
            stack[height], stack[height + 1] = above, last
            height += 2
            last = below
        _insertion_sort(entries[first : last + 1])


@kernel
def sort_lists(
    x: Doubles2D,
    ranks: Ints32_2D,
    levels: Ints,
    tied: Flags,
    incomplete: Flags,
    scratch: Ints,
    lists: Ints2D,
    members: Ints,
) -> None:
    """Missing values are sorted as zeros, and `members` keeps them there. Factors stay in data order."""
    for column in range(len(lists)):
        entries = lists[column]
        if levels[column] or tied[column]:
            in_data_order(ranks[column], entries)
            if not levels[column]:
                _quicksort(entries, scratch)
        else:
            counting_sort(ranks[column], scratch[: len(scratch) // 2], entries)
        if column == 0:
            copy(entries, members)
        if incomplete[column]:
            move_missing_last(entries, x[column], scratch)
