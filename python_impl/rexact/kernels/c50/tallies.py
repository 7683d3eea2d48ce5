"""Keeping each column ready to scan at every node, without sorting there.

A column with few values has bins in a histogram. Any other is sorted once, and that order is divided along
with the rows.
"""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.c50.entropy import clear, copy
from rexact.kernels.c50.layout import NONE, Data, Gaps, Record, Rows, Tallies, Tree
from rexact.kernels.c50.routing import divide_in_many, divide_in_two, rows_of
from rexact.kernels.jit import inlined, step

DIGIT_BITS = 8
_DIGIT_MASK = 2**DIGIT_BITS - 1
_ROW_BITS = 32
_FEW_ROWS = 40


@inlined
def fill_histogram(data: Data, rows: Rows, node: Record, histogram: Doubles) -> None:
    clear(histogram)
    members = rows_of(rows, node)
    for k in range(len(members)):
        cells = data.cells[members[k]]
        weight = np.float64(rows.weights[members[k]])
        for column in range(len(cells)):
            histogram[cells[column]] += weight


@inlined
def subtract(part: Doubles, whole: Doubles) -> None:
    for k in range(len(part)):
        whole[k] -= part[k]


@inlined
def _sort_by_digit(entries: Ints, shift: int, starts: Ints, spare: Ints) -> None:
    clear(starts)
    for k in range(len(entries)):
        starts[((entries[k] >> shift) & _DIGIT_MASK) + 1] += 1
    for digit in range(_DIGIT_MASK):
        starts[digit + 1] += starts[digit]
    for k in range(len(entries)):
        digit = (entries[k] >> shift) & _DIGIT_MASK
        spare[np.uint32(starts[digit])] = entries[k]
        starts[digit] += 1
    copy(spare[: len(entries)], entries)


@inlined
def _insertion_sort(entries: Ints) -> None:
    for k in range(1, len(entries)):
        entry, place = entries[k], k
        while place and entries[np.uint32(place - 1)] > entry:
            entries[np.uint32(place)] = entries[np.uint32(place - 1)]
            place -= 1
        entries[np.uint32(place)] = entry


@step
def sort_columns(data: Data, tallies: Tallies, members: Words, start: int) -> None:
    for index in range(len(data.columns)):
        column = data.columns[index]
        if column.sorted_at == NONE:
            continue
        entries = tallies.sorted[column.sorted_at][start : start + len(members)]
        for k in range(len(members)):
            entries[k] = np.int64(data.codes[index, members[k]]) << _ROW_BITS | members[k]
        if len(entries) <= _FEW_ROWS:
            _insertion_sort(entries)
            continue
        shift = 0
        while (column.size + column.has_missing - 1) >> shift:
            _sort_by_digit(entries, _ROW_BITS + shift, tallies.digit_starts, tallies.spare)
            shift += DIGIT_BITS


@step
def divide_sorted(tree: Tree, rows: Rows, tallies: Tallies, node: Record) -> None:
    """Follow `divide_rows` in every sorted column."""
    for index in range(len(tallies.sorted)):
        entries = tallies.sorted[index][node.start : node.stop]
        if node.branches == 2:
            divide_in_two(entries, rows.branch, tallies.spare)
        else:
            divide_in_many(entries, tree, rows, node, tallies.spare)


@inlined
def read_bins(bins: Doubles, size: int, empty: float, gaps: Gaps) -> int:
    """List the class weights of each value that is present, and count those values."""
    classes = len(gaps.below)
    count = 0
    for code in range(size):
        weight = 0.0
        for label in range(classes):
            part = bins[np.uint32(code * classes + label)]
            gaps.below[label, np.uint32(count)] = part
            weight += part
        gaps.codes[np.uint32(count)] = code
        count += weight > empty
    return count


@inlined
def read_sorted(entries: Ints, data: Data, rows: Rows, gaps: Gaps) -> int:
    """`read_bins` for a sorted column."""
    previous = entries[0] >> _ROW_BITS
    at_most = min(len(entries), (entries[len(entries) - 1] >> _ROW_BITS) - previous + 1)
    for label in range(data.classes):
        clear(gaps.below[label][:at_most])
    last = 0
    for k in range(len(entries)):
        code, row = entries[k] >> _ROW_BITS, np.uint32(entries[k])
        last += code != previous
        previous = code
        gaps.codes[np.uint32(last)] = code
        gaps.below[data.labels[row], np.uint32(last)] += rows.weights[row]
    return last + 1
