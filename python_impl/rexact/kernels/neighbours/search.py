"""Each query's candidates: its k nearest training rows, and the ties that R's bounded list keeps."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Doubles3D, Ints
from rexact.kernels.intrinsics import lowest_bit
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.simd.operations import bits_of, lane
from rexact.kernels.simd.sixteen import LANES, load, spread

FUZZ = 1e-4
MOST_TIES = 999
_QUERIES_AT_ONCE = 32
_VALUES_IN_CACHE = 3072


class Candidates(NamedTuple):
    """Those of query q lie from `starts[q]` to `starts[q + 1]`, the nearest first."""

    starts: Ints
    rows: Ints
    distances: Doubles


@kernel
def fill_tiles(x: Doubles2D, tiles: Doubles3D) -> None:
    """A tile holds LANES rows, column by column. The last is filled up with NaN, which is near to nothing."""
    tiles[-1] = math.nan
    for row in range(len(x)):
        for column in range(x.shape[1]):
            tiles[row // LANES, column, row % LANES] = x[row, column]


@step
def _insert(rows: Ints, distances: Doubles, sizes: Ints, k: int, row: int, distance: float) -> None:
    """`sizes` are the list's length and its capacity. Only an exact tie with the k-th makes more room."""
    place = sizes[0]
    while place > 0 and distances[place - 1] > distance:
        rows[place], distances[place] = rows[place - 1], distances[place - 1]
        place -= 1
    rows[place], distances[place] = row, distance
    if sizes[0] < sizes[1]:
        sizes[0] += 1
    elif distances[sizes[0]] == distances[k - 1] and sizes[1] < MOST_TIES:
        sizes[0] = sizes[1] = sizes[0] + 1


@inlined
def _bound(distances: Doubles, size: int, k: int) -> float:
    return float(distances[k - 1]) * (1 + FUZZ) if size >= k else math.inf


@step
def _scan(
    tiles: Doubles3D,
    first: int,
    stop: int,
    query: Doubles,
    own_row: int,
    k: int,
    nearest: tuple[Ints, Doubles, Ints],
) -> None:
    rows, distances, sizes = nearest
    width, bound = len(query), _bound(distances, sizes[0], k)
    for tile in range(first, stop):
        squares = spread(0.0)
        for column in range(width):
            gaps = load(tiles, (tile * width + column) * LANES) - query[column]
            squares = squares + gaps * gaps
        near = bits_of(spread(bound) >= squares)
        while near:
            place = lowest_bit(near)
            near &= near - 1
            if lane(squares, place) <= bound and tile * LANES + place != own_row:
                _insert(rows, distances, sizes, k, tile * LANES + place, lane(squares, place))
                bound = _bound(distances, sizes[0], k)


@kernel
def search(tiles: Doubles3D, queries: Doubles2D, k: int, first_own_row: int, out: Candidates) -> bool:
    """False if there are too many ties. Unless `first_own_row` is negative, each query is a training row.

    `out` needs room for MOST_TIES candidates for each query.
    """
    rows = np.empty((_QUERIES_AT_ONCE, MOST_TIES + 1), np.int64)
    distances, sizes = np.empty(rows.shape), np.empty((_QUERIES_AT_ONCE, 2), np.int64)
    stride = _VALUES_IN_CACHE // (LANES * queries.shape[1]) + 1
    found = out.starts[0] = 0
    for first in range(0, len(queries), _QUERIES_AT_ONCE):
        count = min(_QUERIES_AT_ONCE, len(queries) - first)
        sizes[:, 0], sizes[:, 1] = 0, min(2 * k - 1, MOST_TIES)
        for tile in range(0, len(tiles), stride):
            for q in range(count):
                own_row = first_own_row + first + q if first_own_row >= 0 else -1
                nearest = rows[q], distances[q], sizes[q]
                _scan(tiles, tile, min(tile + stride, len(tiles)), queries[first + q], own_row, k, nearest)
        for q in range(count):
            if sizes[q, 1] == MOST_TIES:
                return False
            for i in range(sizes[q, 0]):
                if distances[q, i] <= _bound(distances[q], sizes[q, 0], k):
                    out.rows[found], out.distances[found] = rows[q, i], distances[q, i]
                    found += 1
            out.starts[first + q + 1] = found
    return True
