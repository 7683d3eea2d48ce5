"""R's `scale`, to the last bit: one changed bit can send the solver down another path."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags
from rexact.kernels.jit import kernel
from rexact.kernels.sums import plain_mean, total_of_squares


@kernel
def measure_columns(x: Doubles2D, scaled: Flags, centres: Doubles, scales: Doubles) -> int:
    """Give the first scaled column that does not vary, or -1. A column that is not scaled gets 0 and 1."""
    rows, features = x.shape
    values = np.empty(rows)
    for column in range(features):
        centres[column], scales[column] = 0.0, 1.0
        if scaled[column]:
            for row in range(rows):
                values[row] = x[row, column]
            centres[column] = plain_mean(values)
            varies = False
            for row in range(rows):
                varies |= values[row] != x[0, column]
                values[row] -= centres[column]
            scales[column] = math.sqrt(total_of_squares(values) / (rows - 1))
            if not (varies and scales[column] > 0):
                return column
    return -1


@kernel
def rescale(x: Doubles2D, centres: Doubles, scales: Doubles, out: Doubles2D) -> None:
    for row in range(x.shape[0]):
        for column in range(x.shape[1]):
            out[row, column] = (x[row, column] - centres[column]) / scales[column]
