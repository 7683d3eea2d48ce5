"""Distributions of vectors."""

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.distributions import multinomial
from rexact.kernels.distributions.binomial import LARGEST_SIZE
from rexact.keywords import checked_keywords
from rexact.stream import Rng, stream_of
from rexact.variates.laws import draw, parameter, probabilities
from rexact.vectors import count_of, doubles

_MOST_WITH_SURE_SIGNS = 30


@checked_keywords()
def rmultinom(n: int, size: int, prob: ArrayLike, *, rng: Rng | None = None) -> Ints:
    """R's `rmultinom`: how many of some trials fall in each category.

    Parameters
    ----------
    n : int
        How many samples to draw.
    size : int
        The number of trials in each.
    prob : array_like
        A weight for each category.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        A row for each category and a column for each sample, as in R.

    Examples
    --------
    >>> import rexact as R
    >>> R.rmultinom(2, 10, [0.2, 0.3, 0.5], rng=R.Rng(1)).tolist()
    [[1, 2], [3, 5], [6, 3]]
    """
    p, trials = probabilities(prob), count_of("size", size)
    if trials > LARGEST_SIZE:
        raise RexactError(f"size must be at most {LARGEST_SIZE}, not {trials}.")
    out = np.empty((count_of("n", n), len(p)), np.int64)
    multinomial.fill_rows(stream_of(rng).for_drawing(), trials, p, out)
    return out.T


@checked_keywords(empirical=False, eispack=False)
def mvrnorm(n: int, mu: ArrayLike, sigma: ArrayLike, tol: float = 1e-6, *, rng: Rng | None = None) -> Doubles:
    """`MASS::mvrnorm`: the multivariate normal distribution.

    The last bits, and beyond 30 variables the signs of the eigenvectors, depend on the LAPACK in use.

    Parameters
    ----------
    n : int
        How many vectors to draw.
    mu, sigma : array_like
        The means and the covariance matrix, of which the lower triangle is read.
    tol : float
        How negative an eigenvalue may be, relative to the largest.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        A row for each vector, or for n = 1 the vector itself.

    Examples
    --------
    >>> import rexact as R
    >>> R.mvrnorm(1, [0, 10], [[1, 0.5], [0.5, 2]], rng=R.Rng(1)).round(4).tolist()
    [-0.5072, 9.2027]
    """
    means, count = parameter("mu", mu), count_of("n", n)
    root = _covariance_root(sigma, len(means), tol)
    rows = _correlated(draw("norm", count * len(means), rng, 0.0, 1.0), means, root)
    return rows[0] if count == 1 else rows


def _covariance_root(sigma: ArrayLike, variables: int, tol: float) -> Doubles:
    from scipy.linalg import eigh

    matrix = np.atleast_2d(doubles("sigma", sigma))
    if matrix.shape != (variables, variables) or not np.isfinite(matrix).all():
        raise RexactError(f"sigma must be a {variables} by {variables} matrix of finite numbers.")
    # Other drivers, and the upper triangle, give the eigenvectors other signs.
    values, vectors = eigh(matrix, lower=True, driver="evr")
    if values[0] < -tol * abs(values[-1]):
        raise RexactError("sigma is not positive definite.")
    if variables > _MOST_WITH_SURE_SIGNS:
        warn(f"Beyond {_MOST_WITH_SURE_SIGNS} variables, mvrnorm() gives R's draws only on R's own LAPACK.")
    root: Doubles = vectors[:, ::-1] * np.sqrt(np.maximum(values[::-1], 0))
    return root


def _correlated(normals: Doubles, means: Doubles, root: Doubles) -> Doubles:
    """A row for each vector. The standard normals fill one variable after another."""
    from scipy.linalg.blas import dgemm

    rows: Doubles = means + dgemm(1.0, root, normals.reshape(len(means), -1)).T
    return rows
