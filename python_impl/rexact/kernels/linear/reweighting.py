"""The links, variances and deviances of R's families, and a step of iteratively reweighted least squares."""

import math
from typing import NamedTuple

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.simd.exponential import fill_exp

LINKS = ("identity", "log", "logit", "probit", "cloglog", "cauchit", "inverse", "sqrt", "1/mu^2")
IDENTITY, LOG, LOGIT, PROBIT, CLOGLOG, CAUCHIT, INVERSE, SQRT, INVERSE_SQUARE = range(len(LINKS))
GAUSSIAN, BINOMIAL, POISSON, GAMMA, INVERSE_GAUSSIAN = range(5)

EPSILON = 2.0**-52
_PROBIT_LIMIT = 8.125890664701906  # -qnorm(EPSILON)
_CAUCHIT_LIMIT = 1 / (math.pi * EPSILON)


class Iterate(NamedTuple):
    """What follows, row by row, from a linear predictor."""

    eta: Doubles
    mu: Doubles
    slope: Doubles
    """The derivative of the mean by the linear predictor."""
    root_weights: Doubles


@inlined
def _clamped(value: float, least: float, most: float) -> float:
    """NaN stays NaN."""
    return least if value < least else most if value > most else value


@step
def _rare_mean_and_slope(link: int, eta: float) -> tuple[float, float]:
    if link == PROBIT:
        mu = 0.5 * math.erfc(-_clamped(eta, -_PROBIT_LIMIT, _PROBIT_LIMIT) / math.sqrt(2))
        return mu, _clamped(math.exp(-0.5 * eta * eta) / math.sqrt(2 * math.pi), EPSILON, math.inf)
    if link == CLOGLOG:
        rate = math.exp(_clamped(eta, -math.inf, 700.0))
        slope = _clamped(rate * math.exp(-rate), EPSILON, math.inf)
        return _clamped(-math.expm1(-rate), EPSILON, 1 - EPSILON), slope
    if link == CAUCHIT:
        mu = math.atan2(1.0, -_clamped(eta, -_CAUCHIT_LIMIT, _CAUCHIT_LIMIT)) / math.pi
        return mu, _clamped(1 / (math.pi * (1 + eta * eta)), EPSILON, math.inf)
    if link == SQRT:
        return eta * eta, 2 * eta
    return 1 / math.sqrt(eta), -1 / (2 * eta * math.sqrt(eta))


@kernel
def fill_means(link: int, eta: Doubles, mu: Doubles, slope: Doubles) -> None:
    """The inverse link and its derivative, kept from 0 and 1 as R keeps them."""
    if link in (LOG, LOGIT):
        fill_exp(eta, mu)
    if link == LOGIT:
        for i in range(len(eta)):
            odds = EPSILON if eta[i] < -30 else 1 / EPSILON if eta[i] > 30 else mu[i]
            mu[i] = odds / (1 + odds)
            slope[i] = EPSILON if abs(eta[i]) > 30 else odds / ((1 + odds) * (1 + odds))
    elif link == LOG:
        for i in range(len(eta)):
            mu[i] = slope[i] = _clamped(mu[i], EPSILON, math.inf)
    elif link == IDENTITY:
        for i in range(len(eta)):
            mu[i], slope[i] = eta[i], 1.0
    elif link == INVERSE:
        for i in range(len(eta)):
            mu[i], slope[i] = 1 / eta[i], -1 / (eta[i] * eta[i])
    else:
        for i in range(len(eta)):
            mu[i], slope[i] = _rare_mean_and_slope(link, eta[i])


@inlined
def _variance(family: int, mu: float) -> float:
    if family == BINOMIAL:
        return mu * (1 - mu)
    return 1.0 if family == GAUSSIAN else mu if family == POISSON else mu * mu if family == GAMMA else mu**3


@kernel
def fill_variances(family: int, mu: Doubles, out: Doubles) -> None:
    for i in range(len(mu)):
        out[i] = _variance(family, mu[i])


@kernel
def is_valid(family: int, link: int, eta: Doubles, mu: Doubles) -> bool:
    """R's `valideta` and `validmu`."""
    valid = True
    if link >= INVERSE:
        for i in range(len(eta)):
            valid &= (abs(eta[i]) < math.inf) & ((eta[i] > 0) | ((link == INVERSE) & (eta[i] < 0)))
    if family in (BINOMIAL, POISSON, GAMMA):
        limit = 1.0 if family == BINOMIAL else math.inf
        for i in range(len(mu)):
            valid &= (mu[i] > 0) & (mu[i] < limit)
    return valid


@kernel
def fill_deviances(family: int, y: Doubles, mu: Doubles, weights: Doubles, out: Doubles) -> None:
    """R's `dev.resids`: each row's share of the deviance."""
    fractions = 0
    if family in (BINOMIAL, POISSON, GAMMA):
        # The logarithms have a loop of their own, in which no branch depends on the response.
        for i in range(len(y)):
            out[i] = y[i] / mu[i] if y[i] != 0 else 1 / (1 - mu[i]) if family == BINOMIAL else 1.0
            fractions += (y[i] > 0) & (y[i] < 1)
        for i in range(len(y)):
            out[i] = math.log(out[i])
    if family == BINOMIAL:
        for i in range(len(y) if fractions else 0):
            if 0 < y[i] < 1:
                out[i] = y[i] * out[i] + (1 - y[i]) * math.log((1 - y[i]) / (1 - mu[i]))
        for i in range(len(y)):
            out[i] *= 2 * weights[i]
    elif family == POISSON:
        for i in range(len(y)):
            out[i] = 2 * weights[i] * (y[i] * out[i] - (y[i] - mu[i]))
    elif family == GAMMA:
        for i in range(len(y)):
            out[i] = -2 * weights[i] * (out[i] - (y[i] - mu[i]) / mu[i])
    else:
        for i in range(len(y)):
            squared = weights[i] * (y[i] - mu[i]) ** 2
            out[i] = squared if family == GAUSSIAN else squared / (y[i] * mu[i] ** 2)


@kernel
def linearise(
    family: int, y: Doubles, weights: Doubles, offset: Doubles, current: Iterate, working_response: Doubles
) -> bool:
    """Fills the working response and the root weights, and returns whether all of them are finite."""
    eta, mu, slope, root_weights = current
    is_finite = True
    for i in range(len(y)):
        counts = (weights[i] > 0) & (slope[i] != 0)
        root = math.sqrt(weights[i] * slope[i] ** 2 / _variance(family, mu[i]))
        response = (eta[i] - offset[i]) + (y[i] - mu[i]) / slope[i]
        root_weights[i] = root if counts else 0.0
        working_response[i] = response if counts else 0.0
        is_finite &= abs(root_weights[i] * working_response[i]) < math.inf
    return is_finite
