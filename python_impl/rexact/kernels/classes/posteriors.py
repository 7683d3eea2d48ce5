"""Class means, and R's choice of the most probable class."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import kernel, step
from rexact.kernels.simd.exponential import fill_exp

_TIE = 1e-5
_ROWS_IN_CACHE = 512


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
def normalise(scores: Doubles2D, constants: Doubles) -> Doubles:
    """Turns a row of log likelihoods for each class, less its constant, into posteriors.

    Returns the largest posterior of each case.
    """
    largest, totals = np.full(scores.shape[1], -math.inf), np.zeros(_ROWS_IN_CACHE)
    for first in range(0, scores.shape[1], _ROWS_IN_CACHE):
        most, totals[:] = largest[first : first + _ROWS_IN_CACHE], 0.0
        for level in range(len(scores)):
            some, constant = scores[level, first : first + _ROWS_IN_CACHE], constants[level]
            for i in range(len(some)):
                some[i] += constant
                most[i] = some[i] if some[i] > most[i] else most[i]
        for level in range(len(scores)):
            some = scores[level, first : first + _ROWS_IN_CACHE]
            for i in range(len(some)):
                some[i] -= most[i]
            fill_exp(some, some)
            for i in range(len(some)):
                totals[i] += some[i]
        for i in range(len(most)):
            most[i] = 1 / totals[i]
        for level in range(len(scores)):
            some = scores[level, first : first + _ROWS_IN_CACHE]
            for i in range(len(some)):
                some[i] /= totals[i]
    return largest


@step
def _drawn_leader(state: Words, posteriors: Doubles2D, row: int, tolerance: float) -> int:
    leading, winner, tied = posteriors[0, row], 0, 1
    for level in range(1, len(posteriors)):
        if posteriors[level, row] > leading + tolerance:
            leading, winner, tied = posteriors[level, row], level, 1
        elif posteriors[level, row] >= leading - tolerance:
            tied += 1
            if tied * uniform(state) < 1:
                winner = level
    return winner


@kernel
def max_col(state: Words, posteriors: Doubles2D, largest: Doubles, winners: Ints) -> None:
    """R's `max.col`: -1 for a row with NaN, and a draw for each near tie, even one that is overtaken."""
    leading, has_tie = posteriors[0].copy(), np.zeros(len(winners), np.bool_)
    winners[:] = 0
    for level in range(1, len(posteriors)):
        for row in range(len(winners)):
            posterior, tolerance = posteriors[level, row], _TIE * largest[row]
            leads = posterior > leading[row] + tolerance
            has_tie[row] |= (not leads) & (not posterior < leading[row] - tolerance)
            winners[row] += (level - winners[row]) * leads
            leading[row] = posterior if leads else leading[row]
    for row in range(len(winners)):
        if has_tie[row]:
            tolerance = _TIE * largest[row]
            winners[row] = -1 if math.isnan(tolerance) else _drawn_leader(state, posteriors, row, tolerance)
