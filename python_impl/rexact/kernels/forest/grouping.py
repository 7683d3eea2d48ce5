"""Total an integer for each row of a node by the row's key, in key order, without sorting.

The integer may pack a count with a sum, or the counts of several classes. With keys that are all different
and the row's own number as the integer, the totals are the rows in order.
"""

from typing import Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import Ints, Words
from rexact.kernels.forest.columns import MAX_LEVELS
from rexact.kernels.intrinsics import count_bits, keep_rolled
from rexact.kernels.jit import inlined
from rexact.kernels.simd import sixteen
from rexact.kernels.simd.eight import LANES, lane_numbers, load, spread
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, compressed

COMPARED = sixteen.LANES


class Groups(NamedTuple):
    totals: Ints  # the result: one for each key that is present, ascending
    keys: Words  # the key of each total
    gathered: Words  # the key of each row of the node
    bins: Ints  # zero between calls
    bitmap: Ints  # zero between calls
    bits_before: Words


def new_groups(size: int) -> Groups:
    """Working space for keys below `size`, or levels."""
    room = max(size, MAX_LEVELS) + COMPARED
    totals, bins, bitmap = np.zeros((3, room), np.int64)
    keys, gathered, bits_before = np.zeros((3, room), np.uint32)
    return Groups(totals, keys, gathered, bins, bitmap, bits_before)


@inlined
def pad(keys: Any, count: int, highest: Any) -> None:
    """Follow `count` keys with a value that none exceeds, for `place_among`."""
    for extra in range(COMPARED):
        keys[np.uintp(count + extra)] = highest


@inlined
def place_among(keys: Any, count: int, key: Any) -> int:
    """How many of the padded keys are below `key`."""
    place = sixteen.count_below(keys, 0, key)
    start = COMPARED
    while start < count:
        keep_rolled()
        place += sixteen.count_below(keys, start, key)
        start += COMPARED
    return place


@inlined
def _group_binary(groups: Groups, keys: Words, rows: Words, amounts: Ints) -> int:
    both = ones = 0
    for i in range(len(rows)):
        keep_rolled()
        both += amounts[rows[i]]
        ones += amounts[rows[i]] * keys[rows[i]]
    groups.totals[0], groups.totals[1] = both - ones if both != ones else ones, ones
    groups.keys[0], groups.keys[1] = both == ones, 1
    return 1 + ((ones != 0) & (ones != both))


@inlined
def _empty_bins(groups: Groups, span: int, keyed_by_bin: bool) -> int:
    count = 0
    for start in range(0, span, LANES):
        keep_rolled()
        totals = load(groups.bins, start)
        keys = lane_numbers() + start if keyed_by_bin else load(groups.keys, start)
        store(groups.bins, start, spread(0))
        store(groups.totals, count, compressed(totals, totals != 0))
        store(groups.keys, count, compressed(keys, totals != 0))
        count += count_bits(bits_of(totals != 0))
    return count


@inlined
def _group_by_counting(groups: Groups, keys: Words, rows: Words, amounts: Ints, tied: bool) -> int:
    """A key's place is the number of keys below it. Quadratic, but the fastest for a few rows."""
    size, gathered = len(rows), groups.gathered
    for i in range(size):
        keep_rolled()
        gathered[i] = keys[rows[i]]
    pad(gathered, size, 0xFFFFFFFF)
    for i in range(size):
        keep_rolled()
        key = gathered[i]
        place = place_among(gathered, size, key)
        groups.keys[place] = key
        if tied:
            groups.bins[place] += amounts[rows[i]]
        else:
            groups.totals[place] = amounts[rows[i]]
    return _empty_bins(groups, size, False) if tied else size


@inlined
def _group_by_bitmap(groups: Groups, keys: Words, span: int, rows: Words, amounts: Ints) -> int:
    """A key's place is the number of bits set below its own."""
    bitmap, words = groups.bitmap, (span + 63) >> 6
    for i in range(len(rows)):
        key = keys[rows[i]]
        keep_rolled()
        groups.gathered[i] = key
        bitmap[key >> 6] |= 1 << (key & 63)
    count = 0
    for word in range(words):
        keep_rolled()
        groups.bits_before[word] = count
        count += count_bits(bitmap[word])
    tied = count < len(rows)
    for place in range(count if tied else 0):
        groups.totals[place] = 0
    for i in range(len(rows)):
        keep_rolled()
        key = groups.gathered[i]
        place = groups.bits_before[key >> 6] + count_bits(bitmap[key >> 6] & ~(-1 << (key & 63)))
        if tied:
            groups.totals[place] += amounts[rows[i]]
        else:
            groups.totals[place] = amounts[rows[i]]
        groups.keys[place] = key
    for word in range(0, words, LANES):
        keep_rolled()
        store(bitmap, word, spread(0))
    return count


@inlined
def _has_few_rows(rows: Words, span: int) -> bool:
    """Counting costs size^2 / COMPARED; the bitmap costs a little for each row and for each 64 keys."""
    return len(rows) * len(rows) <= span // 3 + COMPARED * COMPARED


@inlined
def group_rows(groups: Groups, keys: Words, span: int, rows: Words, amounts: Ints) -> int:
    """The number of groups. `keys`, all below `span`, and `amounts` are indexed by row. No total may be 0."""
    if span <= 2:
        return _group_binary(groups, keys, rows, amounts)
    tied = span < len(keys) or span <= MAX_LEVELS  # unused levels can hide a factor's ties
    if span <= 4 * len(rows) + 32:
        for i in range(len(rows)):
            keep_rolled()
            if tied:
                groups.bins[keys[rows[i]]] += amounts[rows[i]]
            else:
                groups.bins[keys[rows[i]]] = amounts[rows[i]]
        return _empty_bins(groups, span, True)
    if _has_few_rows(rows, span):
        return _group_by_counting(groups, keys, rows, amounts, tied)
    return _group_by_bitmap(groups, keys, span, rows, amounts)


@inlined
def order_rows(groups: Groups, positions: Words, rows: Words, numbers: Ints) -> None:
    """Put the rows into `groups.totals` by their distinct positions. `numbers` is 0, 1, 2 and so on."""
    if _has_few_rows(rows, len(positions)):
        _group_by_counting(groups, positions, rows, numbers, False)
    else:
        _group_by_bitmap(groups, positions, len(positions), rows, numbers)
