"""The Poisson distribution: algorithm PD of Ahrens and Dieter (1982)."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.distributions.exponential import standard_exponential
from rexact.kernels.distributions.normal import polynomial, standard_normal
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step

_MOST_TERMS = 36
POISSON_SETUP = np.dtype(
    [("mean", float), ("term", float), ("known", np.int64), ("sums", float, _MOST_TERMS)]
)

_FACTORIALS = np.array([math.factorial(k) for k in range(10)], float)
_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_NORMAL_PEAK = 0.3989422804014327


@step
def poisson(state: Words, setup: Any, mean: float) -> float:
    if not 0 < mean < math.inf:
        return 0.0 if mean == 0 else math.nan
    if mean < 10:
        if mean != setup.mean:
            setup.mean, setup.known = mean, 1
            setup.term = setup.sums[0] = math.exp(-mean)
        count = -1.0
        while count < 0:
            count = poisson_inverse(setup, uniform(state))
        return count
    s = math.sqrt(mean)
    k: float = np.floor(mean + s * standard_normal(state))
    if k >= np.floor(mean - 1.1484):
        return k
    if k >= 0:
        u, d = uniform(state), mean - k
        if 6 * mean * mean * u >= d * d * d:
            return k
        px, py, fx, fy = _densities(mean, s, k)
        if fy - u * fy <= py * math.exp(px - fx):
            return k
    while True:
        e = standard_exponential(state)
        w = 2 * uniform(state) - 1
        t = 1.8 - e if w < 0 else 1.8 + e
        if t > -0.6744:
            k = np.floor(mean + s * t)
            px, py, fx, fy = _densities(mean, s, k)
            if 0.1069 / mean * abs(w) <= py * math.exp(px + e) - fy * math.exp(fx + e):
                return k


@inlined
def poisson_inverse(setup: Any, u: float) -> float:
    """The count, or -1 if u lies beyond the last."""
    known = setup.known
    term, total = setup.term, setup.sums[known - 1]
    if u <= total:
        below = 0
        for k in range(known):  # counting is faster than a branch that cannot be predicted
            below += setup.sums[k] < u
        return float(below)
    while known < _MOST_TERMS and total < u:
        term *= setup.mean / known
        total += term
        setup.sums[known] = total
        known += 1
    setup.term, setup.known = term, known
    return float(known - 1) if u <= total else -1.0


@step
def _densities(mean: float, s: float, k: float) -> tuple[float, float, float, float]:
    """The Poisson's probability of k is py exp(px), and the discrete normal's is fy exp(fx)."""
    d = mean - k
    if k < 10:
        px, py = -mean, math.pow(mean, k) / _FACTORIALS[int(k)]
    else:
        v, epsilon = d / k, 1 / 12 / k
        delta = epsilon * (1 - 4.8 * epsilon * epsilon)
        px = (k * math.log(1 + v) - d if abs(v) > 0.25 else k * v * v * polynomial(_SERIES, v)) - delta
        py = _NORMAL_PEAK / math.sqrt(k)
    b1 = 1 / 24 / mean
    b2 = 0.3 * b1 * b1
    b3 = 1 / 7 * b1 * b2
    x = (0.5 - d) / s
    correction = polynomial((b3, b2 - 15 * b3, b1 - 6 * b2 + 45 * b3, 1 - b1 + 3 * b2 - 15 * b3), x * x)
    return px, py, -0.5 * (x * x), _NORMAL_PEAK / s * correction
