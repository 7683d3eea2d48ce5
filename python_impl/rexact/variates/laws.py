"""The distributions by name, and the one way to draw from any of them."""

from typing import Any, NamedTuple, NoReturn

import numpy as np

from rexact.errors import NotPortedError, RexactError
from rexact.exact_paths import shortcuts_allowed
from rexact.kernels.arrays import Doubles, Words
from rexact.kernels.distributions import bulk, driver
from rexact.kernels.distributions.binomial import LARGEST_SIZE
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, doubles


class Law(NamedTuple):
    code: int
    parameters: tuple[str, ...]
    requirement: str


_SPREAD = "{} must not be missing, and {} must be finite and not negative"

# The names and parameters are those of R's C routines, which take a scale where R's functions take a rate.
LAWS = {
    "unif": Law(driver.UNIF, ("min", "max"), "min and max must be finite, and min no greater than max"),
    "norm": Law(driver.NORM, ("mean", "sd"), _SPREAD.format("mean", "sd")),
    "lnorm": Law(driver.LNORM, ("meanlog", "sdlog"), _SPREAD.format("meanlog", "sdlog")),
    "cauchy": Law(driver.CAUCHY, ("location", "scale"), _SPREAD.format("location", "scale")),
    "logis": Law(
        driver.LOGIS, ("location", "scale"), "location must not be missing, and scale must be finite"
    ),
    "exp": Law(driver.EXP, ("scale",), "rate must be positive"),
    "gamma": Law(driver.GAMMA, ("shape", "scale"), "shape, rate and scale must not be negative"),
    "weibull": Law(driver.WEIBULL, ("shape", "scale"), "shape and scale must be positive and finite"),
    "beta": Law(driver.BETA, ("shape1", "shape2"), "shape1 and shape2 must not be negative"),
    "chisq": Law(driver.CHISQ, ("df",), "df must be finite and not negative"),
    "nchisq": Law(driver.NCHISQ, ("df", "ncp"), "df and ncp must not be negative, and ncp must be finite"),
    "t": Law(driver.T, ("df",), "df must be positive"),
    "f": Law(driver.F, ("df1", "df2"), "df1 and df2 must be positive"),
    "binom": Law(driver.BINOM, ("size", "prob"), "size must be a whole number from 0, and prob from 0 to 1"),
    "pois": Law(driver.POIS, ("lambda_",), "lambda_ must be finite and not negative"),
    "geom": Law(driver.GEOM, ("prob",), "prob must be above 0 and at most 1"),
    "nbinom": Law(driver.NBINOM, ("size", "prob"), "size must be positive, and prob above 0 and at most 1"),
    "nbinom_mu": Law(
        driver.NBINOM_MU, ("size", "mu"), "size must be positive, and mu finite and not negative"
    ),
    "hyper": Law(
        driver.HYPER, ("m", "n", "k"), "m, n and k must not be negative, and k must be at most m + n"
    ),
}

_NUMBERS = frozenset((float, int, np.float64, np.int64))
_UNUSED = np.zeros(1)


def draw(name: str, n: Any, rng: Rng | None, first: Any, second: Any = 0.0, third: Any = 0.0) -> Doubles:
    """`n` variates, with each parameter recycled."""
    law, state = LAWS[name], stream_of(rng).for_drawing()
    out = np.empty(n if type(n) is int and 0 <= n <= 2**52 else length_of(n))
    # Single draws in a loop are common, and spend nearly all their time here.
    are_single = type(first) in _NUMBERS and type(second) in _NUMBERS and type(third) in _NUMBERS
    if are_single:
        a, b, c = float(first), float(second), float(third)
        is_bulk = len(out) >= bulk.LEAST_DRAWS and law.code in bulk.LAWS and shortcuts_allowed()
        if is_bulk and bulk.fill_in_bulk(state, law.code, out, a, b, c):
            return out
        stop = driver.fill_alike(state, law.code, out, a, b, c)
        if stop < 0:
            return out
    vectors = [*map(parameter, law.parameters, (first, second, third)), _UNUSED, _UNUSED][:3]
    if not are_single:
        stop = driver.fill(state, law.code, vectors[0], vectors[1], vectors[2], out)
    if stop >= 0:
        _finish_slowly(law, state, vectors, out, stop)
    return out


def counts(draws: Doubles) -> Any:
    """As integers, unless one is too large for that."""
    largest = draws.item() if len(draws) == 1 else draws.max(initial=0)
    return draws.astype(np.int64) if largest < 2.0**63 else draws


def length_of(n: Any) -> int:
    """R's `n`: a number, or a vector that stands for its length. A tuple would be numpy's shape."""
    if not isinstance(n, tuple) and np.ndim(n) == 1:
        return len(n) if len(n) != 1 else count_of("n", next(iter(n)))
    return count_of("n", n)


def parameter(name: str, values: Any) -> Doubles:
    vector = doubles(name, values).ravel(order="F")
    if not len(vector):
        raise RexactError(f"{name} is empty.")
    return vector


def reciprocal(name: str, values: Any) -> Any:
    if type(values) in _NUMBERS and values:
        return 1 / values
    with np.errstate(divide="ignore"):
        return 1 / parameter(name, values)


def probabilities(prob: Any) -> Doubles:
    weights = parameter("prob", prob)
    with np.errstate(all="ignore"):
        total = weights.cumsum()[-1]  # in order and in double, unlike np.sum and R's sum
    if not (weights.min() >= 0 and 0 < total < np.inf):
        raise RexactError("The weights in prob must be finite, not negative and not all zero.")
    weights /= total
    return weights


def _finish_slowly(law: Law, state: Words, vectors: list[Doubles], out: Doubles, start: int) -> None:
    """The kernel stops at a NaN: for invalid parameters, or for a size beyond 32 bits."""
    for position in range(start, len(out)):
        a, b, c = (float(vector[position % len(vector)]) for vector in vectors)
        one = out[position : position + 1]
        if law.code == driver.BINOM and a > LARGEST_SIZE and a.is_integer() and 0 <= b <= 1:
            one[0] = a * b if b in (0, 1) else _huge_binomial(state, a, b)
        elif position == start or driver.fill_alike(state, law.code, one, a, b, c) >= 0:
            _refuse(law, (a, b, c), position)


def _huge_binomial(state: Words, size: float, prob: float) -> float:
    from scipy.stats import binom

    driver.fill_alike(state, driver.UNIF, uniform := np.empty(1), 0.0, 1.0, 0.0)
    return float(binom.isf(uniform[0], size, prob))


def _refuse(law: Law, values: tuple[float, ...], position: int) -> NoReturn:
    given = ", ".join(f"{name} = {value:g}" for name, value in zip(law.parameters, values, strict=False))
    if law.code == driver.HYPER and LARGEST_SIZE < max(values) < np.inf:
        raise NotPortedError(f"rhyper() supports counts up to {LARGEST_SIZE}, not {given}.")
    raise RexactError(f"{law.requirement}: draw {position} has {given}.")
