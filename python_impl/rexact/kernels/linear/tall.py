"""A tall system condensed to a short one with the same triangle, a block of rows at a time.

Each block stays in the CPU's cache while reflections fold it into a running triangle. Which columns are
aliased is left to `qr`.
"""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import multiply_add
from rexact.kernels.simd.sixteen import LANES, load

BLOCK_ROWS = 128
_CACHE_LINE = 64


@step(fastmath={"reassoc", "contract"}, forceinline=True)
def _dot(block: Doubles, first: int, second: int) -> float:
    total = 0.0
    for i in range(BLOCK_ROWS):
        total += block[np.uint64(first + i)] * block[np.uint64(second + i)]
    return total


@inlined
def _add_multiple(block: Doubles, source: int, multiple: float, target: int) -> None:
    for i in range(0, BLOCK_ROWS, LANES):
        store(block, target + i, multiply_add(load(block, source + i), multiple, load(block, target + i)))


@step
def _fold(block: Doubles, triangle: Doubles2D, multiples: Doubles) -> bool:
    """False if a square overflows or underflows."""
    for k in range(len(triangle)):
        normal = k * BLOCK_ROWS
        squares = _dot(block, normal, normal)
        if not 1e-200 < squares < 1e200:
            for i in range(BLOCK_ROWS):
                if block[normal + i] != 0:
                    return False
            continue
        diagonal = -math.sqrt(triangle[k, k] ** 2 + squares) * math.copysign(1.0, triangle[k, k])
        first = triangle[k, k] - diagonal
        triangle[k, k], scale = diagonal, 1 / (diagonal * first)
        for column in range(k + 1, len(triangle)):
            multiples[column] = (
                first * triangle[column, k] + _dot(block, normal, column * BLOCK_ROWS)
            ) * scale
            triangle[column, k] += multiples[column] * first
        for column in range(k + 1, len(triangle)):
            _add_multiple(block, normal, multiples[column], column * BLOCK_ROWS)
    return True


@inlined
def _copy_scaled(source: Doubles, scales: Doubles, target: Doubles) -> None:
    if len(scales):
        for i in range(len(source)):
            target[i] = source[i] * scales[i]
    else:
        for i in range(len(source)):
            target[i] = source[i]
    for i in range(len(source), len(target)):
        target[i] = 0.0


@step
def _load(system: Doubles2D, scales: Doubles, start: int, block: Doubles) -> None:
    stop = start + BLOCK_ROWS
    for column in range(len(system)):
        target = block[column * BLOCK_ROWS : (column + 1) * BLOCK_ROWS]
        _copy_scaled(system[column, start:stop], scales[start:stop], target)


@kernel
def condense(system: Doubles2D, scales: Doubles, out: Doubles2D) -> bool:
    """Fills `out`, which has twice as many rows as columns. False if the numbers are too large or too small.

    The rows are scaled, unless `scales` is empty. The first are left as they are, which keeps the signs that
    triangulating the whole system would give.
    """
    width = len(system)
    room, triangle, multiples = np.empty((width + 1) * BLOCK_ROWS), np.zeros((width, width)), np.empty(width)
    block = room[-np.int64(room.ctypes.data) % _CACHE_LINE // room.itemsize :]
    for start in range(width, system.shape[1], BLOCK_ROWS):
        _load(system, scales, start, block)
        if not _fold(block, triangle, multiples):
            return False
    for column in range(width):
        _copy_scaled(system[column, :width], scales[:width], out[column, :width])
        _copy_scaled(triangle[column], scales[:0], out[column, width:])
    return True
