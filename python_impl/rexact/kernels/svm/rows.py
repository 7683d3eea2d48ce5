"""Rows of the training kernel matrix, in single precision as libsvm holds them, kept while there is room."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints, Singles
from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, differ_as_singles
from rexact.kernels.simd.sixteen import LANES, load, spread
from rexact.kernels.svm.functions import (
    QUICK_ERROR,
    RADIAL,
    KernelFunction,
    exact_values,
    is_approximated,
    quick_values,
)

WIDTH, _LATEST, _PROBATION, _CAPACITY, _NEXT_ON_PROBATION, _NEXT_PROTECTED = range(6)
_NEVER_ASKED, _EVICTED = -2, -1
# For each multiplication that a kernel value costs: the dearer rows are, the less they should be recomputed.
_PROBATION_VALUES = 2**17


class Cache(NamedTuple):
    """Kernel values between any data row and a fixed list of them, the columns.

    A large fit uses most rows once, and fresh memory costs more than their arithmetic. So the cache is
    segmented: a row enters a small probationary part, and the protected rest only if it is asked for again.
    """

    tiles: Doubles  # for each LANES columns: their data, feature by feature, then their squared norms
    values: Singles  # room for at least two rows
    columns: Ints  # the data row of each column
    place_of: Ints  # for each data row, its place in `values`, or a negative mark
    holders: Ints  # the data row in each place, or -1
    counters: Ints
    nonzero: Ints  # scratch, with room for every feature


@inlined
def padded(count: int) -> int:
    return (count + LANES - 1) & -LANES


@step
def reset_cache(cache: Cache, x: Doubles, count: int) -> None:
    """Forget every row, and take the first `count` entries of `cache.columns` as the columns."""
    features, width = x.shape[1], padded(count)
    for column in range(width):
        row = cache.columns[column] = cache.columns[min(column, count - 1)]
        start = (column & -LANES) * (features + 1) + column % LANES
        norm = 0.0
        for feature in range(features):
            cache.tiles[start + feature * LANES] = x[row, feature]
            norm += x[row, feature] * x[row, feature]
        cache.tiles[start + features * LANES] = norm
    for row in range(len(cache.holders)):
        cache.place_of[row], cache.holders[row] = _NEVER_ASKED, -1
    counters = cache.counters
    counters[WIDTH], counters[_LATEST] = width, -1
    counters[_CAPACITY] = min(len(cache.holders), len(cache.values) // width)
    counters[_PROBATION] = min(counters[_CAPACITY], 2 + _PROBATION_VALUES * (features + 8) // width)
    counters[_NEXT_ON_PROBATION], counters[_NEXT_PROTECTED] = 0, counters[_PROBATION]


@step
def fill_diagonal(
    function: KernelFunction, tiles: Doubles, features: int, width: int, diagonal: Doubles
) -> None:
    """Each column's kernel value with itself, which libsvm does not round."""
    for column in range(0, width, LANES):
        norms = load(tiles, column * (features + 1) + features * LANES)
        store(diagonal, column, spread(1.0) if function.kind == RADIAL else exact_values(function, norms))


@step
def _compute_row(
    function: KernelFunction, point: Doubles, tiles: Doubles, nonzero: Ints, values: Singles
) -> None:
    features = len(point)
    norm, used = 0.0, 0
    # Factors make most features zero, and a zero adds nothing to a dot product.
    for feature in range(features):
        norm += point[feature] * point[feature]
        nonzero[used] = feature
        used += point[feature] != 0
    for column in range(0, len(values), LANES):
        start = column * (features + 1)
        measure = spread(0.0)
        for k in range(used):
            measure = measure + load(tiles, start + nonzero[k] * LANES) * point[np.uint64(nonzero[k])]
        if function.kind == RADIAL:
            measure = (load(tiles, start + features * LANES) + norm) - (measure + measure)
        found = quick_values(function, measure)
        # Rounding is monotonic: if both ends of the error bound round alike, so does the library's value.
        if is_approximated(function) and bits_of(
            differ_as_singles(found * (1 - QUICK_ERROR), found * (1 + QUICK_ERROR))
        ):
            found = exact_values(function, measure)
        store(values, column, found)


@step
def _claim_place(place_of: Ints, holders: Ints, counters: Ints, row: int) -> int:
    """Evict the oldest row, unless it is the one fetched last, which the solver still needs."""
    turn, first, end = _NEXT_ON_PROBATION, 0, counters[_PROBATION]
    if place_of[row] == _EVICTED and counters[_CAPACITY] >= end + 2:
        turn, first, end = _NEXT_PROTECTED, end, counters[_CAPACITY]
    place: int = counters[turn]
    if place == counters[_LATEST]:
        place = place + 1 if place + 1 < end else first
    counters[turn] = place + 1 if place + 1 < end else first
    if holders[place] >= 0:
        place_of[holders[place]] = _EVICTED
    holders[place], place_of[row] = row, place
    return place


@inlined
def fetch_row(cache: Cache, x: Doubles, function: KernelFunction, row: int) -> int:
    """Where the row starts in `cache.values`."""
    place, width = int(cache.place_of[row]), int(cache.counters[WIDTH])
    if place < 0:
        place = _claim_place(cache.place_of, cache.holders, cache.counters, row)
        _compute_row(
            function, x[row], cache.tiles, cache.nonzero, cache.values[place * width : (place + 1) * width]
        )
    cache.counters[_LATEST] = place
    return place * width


@inlined
def copy_from_whole(packed: Cache, whole: Cache, x: Doubles, function: KernelFunction, row: int) -> None:
    """Fill a missing packed row from the whole one, if that is at hand or will soon be needed anyway."""
    if packed.place_of[row] >= 0 or whole.place_of[row] == _EVICTED:
        return
    source, width = fetch_row(whole, x, function, row), packed.counters[WIDTH]
    start = _claim_place(packed.place_of, packed.holders, packed.counters, row) * width
    # Unsigned positions spare the test for a negative index.
    for column in range(width):
        packed.values[np.uint64(start + column)] = whole.values[np.uint64(source + packed.columns[column])]


@inlined
def subtract_row(totals: Doubles, cache: Cache, start: int, factor: float) -> None:
    for column in range(0, cache.counters[WIDTH], LANES):
        store(totals, column, load(totals, column) - load(cache.values, start + column) * factor)
