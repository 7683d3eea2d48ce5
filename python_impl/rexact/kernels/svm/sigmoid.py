"""Platt's sigmoid, fitted as in Lin, Lin and Weng (2007). It stops early, so its rules are in the result."""

import math
from typing import NamedTuple

from rexact.kernels.arrays import Doubles, Doubles2D, Ints2D
from rexact.kernels.jit import kernel, step

_RIDGE = 1e-12


class _Fit(NamedTuple):
    """The loss of a line (A, B), with its first and second derivatives."""

    loss: float
    by_a: float
    by_b: float
    by_aa: float
    by_ab: float
    by_bb: float


@step
def _fit_of(decisions: Doubles, firsts: int, a: float, b: float) -> _Fit:
    """The targets are pulled in from 1 and 0."""
    high, low = (firsts + 1) / (firsts + 2), 1 / (len(decisions) - firsts + 2)
    loss = by_a = by_b = by_ab = 0.0
    by_aa = by_bb = _RIDGE
    for k in range(len(decisions)):
        value, target = decisions[k], high if k < firsts else low
        logit = value * a + b
        small = math.exp(-abs(logit))
        loss += (target if logit >= 0 else target - 1) * logit + math.log(1 + small)
        rare, common = small / (1 + small), 1 / (1 + small)
        miss, variance = target - (rare if logit >= 0 else common), rare * common
        by_a += value * miss
        by_b += miss
        by_aa += value * value * variance
        by_ab += value * variance
        by_bb += variance
    return _Fit(loss, by_a, by_b, by_aa, by_ab, by_bb)


@step
def _best_line(decisions: Doubles, firsts: int) -> tuple[float, float]:
    """Newton's method with backtracking."""
    a, b = 0.0, math.log((len(decisions) - firsts + 1) / (firsts + 1))
    fit = _fit_of(decisions, firsts, a, b)
    for _ in range(100):
        if abs(fit.by_a) < 1e-5 and abs(fit.by_b) < 1e-5:
            break
        determinant = fit.by_aa * fit.by_bb - fit.by_ab * fit.by_ab
        move_a = (fit.by_ab * fit.by_b - fit.by_bb * fit.by_a) / determinant
        move_b = (fit.by_ab * fit.by_a - fit.by_aa * fit.by_b) / determinant
        length, slope = 1.0, fit.by_a * move_a + fit.by_b * move_b
        while True:
            trial = _fit_of(decisions, firsts, a + length * move_a, b + length * move_b)
            if trial.loss < fit.loss + 1e-4 * length * slope:
                break
            length /= 2
            if length < 1e-10:
                return a, b
        a, b, fit = a + length * move_a, b + length * move_b, trial
    return a, b


@kernel
def fit_sigmoids(decisions: Doubles, limits: Ints2D, lines: Doubles2D) -> None:
    """Fill in a row (A, B) of `lines` for each pair of classes. `limits` are those of `PairFolds`."""
    for pair in range(len(limits)):
        start, middle, end = limits[pair, 0], limits[pair, 1], limits[pair, 2]
        lines[pair, 0], lines[pair, 1] = _best_line(decisions[start:end], middle - start)
