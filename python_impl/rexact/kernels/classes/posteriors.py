"""Class means, and R's choice of the most probable class."""

import math

from rexact.kernels.arrays import Doubles2D, Ints, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import kernel

_TIE = 1e-5


@kernel
def centre_by_class(x: Doubles2D, classes: Ints, counts: Ints, means: Doubles2D, columns: Doubles2D) -> None:
    """Fills `means`, and `columns` with the transpose of x less them."""
    means[:] = 0.0
    for row in range(len(x)):
        for column in range(x.shape[1]):
            means[classes[row], column] += x[row, column]
    for level in range(len(means)):
        for column in range(x.shape[1]):
            means[level, column] /= counts[level]
    for row in range(len(x)):
        for column in range(x.shape[1]):
            columns[column, row] = x[row, column] - means[classes[row], column]


@kernel
def max_col(state: Words, posteriors: Doubles2D, winners: Ints) -> None:
    """R's `max.col` of the transpose: -1 for a row with NaN, and a draw for each near tie, even if lost."""
    for row in range(len(winners)):
        largest = total = 0.0
        for level in range(len(posteriors)):
            largest = max(largest, posteriors[level, row])
            total += posteriors[level, row]
        if math.isnan(total):
            winners[row] = -1
            continue
        tolerance, leading, winner, tied = _TIE * largest, posteriors[0, row], 0, 1
        for level in range(1, len(posteriors)):
            posterior = posteriors[level, row]
            leads = posterior > leading + tolerance
            if (posterior >= leading - tolerance) & (not leads):
                tied += 1
                if tied * uniform(state) < 1:
                    winner = level
            leading = posterior if leads else leading
            winner = level if leads else winner
            tied = 1 if leads else tied
        winners[row] = winner
