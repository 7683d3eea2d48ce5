"""Householder's QR decomposition, with the rule of R's `qr` for aliased columns.

A system holds a matrix's columns as its rows. Triangulating leaves in each its part above the diagonal, and
then the normal of its reflection.
"""

import math

from rexact.kernels.arrays import Doubles, Doubles2D
from rexact.kernels.extended import add, divide, multiply, narrow, widen
from rexact.kernels.jit import inlined, kernel, step


# R leaves the order of these sums to its BLAS, so a fit has no order to keep.
@step(fastmath={"reassoc", "contract"}, forceinline=True)
def _dot(a: Doubles, b: Doubles) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@step
def _dot_in_order(a: Doubles, b: Doubles) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@step
def _length(x: Doubles, in_order: bool) -> float:
    squares = _dot(x, x)
    if not 1e-280 < squares < math.inf:
        length = 0.0
        for i in range(len(x)):
            if x[i] != 0:
                length = math.hypot(length, x[i])
        return length
    return _in_long_double(x, math.sqrt(squares)) if in_order else math.sqrt(squares)


@step
def _in_long_double(x: Doubles, length: float) -> float:
    """R's BLAS sums the squares and takes their root in long double. One step of Newton's gives that root."""
    squares = widen(0.0)
    for i in range(len(x)):
        squares = add(squares, multiply(widen(x[i]), widen(x[i])))
    doubled: float = narrow(add(widen(length), divide(squares, widen(length))))
    return doubled / 2


@inlined
def _reflect(normal: Doubles, x: Doubles, in_order: bool) -> None:
    if normal[0] != 0:
        multiple = (_dot_in_order(normal, x) if in_order else _dot(normal, x)) / normal[0]
        for i in range(len(x)):
            x[i] -= multiple * normal[i]


@step
def _clear(column: Doubles, rank: int, tolerance: float, in_order: bool) -> float:
    """Clear a column below the diagonal, and return its diagonal entry: 0 if the column is aliased."""
    normal = column[rank:]
    remaining = _length(normal, in_order)
    # Reflections keep lengths, so the whole column is as long as it was at first.
    if remaining == 0 or remaining < tolerance * math.hypot(_length(column[:rank], False), remaining):
        return 0.0
    first: float = normal[0]
    if len(normal) == 1:  # R does not reflect the last row
        normal[0] = 0.0
        return first
    signed = -remaining if first < 0 else remaining
    reciprocal = 1 / signed
    for i in range(len(normal)):
        normal[i] *= reciprocal
    normal[0] += 1
    return -signed


@kernel
def triangulate(
    system: Doubles2D, diagonal: Doubles, start: int, stop: int, rank: int, tolerance: float, in_order: bool
) -> int:
    """Work through the columns from `start` to `stop`, and return the rank so far.

    Each later column takes all their reflections while it is in the CPU's cache. With `in_order`, every step
    rounds as R's does.
    """
    row = rank
    for column in range(start, len(system)):
        row = rank
        for earlier in range(start, min(column, stop)):
            if diagonal[earlier] != 0:
                _reflect(system[earlier, row:], system[column, row:], in_order)
                row += 1
        if column < stop:
            diagonal[column] = _clear(system[column], row, tolerance, in_order)
            row += diagonal[column] != 0
    return row


@kernel
def multiply_by_q(system: Doubles2D, vectors: Doubles2D) -> None:
    """R's `qr.qy` for each row of `vectors`, from a system of full rank that was triangulated in order."""
    for k in range(len(system) - 1, -1, -1):
        for vector in range(len(vectors)):
            _reflect(system[k, k:], vectors[vector, k:], True)
