"""R's arithmetic, where numpy's differs from it in the last digits."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.kernels.vectors import elementary, rounding, summaries
from rexact.keywords import checked_keywords
from rexact.vectors import doubles

_OWN_LOGARITHMS: dict[float, str] = {2: "log2", 10: "log10"}


@checked_keywords()
def sum(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sum`, which accumulates in long double.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.
    na_rm : bool
        Whether to leave out missing values. Otherwise one makes the result NaN.

    Returns
    -------
    float

    Examples
    --------
    >>> import rexact as R
    >>> R.sum([0.1, 0.2, 0.3]), 0.1 + 0.2 + 0.3
    (0.6, 0.6000000000000001)
    """
    return _summary(summaries.SUM, _elements(x, na_rm))


@checked_keywords(trim=0)
def mean(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `mean`: doubles get a second, correcting pass, and integers and logicals do not.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.
    na_rm : bool
        Whether to leave out missing values. Otherwise one makes the result NaN.

    Returns
    -------
    float

    Examples
    --------
    >>> import rexact as R
    >>> R.mean([1, 2, None], na_rm=True)
    1.5
    """
    values = _elements(x, na_rm)
    return _summary(summaries.PLAIN_MEAN if np.asarray(x).dtype.kind in "biu" else summaries.MEAN, values)


@checked_keywords()
def sd(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's `sd`, which divides by n - 1.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.
    na_rm : bool
        Whether to leave out missing values. Otherwise one makes the result NaN.

    Returns
    -------
    float

    Examples
    --------
    >>> import rexact as R
    >>> R.sd([1, 2, 3])
    1.0
    """
    values = _elements(x, na_rm)
    return _summary(summaries.SD, values) if len(values) > 1 else math.nan


@checked_keywords(na_rm=False, dims=1)
def row_means(x: ArrayLike) -> Doubles:
    """R's `rowMeans`.

    Parameters
    ----------
    x : array_like
        A matrix of numbers.

    Returns
    -------
    numpy.ndarray

    Examples
    --------
    >>> import rexact as R
    >>> R.row_means([[1, 2], [3, 5]]).tolist()
    [1.5, 4.0]
    """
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


@checked_keywords(na_rm=False, dims=1)
def col_means(x: ArrayLike) -> Doubles:
    """R's `colMeans`.

    Parameters
    ----------
    x : array_like
        A matrix of numbers.

    Returns
    -------
    numpy.ndarray

    Examples
    --------
    >>> import rexact as R
    >>> R.col_means([[1, 2], [3, 5]]).tolist()
    [2.0, 3.5]
    """
    return row_means(np.transpose(x))


@checked_keywords()
def round(x: ArrayLike, digits: ArrayLike = 0) -> Any:
    """R's `round`: the nearer of the two neighbouring decimals, as doubles.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.
    digits : array_like
        Decimal places, recycled. Negative ones round to tens, hundreds and so on.

    Returns
    -------
    float or numpy.ndarray
        A float for a number, and otherwise an array.

    Examples
    --------
    >>> import rexact as R
    >>> R.round([0.15, 0.45, 0.65], 1).tolist()
    [0.1, 0.4, 0.7]
    """
    values, places = _recycled(doubles("x", x), doubles("digits", digits))
    rounding.round_in_place(values.reshape(-1), places.reshape(-1))
    return values[()]


@checked_keywords()
def power(x: ArrayLike, exponent: ArrayLike) -> Any:
    """R's `x^exponent`.

    Parameters
    ----------
    x, exponent : array_like
        Numbers. The shorter is recycled.

    Returns
    -------
    float or numpy.ndarray
        A float for a number, and otherwise an array.

    Examples
    --------
    >>> import rexact as R
    >>> R.power([2, 9], [3, 0.5]).tolist()
    [8.0, 3.0]
    """
    values, exponents = _recycled(doubles("x", x), doubles("exponent", exponent))
    elementary.raise_in_place(values.reshape(-1), exponents.reshape(-1))
    return values[()]


@checked_keywords()
def log(x: ArrayLike, base: ArrayLike | None = None) -> Any:
    """R's `log`, from the C library. numpy's can differ in the last bit.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.
    base : array_like, optional
        The default is e. It is recycled against `x`.

    Returns
    -------
    float or numpy.ndarray
        A float for a number, and otherwise an array.

    Examples
    --------
    >>> import rexact as R
    >>> R.log([1, 1000], 10).tolist()
    [0.0, 3.0]
    """
    if base is None:
        return apply("log", x)
    if isinstance(base, int | float) and base in _OWN_LOGARITHMS:
        return apply(_OWN_LOGARITHMS[base], x)
    values, bases = _recycled(doubles("x", x), doubles("base", base))
    with np.errstate(all="ignore"):
        logarithms = np.asarray(apply("log", values) / apply("log", bases))
    for own, function in _OWN_LOGARITHMS.items():
        if (chosen := bases == own).any():
            logarithms[chosen] = apply(function, values[chosen])
    return logarithms[()]


@checked_keywords()
def exp(x: ArrayLike) -> Any:
    """R's `exp`, from the C library. numpy's can differ in the last bit.

    Parameters
    ----------
    x : array_like
        Numbers. None, NaN, pd.NA and masked values are missing.

    Returns
    -------
    float or numpy.ndarray
        A float for a number, and otherwise an array.

    Examples
    --------
    >>> import rexact as R
    >>> R.exp([0, 1]).tolist()
    [1.0, 2.718281828459045]
    """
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
