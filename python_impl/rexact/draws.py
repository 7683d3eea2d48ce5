"""R's random numbers, draw for draw."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.vectors import samples, weighted
from rexact.keywords import checked_keywords
from rexact.stream import Rng, stream_of
from rexact.variates.laws import draw, probabilities
from rexact.vectors import count_of, flag

_LARGEST_POOL = 10**7
_STEPS_BETWEEN_INTERRUPTS = 10**8


@checked_keywords()
def runif(n: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `runif`: the uniform distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    min, max : array_like
        The limits.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.runif(3, rng=R.Rng(1)).round(4).tolist()
    [0.2655, 0.3721, 0.5729]
    """
    return draw("unif", n, rng, min, max)


@checked_keywords()
def rnorm(n: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rnorm`: the normal distribution.

    Parameters
    ----------
    n : int
        How many to draw. A vector stands for its length.
    mean, sd : array_like
        The mean and the standard deviation.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray
        Floats. Each parameter may be a vector, and is recycled.

    Examples
    --------
    >>> import rexact as R
    >>> R.rnorm(3, rng=R.Rng(1)).round(4).tolist()
    [-0.6265, 0.1836, -0.8356]
    """
    return draw("norm", n, rng, mean, sd)


@checked_keywords()
def sample(
    x: Any,
    size: float | None = None,
    replace: bool = False,
    prob: ArrayLike | None = None,
    *,
    rng: Rng | None = None,
) -> Any:
    """R's `sample`: elements of `x`, or, for a number, positions from 0 to x - 1.

    Parameters
    ----------
    x : number, list, range, array, Series or Categorical
        The population, or its size.
    size : int, optional
        How many to draw. The default is as many as there are.
    replace : bool
        Whether an element may be drawn again.
    prob : array_like, optional
        A weight for each element.
    rng : Rng, optional
        A stream to draw from in place of the default one.

    Returns
    -------
    numpy.ndarray, Series or Categorical
        A Series or a Categorical gives one of its own kind, and anything else an array.

    Examples
    --------
    >>> import rexact as R
    >>> R.sample(10, 3, rng=R.Rng(1)).tolist()
    [8, 3, 6]
    """
    replace = flag("replace", replace)
    is_number = np.isscalar(x)
    if not (is_number or isinstance(x, range) or np.ndim(x) == 1):
        raise RexactError("x must be a number or a vector. To sample the rows of a table, sample len(x).")
    population = count_of("x", x) if is_number else len(x)
    wanted = population if size is None else size
    if prob is None:
        positions = draw_samples(1, x if is_number else population, wanted, replace, stream_of(rng))[0]
    else:
        positions = _weighted(_probabilities(prob, population), wanted, replace, stream_of(rng))
    if isinstance(x, range):
        return x.start + x.step * positions
    return positions if is_number else _vector(x).take(positions)


def draw_samples(times: int, population: float, size: float, replace: bool, stream: Rng) -> Ints:
    """The positions that `times` calls of `sample` give, one call to a row."""
    out = np.empty((times, _checked_size(size, int(population), replace)), np.int64)
    state, rounding = stream.for_drawing(), stream.sample_kind == "Rounding"
    if replace:
        # R truncates a population only if it fits an integer.
        limit = population if population >= 2**31 else int(population)
        samples.with_replacement(state, float(limit), out.reshape(-1), rounding)
    elif population > _LARGEST_POOL and size <= population / 2:
        for row in out:
            seen = np.full(2 << len(row).bit_length(), -1, np.int64)
            samples.discarding_repeats(state, float(population), seen, row, rounding)
    else:
        samples.from_pool(state, np.empty(int(population), np.int64), out, rounding)
    return out


def _vector(x: Any) -> Any:
    if hasattr(x, "take"):
        return x
    array = np.asarray(x)
    mixed = array.dtype.kind == "U" and not all(isinstance(item, str) for item in x)
    return np.array(x, object) if mixed else array


def _checked_size(size: float, population: int, replace: bool) -> int:
    count = count_of("size", size)
    if count > population and not (replace and population):
        raise RexactError(
            f"Cannot draw {count} from {population}{'' if replace else ' without replacement'}."
        )
    return count


def _probabilities(prob: ArrayLike, population: int) -> Doubles:
    if len(p := probabilities(prob)) != population:
        raise RexactError(f"prob has {len(p)} weights for a population of {population}.")
    return p


def _weighted(p: Doubles, size: float, replace: bool, stream: Rng) -> Ints:
    out = np.empty(_checked_size(size, len(p), replace), np.int64)
    if not replace and len(out) > np.count_nonzero(p):
        raise RexactError(f"Cannot draw {len(out)} from {np.count_nonzero(p)} positive weights.")
    state, order = stream.for_drawing(), np.arange(len(p))
    if replace and np.count_nonzero(len(p) * p > 0.1) > 200:
        weighted.by_aliases(state, len(p) * p, order, order.copy(), out, stream.sample_kind == "Rounding")
        return out
    weighted.sort_descending(p, order)
    if replace:
        weighted.with_replacement(state, p.cumsum(), order, out)
        return out
    mass, stride = 1.0, _STEPS_BETWEEN_INTERRUPTS // len(p) + 1
    for start in range(0, len(out), stride):
        mass = weighted.without_replacement(
            state, p[: len(p) - start], order, mass, out[start : start + stride]
        )
    return out
