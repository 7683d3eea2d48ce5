"""Least squares, on systems whose last row is the response."""

import math

from rexact.kernels.arrays import Doubles, Doubles2D, Ints2D
from rexact.kernels.jit import kernel
from rexact.kernels.linear.qr import triangulate

TOLERANCE = 1e-7
_ROWS_IN_CACHE = 1024


@kernel
def solve(system: Doubles2D, diagonal: Doubles, rank: int, coefficients: Doubles) -> None:
    """Back substitution in a triangulated system. Aliased columns get NaN."""
    response = system[len(diagonal)]
    for column in range(len(diagonal) - 1, -1, -1):
        coefficients[column] = math.nan
        if diagonal[column] != 0:
            rank -= 1
            coefficients[column] = response[rank] / diagonal[column]
            for i in range(rank):
                response[i] -= coefficients[column] * system[column, i]


@kernel
def fit_samples(
    whole: Doubles2D, samples: Ints2D, system: Doubles2D, diagonal: Doubles, out: Doubles2D
) -> None:
    """The coefficients of each sample of the observations. `system` and `diagonal` are working space."""
    for k in range(len(samples)):
        for column in range(len(whole)):
            for i in range(samples.shape[1]):
                system[column, i] = whole[column, samples[k, i]]
        rank = triangulate(system, diagonal, 0, len(diagonal), 0, TOLERANCE, False)
        solve(system, diagonal, rank, out[k])


@kernel
def add_predictions(columns: Doubles2D, coefficients: Doubles, out: Doubles) -> None:
    """Columns beyond the coefficients are left out, as are aliased ones."""
    for start in range(0, len(out), _ROWS_IN_CACHE):
        totals = out[start : start + _ROWS_IN_CACHE]
        for column in range(len(coefficients)):
            coefficient, values = coefficients[column], columns[column, start:]
            if not math.isnan(coefficient):
                for i in range(len(totals)):
                    totals[i] += coefficient * values[i]


@kernel
def predict(columns: Doubles2D, models: Doubles2D, out: Doubles2D) -> None:
    """Add to each row of `out` the predictions of a row of coefficients."""
    for k in range(len(models)):
        add_predictions(columns, models[k], out[k])
