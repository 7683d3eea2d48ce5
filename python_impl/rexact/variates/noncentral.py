"""The distributions that have a non-central form. For that R draws one whole vector, then another."""

import numpy as np
from numpy.typing import ArrayLike

from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.stream import Rng
from rexact.variates.laws import draw, parameter


@checked_keywords()
def rchisq(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, *, rng: Rng | None = None) -> Doubles:
    """R's `rchisq`: the chi-squared distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df : array_like
        The degrees of freedom.
    ncp : array_like
        The non-centrality, if any.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rchisq(3, 4, rng=R.Rng(1)).round(4).tolist()
    [1.6617, 7.1415, 6.9263]
    """
    return draw("chisq", n, rng, df) if ncp is None else draw("nchisq", n, rng, df, ncp)


@checked_keywords()
def rt(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, *, rng: Rng | None = None) -> Doubles:
    """R's `rt`: Student's t distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df : array_like
        The degrees of freedom.
    ncp : array_like
        The non-centrality. As in R, giving it changes the draws, even if it is 0.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rt(3, 4, rng=R.Rng(1)).round(4).tolist()
    [-0.6729, -0.5843, 0.5721]
    """
    if ncp is None:
        return draw("t", n, rng, df)
    return draw("norm", n, rng, ncp, 1.0) / np.sqrt(_mean_squares(n, df, None, rng))


@checked_keywords()
def rf(
    n: ArrayLike, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None = None, *, rng: Rng | None = None
) -> Doubles:
    """R's `rf`: the F distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    df1, df2 : array_like
        The degrees of freedom of the numerator and of the denominator.
    ncp : array_like
        The non-centrality. As in R, giving it changes the draws, even if it is 0.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rf(3, 4, 10, rng=R.Rng(1)).round(4).tolist()
    [0.2676, 1.5966, 1.5661]
    """
    if ncp is None:
        return draw("f", n, rng, df1, df2)
    return _mean_squares(n, df1, ncp, rng) / _mean_squares(n, df2, None, rng)


@checked_keywords()
def rbeta(
    n: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    rng: Rng | None = None,
) -> Doubles:
    """R's `rbeta`: the beta distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape1, shape2 : array_like
        The mean is shape1 / (shape1 + shape2).
    ncp : array_like
        The non-centrality. As in R, giving it changes the draws, even if it is 0.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rbeta(3, 2, 5, rng=R.Rng(1)).round(4).tolist()
    [0.1755, 0.3243, 0.1456]
    """
    if ncp is None:
        return draw("beta", n, rng, shape1, shape2)
    x = rchisq(n, 2 * parameter("shape1", shape1), ncp, rng=rng)
    return x / (x + rchisq(n, 2 * parameter("shape2", shape2), rng=rng))


def _mean_squares(n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None, rng: Rng | None) -> Doubles:
    squares = rchisq(n, df, ncp, rng=rng)
    return squares / np.resize(parameter("df", df), len(squares))
