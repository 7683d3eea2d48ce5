"""Householder least squares with the rule of R's `lm` for aliased columns.

A system holds the predictors' columns as its rows, and the response as its last row.
"""

import math

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import kernel, step

_TOLERANCE = 1e-7


# R leaves the order of these sums to its BLAS, so there is no order to keep.
@step(_nrt=False, fastmath={"reassoc", "contract"})
def _dot(a: Doubles, b: Doubles) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@step(_nrt=False)
def _length(x: Doubles) -> float:
    squares = _dot(x, x)
    if 1e-280 < squares < math.inf:
        return math.sqrt(squares)
    length = 0.0
    for i in range(len(x)):
        length = math.hypot(length, x[i])
    return length


@step(_nrt=False)
def _reflect(normal: Doubles, x: Doubles) -> None:
    multiple = _dot(normal, x) / normal[0]
    for i in range(len(x)):
        x[i] -= multiple * normal[i]


@step(_nrt=False)
def _clear(system: Doubles, column: int, rank: int) -> float:
    """Clear a column below the diagonal, and return its diagonal entry: 0 if the column is aliased."""
    normal = system[column, rank:]
    remaining = _length(normal)
    # Reflections keep lengths, so the whole column is as long as it was at first.
    if remaining == 0 or remaining < _TOLERANCE * math.hypot(_length(system[column, :rank]), remaining):
        return 0.0
    signed = math.copysign(remaining, normal[0])
    for i in range(len(normal)):
        normal[i] /= signed
    normal[0] += 1
    return -signed


@kernel
def triangulate(system: Doubles, diagonal: Doubles, start: int, stop: int, rank: int) -> int:
    """Work through the columns from `start` to `stop`, and return the rank so far.

    Each later column takes all their reflections while it is in the CPU's cache.
    """
    row = rank
    for column in range(start, len(system)):
        row = rank
        for earlier in range(start, min(column, stop)):
            if diagonal[earlier] != 0:
                _reflect(system[earlier, row:], system[column, row:])
                row += 1
        if column < stop:
            diagonal[column] = _clear(system, column, row)
    return row


@step(_nrt=False)
def _back_substitute(system: Doubles, diagonal: Doubles, rank: int, coefficients: Doubles) -> None:
    """Aliased columns get NaN. The part of the response that the columns explain is left as 0."""
    response = system[len(diagonal)]
    for column in range(len(diagonal) - 1, -1, -1):
        coefficients[column] = math.nan
        if diagonal[column] != 0:
            rank -= 1
            coefficients[column] = response[rank] / diagonal[column]
            response[rank] = 0.0
            for i in range(rank):
                response[i] -= coefficients[column] * system[column, i]


@kernel
def solve(system: Doubles, diagonal: Doubles, rank: int, coefficients: Doubles) -> None:
    """From a triangulated system. Its last row becomes the residuals."""
    _back_substitute(system, diagonal, rank, coefficients)
    for column in range(len(diagonal) - 1, -1, -1):
        if diagonal[column] != 0:
            rank -= 1
            _reflect(system[column, rank:], system[len(diagonal), rank:])


@kernel
def fit_samples(whole: Doubles, samples: Ints, system: Doubles, diagonal: Doubles, out: Doubles) -> None:
    """The coefficients of each sample of the observations. `system` and `diagonal` are working space."""
    for k in range(len(samples)):
        for column in range(len(whole)):
            for i in range(samples.shape[1]):
                system[column, i] = whole[column, samples[k, i]]
        rank = triangulate(system, diagonal, 0, len(diagonal), 0)
        _back_substitute(system, diagonal, rank, out[k])


@kernel
def predict(columns: Doubles, models: Doubles, out: Doubles) -> None:
    """Add to each row of `out` the predictions of a row of coefficients."""
    for k in range(len(models)):
        for column in range(len(columns)):
            coefficient = models[k, column]
            if not math.isnan(coefficient):
                for i in range(out.shape[1]):
                    out[k, i] += coefficient * columns[column, i]
