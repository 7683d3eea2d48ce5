"""Each query's candidates: its k nearest training rows, and the ties that R's bounded list keeps."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Doubles3D, Ints, Ints2D
from rexact.kernels.intrinsics import lowest_bit
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.simd.operations import bits_of, lane, multiply_add
from rexact.kernels.simd.sixteen import LANES, load, spread

FUZZ = 1e-4
MOST_TIES = 999
_QUERIES_AT_ONCE = 32


class Candidates(NamedTuple):
    """Those of query q lie from `starts[q]` to `starts[q + 1]`, the nearest first."""

    starts: Ints
    rows: Ints
    distances: Doubles


class _Lists(NamedTuple):
    """For each query of a batch, its nearest rows so far."""

    rows: Ints2D
    distances: Doubles2D
    sizes: Ints2D
    """The list's length and its capacity."""
    bounds: Doubles
    """The greatest distance that can still be a candidate's."""


@inlined
def _length_for_screening(row: Doubles) -> float:
    """A row's squared length, less enough to outweigh all rounding in a distance made of inner products."""
    squares = 0.0
    for value in row:
        squares += value * value
    return squares * (1 - (len(row) + 4) * 2.0**-48) - 1e-290 if squares < 1e300 else -math.inf


@kernel
def fill_tiles(x: Doubles2D, tiles: Doubles3D) -> None:
    """A tile holds LANES rows, column by column, and then their squared lengths. NaN fills up the last."""
    tiles[-1] = math.nan
    for row in range(len(x)):
        for column in range(x.shape[1]):
            tiles[row // LANES, column, row % LANES] = x[row, column]
        tiles[row // LANES, -1, row % LANES] = _length_for_screening(x[row])


@inlined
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
def _offer(tiles: Doubles3D, tile: int, query: Doubles, own_row: int, k: int, lists: _Lists, q: int) -> None:
    """The rows of a tile, at R's own distances."""
    squares = spread(0.0)
    for column in range(len(query)):
        gaps = load(tiles, (tile * tiles.shape[1] + column) * LANES) - query[column]
        squares = squares + gaps * gaps
    near = bits_of(spread(lists.bounds[q]) >= squares)
    while near:
        place = lowest_bit(near)
        near &= near - 1
        if lane(squares, place) <= lists.bounds[q] and tile * LANES + place != own_row:
            _insert(
                lists.rows[q],
                lists.distances[q],
                lists.sizes[q],
                k,
                tile * LANES + place,
                lane(squares, place),
            )
            if lists.sizes[q, 0] >= k:
                lists.bounds[q] = lists.distances[q, k - 1] * (1 + FUZZ)


@inlined
def _may_be_near(tiles: Doubles3D, tile: int, factors: Doubles2D, bounds: Doubles, q: int) -> int:
    """A bit for each of four queries from q on. Inner products take a third of the steps of a distance."""
    width, start = tiles.shape[1] - 1, tile * tiles.shape[1] * LANES
    a = b = c = d = load(tiles, start + width * LANES)
    for column in range(width):
        values = load(tiles, start + column * LANES)
        a, b = multiply_add(values, factors[column, q], a), multiply_add(values, factors[column, q + 1], b)
        c, d = (
            multiply_add(values, factors[column, q + 2], c),
            multiply_add(values, factors[column, q + 3], d),
        )
    open_queries = 0
    for i, estimates in enumerate((a, b, c, d)):
        is_far = bits_of(estimates + factors[width, q + i] > bounds[q + i]) == 2**LANES - 1
        open_queries |= (not is_far) << i
    return open_queries


@kernel
def search(
    tiles: Doubles3D, queries: Doubles2D, k: int, first_own_row: int, shortcuts: bool, out: Candidates
) -> bool:
    """False if there are too many ties. Unless `first_own_row` is negative, each query is a training row.

    `out` needs room for MOST_TIES candidates for each query.
    """
    room = (_QUERIES_AT_ONCE, min(MOST_TIES, len(tiles) * LANES) + 1)
    lists = _Lists(
        np.empty(room, np.int64), np.empty(room), np.empty((room[0], 2), np.int64), np.empty(room[0])
    )
    rows, distances, sizes, bounds = lists
    factors = np.zeros((tiles.shape[1], _QUERIES_AT_ONCE))
    # In the first tiles nearly every query finds a nearer row, so screening them would be wasted.
    unscreened = k if shortcuts else len(tiles)
    found = out.starts[0] = 0
    for first in range(0, len(queries), _QUERIES_AT_ONCE):
        batch = queries[first : first + _QUERIES_AT_ONCE]
        sizes[:, 0], sizes[:, 1], bounds[:] = 0, min(2 * k - 1, MOST_TIES), math.inf
        for q in range(len(batch)):
            for column in range(batch.shape[1]):
                factors[column, q] = -2 * batch[q, column]
            factors[-1, q] = _length_for_screening(batch[q])
        for tile in range(len(tiles)):
            open_queries = (1 << len(batch)) - 1
            if tile >= unscreened:
                near = 0
                for q in range(0, len(batch), 4):
                    near |= _may_be_near(tiles, tile, factors, bounds, q) << q
                open_queries &= near
            while open_queries:
                q = lowest_bit(open_queries)
                open_queries &= open_queries - 1
                _offer(
                    tiles,
                    tile,
                    batch[q],
                    first_own_row + first + q if first_own_row >= 0 else -1,
                    k,
                    lists,
                    q,
                )
        for q in range(len(batch)):
            if sizes[q, 1] == MOST_TIES:
                return False
            for i in range(sizes[q, 0]):
                if distances[q, i] <= bounds[q]:
                    out.rows[found], out.distances[found] = rows[q, i], distances[q, i]
                    found += 1
            out.starts[first + q + 1] = found
    return True
