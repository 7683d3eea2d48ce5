"""R's random numbers, draw for draw."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.vectors import distributions, samples, weighted
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, doubles

_LARGEST_POOL = 10**7
_STEPS_BETWEEN_INTERRUPTS = 10**8


def runif(n: float, min: ArrayLike = 0, max: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `runif`. `min` and `max` are recycled."""
    out = np.empty(count_of("n", n))
    lows, highs = _parameter("min", min), _parameter("max", max)
    if not distributions.fill_uniform(stream_of(rng).for_drawing(), lows, highs, out):
        raise RexactError("min and max must be finite, and min no greater than max.")
    return out


def rnorm(n: float, mean: ArrayLike = 0, sd: ArrayLike = 1, *, rng: Rng | None = None) -> Doubles:
    """R's `rnorm`. `mean` and `sd` are recycled."""
    out = np.empty(count_of("n", n))
    means, sds = _parameter("mean", mean), _parameter("sd", sd)
    if not distributions.fill_normal(stream_of(rng).for_drawing(), means, sds, out):
        raise RexactError("mean must not be missing, and sd must be finite and not negative.")
    return out


def sample(
    x: Any,
    size: float | None = None,
    replace: bool = False,
    prob: ArrayLike | None = None,
    *,
    rng: Rng | None = None,
) -> Any:
    """R's `sample`: elements of `x`, or, for a number, positions from 0 to x - 1.

    A Series or a Categorical gives one of its own kind, and anything else an array.
    """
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


def _parameter(name: str, values: ArrayLike) -> Doubles:
    vector = doubles(name, values).ravel(order="F")
    if not len(vector):
        raise RexactError(f"{name} is empty.")
    return vector


def _checked_size(size: float, population: int, replace: bool) -> int:
    count = count_of("size", size)
    if count > population and not (replace and population):
        raise RexactError(
            f"Cannot draw {count} from {population}{'' if replace else ' without replacement'}."
        )
    return count


def _probabilities(prob: ArrayLike, population: int) -> Doubles:
    weights = _parameter("prob", prob)
    if len(weights) != population:
        raise RexactError(f"prob has {len(weights)} weights for a population of {population}.")
    with np.errstate(all="ignore"):
        total = weights.cumsum()[-1]  # in order and in double, unlike np.sum and R's sum
    if not (weights.min() >= 0 and 0 < total < np.inf):
        raise RexactError("The weights in prob must be finite, not negative and not all zero.")
    weights /= total
    return weights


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
