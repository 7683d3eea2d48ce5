"""Each query's candidates: its k nearest training rows, and the ties that R's bounded list keeps."""

import math
from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Doubles3D, Ints, Ints2D
from rexact.kernels.intrinsics import choose, count_bits, lowest_bit
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, lane, multiply_add, running_sum, where
from rexact.kernels.simd.sixteen import LANES, load, spread
from rexact.kernels.simd.values import Lanes

FUZZ = 1e-4
MOST_TIES = 999
STRANGERS = -(2**62)
_QUERIES_AT_ONCE = 32
_ONE = np.uint64(1)  # an unsigned index is not checked for a sign


class NearRows(NamedTuple):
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
def _empty(lists: _Lists, q: int, k: int) -> None:
    lists.sizes[q, 0], lists.sizes[q, 1], lists.bounds[q] = 0, min(2 * k - 1, MOST_TIES), math.inf


@inlined
def _insert(lists: _Lists, query: int, k: int, row: int, distance: float) -> None:
    """Only an exact tie with the k-th makes more room. Rows beyond the bound are dropped at once."""
    rows, distances, sizes, bounds = lists
    q, size = np.uint64(query), sizes[np.uint64(query), 0]
    place = np.uint64(size)
    while place > 0 and distances[q, place - _ONE] > distance:
        rows[q, place], distances[q, place] = rows[q, place - _ONE], distances[q, place - _ONE]
        place -= _ONE
    rows[q, place], distances[q, place] = row, distance
    kth = distances[q, np.uint64(k - 1)] if size + 1 >= k else math.inf
    if size < sizes[q, 1]:
        size += 1
    elif distances[q, np.uint64(size)] == kth and size < MOST_TIES:
        size = sizes[q, 1] = size + 1
    bounds[q] = bound = kth * (1 + FUZZ)
    while distances[q, np.uint64(size - 1)] > bound:
        size -= 1
    sizes[q, 0] = size


@inlined
def _squares(tiles: Doubles3D, tile: int, query: Doubles, own_row: int) -> Lanes:
    """R's own squared distances to the rows of a tile, and NaN for the query's own."""
    squares = where(running_sum(spread(1)) == own_row + 1 - tile * LANES, math.nan, spread(0.0))
    for column in range(len(query)):
        gaps = load(tiles, (tile * tiles.shape[1] + column) * LANES) - query[column]
        squares = squares + gaps * gaps
    return squares


@inlined
def _offer(lists: _Lists, q: int, k: int, tile: int, squares: Lanes, bound: float) -> None:
    near = bits_of(spread(bound) >= squares)
    while near:
        place = lowest_bit(near)
        near &= near - 1
        if lane(squares, place) <= lists.bounds[q]:
            _insert(lists, q, k, tile * LANES + place, lane(squares, place))


@step
def _search_few(
    tiles: Doubles3D, query: Doubles, own_row: int, k: int, lists: _Lists, q: int, kept: Doubles
) -> bool:
    """Among too few rows to overflow a list. Offers only those within the k-th least of the lanes' minima.

    False if more are near than a list holds at first: then the ties that came and went decide who stays.
    """
    minima = spread(math.inf)
    for tile in range(len(tiles)):
        squares = _squares(tiles, tile, query, own_row)
        store(kept, tile * LANES, squares)
        minima = where(squares < minima, squares, minima)
    bound = 0.0
    for place in range(LANES):
        least = lane(minima, place)
        bound = max(bound, choose(count_bits(bits_of(minima < least)) < k, least, 0.0))
    bound *= 1 + FUZZ
    for tile in range(len(tiles)):
        _offer(lists, q, k, tile, load(kept, tile * LANES), bound)
    within = 0
    for tile in range(len(tiles)):
        within += count_bits(bits_of(spread(lists.bounds[q]) >= load(kept, tile * LANES)))
    return bool(within == lists.sizes[q, 0] <= 2 * k - 1)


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


@step
def _search_many(
    tiles: Doubles3D,
    batch: Doubles2D,
    wanted: int,
    own_row: int,
    k: int,
    lists: _Lists,
    factors: Doubles2D,
    screened: int,
) -> None:
    """For the queries whose bits are `wanted`. From `screened` on, inner products first judge a tile."""
    for q in range(len(batch)):
        for column in range(batch.shape[1]):
            factors[column, q] = -2 * batch[q, column]
        factors[-1, q] = _length_for_screening(batch[q])
    for tile in range(len(tiles)):
        open_queries = wanted
        if tile >= screened:
            near = 0
            for q in range(0, len(batch), 4):
                near |= _may_be_near(tiles, tile, factors, lists.bounds, q) << q
            open_queries &= near
        while open_queries:
            q = lowest_bit(open_queries)
            open_queries &= open_queries - 1
            _offer(lists, q, k, tile, _squares(tiles, tile, batch[q], own_row + q), lists.bounds[q])


@kernel
def search(
    tiles: Doubles3D, queries: Doubles2D, k: int, own_row: int, shortcuts: bool, out: NearRows
) -> bool:
    """False if there are too many ties. `own_row` is the training row that the first query is, or STRANGERS.

    `out` needs room for MOST_TIES candidates for each query.
    """
    room = (_QUERIES_AT_ONCE, min(MOST_TIES, len(tiles) * LANES) + 1)
    lists = _Lists(
        np.empty(room, np.int64), np.empty(room), np.empty((room[0], 2), np.int64), np.empty(room[0])
    )
    rows, distances, sizes, _ = lists
    factors, kept = np.zeros((tiles.shape[1], _QUERIES_AT_ONCE)), np.empty(room[1])
    are_few = shortcuts and k <= LANES and len(tiles) * LANES < MOST_TIES
    # In the first tiles nearly every query finds a nearer row, so screening them would be wasted.
    screened = k if shortcuts else len(tiles)
    found = out.starts[0] = 0
    for first in range(0, len(queries), _QUERIES_AT_ONCE):
        batch, wanted = queries[first : first + _QUERIES_AT_ONCE], 0
        for q in range(len(batch)):
            _empty(lists, q, k)
            if not (are_few and _search_few(tiles, batch[q], own_row + first + q, k, lists, q, kept)):
                _empty(lists, q, k)
                wanted |= 1 << q
        if wanted:
            _search_many(tiles, batch, wanted, own_row + first, k, lists, factors, screened)
        for q in range(len(batch)):
            if sizes[q, 1] == MOST_TIES:
                return False
            for i in range(sizes[q, 0]):
                out.rows[found], out.distances[found] = rows[q, i], distances[q, i]
                found += 1
            out.starts[first + q + 1] = found
    return True
