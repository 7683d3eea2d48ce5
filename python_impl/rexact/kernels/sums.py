"""Sums and means as R accumulates them: left to right in long double, rounded to double last."""

import math
from typing import Any

from rexact.kernels.arrays import Doubles
from rexact.kernels.extended import add, divide, multiply, narrow, subtract, widen
from rexact.kernels.jit import step


@step
def _long_total(x: Doubles) -> Any:
    running = widen(0.0)
    for i in range(len(x)):
        running = add(running, widen(x[i]))
    return running


@step
def total(x: Doubles) -> float:
    """R's `sum(x)`."""
    rounded: float = narrow(_long_total(x))
    return rounded


@step
def total_of_squares(x: Doubles) -> float:
    """R's `sum(x^2)`: each square is rounded to double first."""
    running = widen(0.0)
    for i in range(len(x)):
        running = add(running, widen(x[i] * x[i]))
    rounded: float = narrow(running)
    return rounded


@step
def plain_mean(x: Doubles) -> float:
    """The mean of `colMeans` and `rowMeans`, and R's `mean` of integers."""
    rounded: float = narrow(divide(_long_total(x), widen(len(x))))
    return rounded


@step
def mean(x: Doubles) -> float:
    """R's `mean` of doubles, which adds the mean residual from a first estimate."""
    count = widen(len(x))
    estimate = divide(_long_total(x), count)
    if math.isfinite(narrow(estimate)):
        residual = widen(0.0)
        for i in range(len(x)):
            residual = add(residual, subtract(widen(x[i]), estimate))
        estimate = add(estimate, divide(residual, count))
    rounded: float = narrow(estimate)
    return rounded


@step
def sd(x: Doubles) -> float:
    """R's `sd`, for at least one value."""
    centre = widen(mean(x))
    squares = widen(0.0)
    for i in range(len(x)):
        deviation = subtract(widen(x[i]), centre)
        squares = add(squares, multiply(deviation, deviation))
    return math.sqrt(narrow(divide(squares, widen(len(x) - 1))))
