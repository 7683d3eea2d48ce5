"""Continuous distributions with a location or a scale."""

from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.stream import Rng
from rexact.variates.laws import draw, reciprocal


@checked_keywords()
def rexp(n: ArrayLike, rate: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rexp`: the exponential distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    rate : array_like
        One over the mean. numpy and scipy take the mean itself.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rexp(3, rate=2, rng=R.Rng(1)).round(4).tolist()
    [0.3776, 0.5908, 0.0729]
    """
    return draw("exp", n, rng, reciprocal("rate", rate))


@checked_keywords()
def rgamma(
    n: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    scale: ArrayLike | None = None,
    *,
    rng: Rng | None = None,
) -> Doubles:
    """R's `rgamma`: the gamma distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape : array_like
        The mean is shape times scale.
    rate, scale : array_like
        Each is one over the other, and 1 by default. Give at most one.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rgamma(3, 2, rate=4, rng=R.Rng(1)).round(4).tolist()
    [0.2077, 0.8927, 0.8658]
    """
    if rate is not None and scale is not None:
        raise RexactError("Give rate or scale, not both.")
    if scale is None:
        scale = 1.0 if rate is None else reciprocal("rate", rate)
    return draw("gamma", n, rng, shape, scale)


@checked_keywords()
def rlnorm(n: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rlnorm`: the log-normal distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    meanlog, sdlog : array_like
        The mean and standard deviation of the logarithm.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rlnorm(3, 0, 0.5, rng=R.Rng(1)).round(4).tolist()
    [0.7311, 1.0962, 0.6585]
    """
    return draw("lnorm", n, rng, meanlog, sdlog)


@checked_keywords()
def rweibull(n: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rweibull`: the Weibull distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    shape, scale : array_like
        The chance of exceeding x is exp(-(x / scale)^shape).
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rweibull(3, 2, 10, rng=R.Rng(1)).round(4).tolist()
    [11.5157, 9.9425, 7.4641]
    """
    return draw("weibull", n, rng, shape, scale)


@checked_keywords()
def rlogis(n: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rlogis`: the logistic distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    location, scale : array_like
        The median, and the distance over which the odds grow by a factor of e.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rlogis(3, rng=R.Rng(1)).round(4).tolist()
    [-1.0175, -0.5231, 0.2935]
    """
    return draw("logis", n, rng, location, scale)


@checked_keywords()
def rcauchy(
    n: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, *, rng: Rng | None = None
) -> Doubles:
    """R's `rcauchy`: the Cauchy distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    location, scale : array_like
        The median, and half the interquartile range.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rcauchy(3, rng=R.Rng(1)).round(4).tolist()
    [1.1025, 2.3538, -4.2926]
    """
    return draw("cauchy", n, rng, location, scale)
