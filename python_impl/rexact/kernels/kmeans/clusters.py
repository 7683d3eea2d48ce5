"""Clusters, their distances and their sums of squares, in R's order of arithmetic."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.extended import add, divide, narrow, widen
from rexact.kernels.jit import allocating, inlined, kernel
from rexact.kernels.simd.eight import LANES, load, spread
from rexact.kernels.simd.memory import store

CONVERGED, EMPTY_CLUSTER, NOT_CONVERGED, QUICK_STAGE_CAPPED = 0, 1, 2, 4  # R's `ifault`

# A row is passed over while its centres have travelled too little, by the triangle inequality, to change its
# home. These margins outweigh all rounding and underflow in that bound.
_ROUNDING, _UNDERFLOW = 1e-6, 1e-140


class Clusters(NamedTuple):
    centres: Doubles2D
    """A column for each cluster, and spare ones up to a multiple of LANES."""
    sizes: Ints
    homes: Ints


@inlined
def fill_distances(x: Doubles2D, row: int, centres: Doubles2D, out: Doubles) -> None:
    """The squared distances from a row to all centres."""
    for first in range(0, centres.shape[1], LANES):
        squares = spread(0.0)
        for column in range(x.shape[1]):
            gaps = load(centres, column * centres.shape[1] + first) - x[row, column]
            squares = squares + gaps * gaps
        store(out, first, squares)


@inlined
def nearest(distances: Doubles, count: int) -> int:
    """The first of the least. NaN never wins."""
    best, least = 0, math.inf
    for cluster in range(count):
        best = cluster if distances[cluster] < least else best
        least = distances[cluster] if distances[cluster] < least else least
    return best


@inlined
def allowance(to_home: float, to_other: float, handicap: float, travel: float) -> float:
    """The travel up to which the other stays `handicap` times as far as home, from squared distances."""
    return (
        (math.sqrt(to_other) + travel) * (1 - _ROUNDING)
        - handicap * math.sqrt(to_home) * (1 + _ROUNDING)
        - _UNDERFLOW
    )


@allocating
def take_means(x: Doubles2D, clusters: Clusters) -> None:
    centres, sizes, homes = clusters
    width = x.shape[1]
    totals, sizes[:] = np.zeros((len(sizes), width)), 0
    for row in range(len(x)):
        home = np.uint64(homes[row])
        sizes[home] += 1
        for column in range(0, width - LANES + 1, LANES):
            place = homes[row] * width + column
            store(totals, place, load(totals, place) + load(x, row * width + column))
        for column in range(width - width % LANES, width):
            totals[home, np.uint64(column)] += x[row, np.uint64(column)]
    for column in range(width):
        for cluster in range(len(sizes)):
            centres[column, cluster] = totals[cluster, column] / sizes[cluster]


@kernel
def within_squares(x: Doubles2D, clusters: Clusters, by_column: bool, out: Doubles) -> None:
    centres, _, homes = clusters
    out[:] = 0.0
    if by_column:
        for column in range(x.shape[1]):
            for row in range(len(x)):
                home = np.uint64(homes[row])
                out[home] += (x[row, column] - centres[column, home]) ** 2
        return
    for row in range(len(x)):
        total = out[homes[row]]
        for column in range(x.shape[1]):
            total += (x[row, column] - centres[column, np.uint64(homes[row])]) ** 2
        out[homes[row]] = total


@kernel
def total_squares(x: Doubles2D) -> float:
    squares = widen(0.0)
    for column in range(x.shape[1]):
        total = widen(0.0)
        for row in range(len(x)):
            total = add(total, widen(x[row, column]))
        mean = narrow(divide(total, widen(len(x))))
        for row in range(len(x)):
            squares = add(squares, widen((x[row, column] - mean) ** 2))
    rounded: float = narrow(squares)
    return rounded


@kernel
def distinct_rows(words: Ints2D) -> Ints:
    """The first position of each distinct row, found by open addressing."""
    bits = int(math.log2(len(words))) + 2
    slots, firsts, count = np.full(1 << bits, -1), np.empty(len(words), np.int64), 0
    for row in range(len(words)):
        key = np.uint64(0)
        for word in words[row]:
            key = (key ^ (key >> np.uint64(32)) ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(key >> np.uint64(64 - bits))
        while slots[slot] >= 0 and not _are_equal(words[slots[slot]], words[row]):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = firsts[count] = row
            count += 1
    return firsts[:count]


@inlined
def _are_equal(first: Ints, second: Ints) -> bool:
    column = 0
    while column < len(first) and first[column] == second[column]:
        column += 1
    return column == len(first)
