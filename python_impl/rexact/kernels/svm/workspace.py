"""The solver's working arrays.

A *variable* is a multiplier: classification has one for each data row, and regression two, k and n + k.
libsvm keeps them in a list whose order breaks ties, and reorders the list and every cached row as it shrinks
the problem. Here the list is only bookkeeping. The inner loops run over *slots*, which know their variable's
place in the list, and which move only when so few are active that packing them pays.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints
from rexact.kernels.simd.sixteen import LANES, Masks
from rexact.kernels.svm.rows import Cache

C_CLASSIFICATION, NU_CLASSIFICATION, ONE_CLASSIFICATION, EPS_REGRESSION, NU_REGRESSION = range(5)
# In `Workspace.progress`. DENSE_ROWS has a bit for each active variable whose row is in `Workspace.dense`.
ACTIVE, SLOTS, PACKED, COUNTDOWN, STEPS, RESTORED, NEGATIVE_MASKS, DENSE_ROWS = range(8)
# The most active variables for `dense_steps`: the bits of an integer.
FEW = 64
_DENSE_SIZE = (2 * FEW + 5) * FEW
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
    can_rise: Masks  # the nu types keep negative variables apart, from progress[NEGATIVE_MASKS] on
    can_fall: Masks


class Workspace(NamedTuple):
    x: Doubles2D
    variables: Variables
    slots: Slots
    whole: Cache  # its columns are all data rows
    packed: Cache  # its columns are the variables that were active when the slots were packed
    accumulators: Doubles  # by data row: what the variables at their bounds add to its scores
    dense: Doubles
    progress: Ints


class Settings(NamedTuple):
    task: int
    cost: float
    nu: float
    epsilon: float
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

    double_bytes = 8 * (_DENSE_SIZE + 9 * size + caches * tile_size)
    memory = aligned_bytes(double_bytes + 4 * caches * singles)
    doubles, values = memory[:double_bytes].view(np.float64), memory[double_bytes:].view(np.float32)
    dense, doubles = doubles[:_DENSE_SIZE], doubles[_DENSE_SIZE:]
    fields, tiles = doubles[: 9 * size].reshape(9, size), doubles[9 * size :]
    ints = np.empty((8, size), np.int64)
    counters = np.empty((3, 8), np.int64)
    nonzero = np.empty(features, np.int64)
    masks = np.empty((2, 2 * size // LANES), np.uint16)
    return Workspace(
        x,
        Variables(fields[0], fields[1], fields[2], fields[3], fields[4], ints[0, :count], ints[1]),
        Slots(fields[5], fields[6], fields[7], masks[0], masks[1]),
        Cache(tiles[:tile_size], values[:singles], ints[2], ints[3], ints[4], counters[0], nonzero),
        Cache(tiles[tile_size:], values[singles:], ints[5], ints[6], ints[7], counters[1], nonzero),
        fields[8],
        dense,
        counters[2],
    )
