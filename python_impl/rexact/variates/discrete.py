"""Distributions of counts."""

from typing import Any

from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.keywords import checked_keywords
from rexact.stream import Rng
from rexact.variates.laws import counts, draw


@checked_keywords()
def rbinom(n: ArrayLike, size: ArrayLike, prob: ArrayLike, *, rng: Rng | None = None) -> Any:
    """R's `rbinom`: the number of successes in some trials.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    size, prob : array_like
        The number of trials, and the chance of success in each.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Integers. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rbinom(5, 10, 0.3, rng=R.Rng(1)).tolist()
    [2, 2, 3, 5, 2]
    """
    return counts(draw("binom", n, rng, size, prob))


@checked_keywords()
def rpois(n: ArrayLike, lambda_: ArrayLike, *, rng: Rng | None = None) -> Any:
    """R's `rpois`: the Poisson distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    lambda_ : array_like
        The mean.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Integers. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rpois(5, 4, rng=R.Rng(1)).tolist()
    [3, 3, 4, 7, 2]
    """
    return counts(draw("pois", n, rng, lambda_))


@checked_keywords()
def rgeom(n: ArrayLike, prob: ArrayLike, *, rng: Rng | None = None) -> Any:
    """R's `rgeom`: the number of failures before a success. numpy's count includes the success.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    prob : array_like
        The chance of success in each trial.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Integers. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rgeom(5, 0.2, rng=R.Rng(1)).tolist()
    [2, 2, 12, 0, 5]
    """
    return counts(draw("geom", n, rng, prob))


@checked_keywords()
def rnbinom(
    n: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    mu: ArrayLike | None = None,
    *,
    rng: Rng | None = None,
) -> Any:
    """R's `rnbinom`: the number of failures before `size` successes.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    size : array_like
        The number of successes, or the dispersion. It need not be whole.
    prob, mu : array_like
        The chance of success in each trial, or the mean. Give exactly one.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Integers. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rnbinom(5, 2, mu=6, rng=R.Rng(1)).tolist()
    [5, 2, 4, 3, 4]
    """
    if (prob is None) == (mu is None):
        raise RexactError("Give exactly one of prob and mu.")
    return counts(draw("nbinom", n, rng, size, prob) if mu is None else draw("nbinom_mu", n, rng, size, mu))


@checked_keywords()
def rhyper(nn: ArrayLike, m: ArrayLike, n: ArrayLike, k: ArrayLike, *, rng: Rng | None = None) -> Any:
    """R's `rhyper`: the number of white balls among those taken from an urn without replacement.

    Parameters
    ----------
    nn : int
        How many to draw. A vector stands for its length.
    m, n, k : array_like
        The numbers of white balls, of black balls and of balls taken.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Integers. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rhyper(5, 10, 7, 8, rng=R.Rng(1)).tolist()
    [5, 5, 5, 3, 6]
    """
    return counts(draw("hyper", nn, rng, m, n, k))
