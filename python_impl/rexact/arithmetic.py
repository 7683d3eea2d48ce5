"""R's arithmetic, where numpy's differs from it in the last digits."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.kernels.vectors import elementary, rounding, summaries
from rexact.vectors import doubles


def sum(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sum`, which accumulates in long double."""
    return _summary(summaries.SUM, _elements(x, na_rm))


def mean(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `mean`: doubles get a second, correcting pass, and integers and logicals do not."""
    values = _elements(x, na_rm)
    return _summary(summaries.PLAIN_MEAN if np.asarray(x).dtype.kind in "biu" else summaries.MEAN, values)


def sd(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sd`, which divides by n - 1."""
    values = _elements(x, na_rm)
    return _summary(summaries.SD, values) if len(values) > 1 else math.nan


def row_means(x: ArrayLike) -> Doubles:
    """R's `rowMeans`."""
    return _by_row(summaries.PLAIN_MEAN, x)


def row_sums(x: ArrayLike) -> Doubles:
    """R's `rowSums`."""
    return _by_row(summaries.SUM, x)


def _by_row(summary: int, x: ArrayLike) -> Doubles:
    rows = doubles("x", x)
    if rows.ndim != 2:
        raise RexactError(f"x must have two dimensions, not {rows.ndim}.")
    out = np.empty(len(rows))
    summaries.summarise_rows(summary, rows, out)
    return out


def col_means(x: ArrayLike) -> Doubles:
    """R's `colMeans`."""
    return row_means(np.transpose(x))


def round(x: ArrayLike, digits: ArrayLike = 0) -> Any:
    """R's `round`. Like the functions below, it gives a float for a number and otherwise an array."""
    values, places = _recycled(doubles("x", x), doubles("digits", digits))
    rounding.round_in_place(values.reshape(-1), places.reshape(-1))
    return values[()]


def power(x: ArrayLike, exponent: ArrayLike) -> Any:
    """R's `x^exponent`."""
    values, exponents = _recycled(doubles("x", x), doubles("exponent", exponent))
    elementary.raise_in_place(values.reshape(-1), exponents.reshape(-1))
    return values[()]


def log(x: ArrayLike, base: float | None = None) -> Any:
    """R's `log`."""
    if base in (2, 10):
        return apply("log2" if base == 2 else "log10", x)
    with np.errstate(all="ignore"):
        return apply("log", x) if base is None else apply("log", x) / apply("log", base)


def exp(x: ArrayLike) -> Any:
    """R's `exp`."""
    return apply("exp", x)


def apply(function: str, x: ArrayLike) -> Any:
    """One of the C library's functions, by name."""
    values = doubles("x", x)
    elementary.apply_in_place(elementary.FUNCTIONS.index(function), values.reshape(-1))
    return values[()]


def _elements(x: ArrayLike, na_rm: bool) -> Doubles:
    ready = type(x) is np.ndarray and x.dtype == np.float64 and x.flags.behaved
    values = np.ravel(x if ready else doubles("x", x), order="F")  # R runs down the columns of a matrix
    return values[~np.isnan(values)] if na_rm else values


def _summary(summary: int, values: Doubles) -> float:
    out = np.empty(1)
    summaries.summarise_rows(summary, values.reshape(1, -1), out)
    return float(out[0])


def _recycled(first: Doubles, second: Doubles) -> tuple[Doubles, Doubles]:
    """The shorter repeated, column by column, to the shape of the longer."""
    shape = max(first, second, key=lambda array: (array.size == 0, array.size, array.ndim)).shape

    def stretched(array: Doubles) -> Doubles:
        if array.shape == shape:
            return array
        if array.size == 1:
            return np.full(shape, array.item())
        return np.resize(array.T, shape[::-1]).T.copy()

    return stretched(first), stretched(second)
