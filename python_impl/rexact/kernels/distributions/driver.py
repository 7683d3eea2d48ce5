"""The one loop over all distributions. Each parameter is recycled on its own."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Words
from rexact.kernels.distributions import derived
from rexact.kernels.distributions.beta import beta
from rexact.kernels.distributions.binomial import BINOMIAL_SETUP, binomial
from rexact.kernels.distributions.exponential import exponential
from rexact.kernels.distributions.gamma import chi_squared, gamma
from rexact.kernels.distributions.hypergeometric import HYPERGEOMETRIC_SETUP, hypergeometric
from rexact.kernels.distributions.normal import normal
from rexact.kernels.distributions.poisson import POISSON_SETUP, poisson
from rexact.kernels.jit import inlined, kernel

UNIF, NORM, EXP, BINOM, POIS, GAMMA, BETA, CHISQ, NCHISQ, T = range(10)
F, GEOM, NBINOM, NBINOM_MU, HYPER, LNORM, WEIBULL, LOGIS, CAUCHY = range(10, 19)

SETUPS = np.dtype([("binomial", BINOMIAL_SETUP), ("poisson", POISSON_SETUP), ("hyper", HYPERGEOMETRIC_SETUP)])


@inlined
def _draw(state: Words, setups: Any, law: int, a: float, b: float, c: float) -> float:
    if law == UNIF:
        return derived.uniform_between(state, a, b)
    if law == NORM:
        return normal(state, a, b)
    if law == EXP:
        return exponential(state, a)
    if law == BINOM:
        return binomial(state, setups.binomial, a, b)
    if law == POIS:
        return poisson(state, setups.poisson, a)
    if law == GAMMA:
        return gamma(state, a, b)
    if law == BETA:
        return beta(state, a, b)
    if law == CHISQ:
        return chi_squared(state, a)
    if law == NCHISQ:
        return derived.noncentral_chi_squared(state, setups.poisson, a, b)
    if law == T:
        return derived.student(state, a)
    if law == F:
        return derived.variance_ratio(state, a, b)
    if law == GEOM:
        return derived.geometric(state, setups.poisson, a)
    if law == NBINOM:
        return derived.negative_binomial(state, setups.poisson, a, b)
    if law == NBINOM_MU:
        return derived.negative_binomial_by_mean(state, setups.poisson, a, b)
    if law == HYPER:
        return hypergeometric(state, setups.hyper, a, b, c)
    if law == LNORM:
        return math.exp(normal(state, a, b))
    if law == WEIBULL:
        return derived.weibull(state, a, b)
    if law == LOGIS:
        return derived.logistic(state, a, b)
    return derived.cauchy(state, a, b)


@inlined
def _following(position: int, vector: Doubles) -> int:
    return position + 1 if position + 1 < len(vector) else 0


@kernel
def fill(state: Words, law: int, first: Doubles, second: Doubles, third: Doubles, out: Doubles) -> int:
    """Returns the position of the first NaN, or -1."""
    setups = np.zeros(1, SETUPS)
    i = j = k = 0
    for position in range(len(out)):
        value = _draw(state, setups[0], law, first[np.uintp(i)], second[np.uintp(j)], third[np.uintp(k)])
        out[position] = value
        if math.isnan(value):
            return position
        i, j, k = _following(i, first), _following(j, second), _following(k, third)
    return -1


@kernel
def fill_alike(state: Words, law: int, out: Doubles, first: float, second: float, third: float) -> int:
    """For single numbers as parameters: making arrays of them in Python would cost more than a draw."""
    parameters = np.array((first, second, third))
    return fill(state, law, parameters[:1], parameters[1:2], parameters[2:], out)
