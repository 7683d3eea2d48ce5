"""The solver's working arrays.

A *variable* is a multiplier: classification has one for each data row, and regression two, k and n + k.
libsvm keeps them in a list whose order breaks ties, and reorders the list and every cached row as it shrinks
the problem. Here the list is only bookkeeping. The inner loops run over *slots*, which know their variable's
place in the list, and which move only when so few are active that packing them pays.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.simd.sixteen import LANES, Masks
from rexact.kernels.svm.rows import Cache

ACTIVE, SLOTS, PACKED, COUNTDOWN, STEPS, RESTORED = range(6)
_CACHE_LINE = 64


class Variables(NamedTuple):
    signs: Doubles
    bounds: Doubles
    targets: Doubles
    values: Doubles
    scores: Doubles  # up to date only while the solver shrinks, restores or rests
    order: Ints  # the list, with the active variables first
    slot_of: Ints


class Slots(NamedTuple):
    """Slot s belongs to column s % width of the cache in use."""

    scores: Doubles
    ranks: Doubles  # places in the list
    diagonal: Doubles  # by column
    can_rise: Masks
    can_fall: Masks


class Workspace(NamedTuple):
    x: Doubles
    variables: Variables
    slots: Slots
    whole: Cache  # its columns are all data rows
    packed: Cache  # its columns are the variables that were active when the slots were packed
    accumulators: Doubles  # by data row: what the variables at their bounds add to its scores
    progress: Ints


class Settings(NamedTuple):
    tolerance: float
    shrinking: bool


def aligned_bytes(size: int) -> np.ndarray[tuple[int], np.dtype[np.uint8]]:
    """Vector loads that straddle two cache lines take twice as long."""
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size]


def new_workspace(x: Doubles, copies: int, cache_mb: float, shrinking: bool) -> Workspace:
    """Room for `copies` variables for each row of x. Memory that is never written costs nothing."""
    rows, features = x.shape
    width = -(-rows // LANES) * LANES
    size, count, tile_size = copies * width, copies * rows, width * (features + 1)
    singles = width * min(max(int(cache_mb * 1e6) // (8 if shrinking else 4) // width, 2), width)
    caches = 2 if shrinking else 1

    memory = aligned_bytes(8 * (9 * size + caches * tile_size) + 4 * caches * singles)
    doubles = memory[: 8 * (9 * size + caches * tile_size)].view(np.float64)
    values = memory[doubles.nbytes :].view(np.float32)
    fields, tiles = doubles[: 9 * size].reshape(9, size), doubles[9 * size :]
    ints = np.empty((8, size), np.int64)
    counters = np.empty((3, 6), np.int64)
    nonzero = np.empty(features, np.int64)
    masks = np.empty((2, size // LANES), np.uint16)
    return Workspace(
        x,
        Variables(fields[0], fields[1], fields[2], fields[3], fields[4], ints[0, :count], ints[1]),
        Slots(fields[5], fields[6], fields[7], masks[0], masks[1]),
        Cache(tiles[:tile_size], values[:singles], ints[2], ints[3], ints[4], counters[0], nonzero),
        Cache(tiles[tile_size:], values[singles:], ints[5], ints[6], ints[7], counters[1], nonzero),
        fields[8],
        counters[2],
    )
