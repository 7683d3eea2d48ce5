"""Quicker ways to many draws with the same parameters. They give the very numbers of the plain way."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Words
from rexact.kernels.distributions.binomial import binomial, binomial_inverse, binomial_inverts
from rexact.kernels.distributions.derived import cauchy, logistic, uniform_between, weibull_of
from rexact.kernels.distributions.driver import (
    BINOM,
    CAUCHY,
    HYPER,
    LNORM,
    LOGIS,
    NORM,
    POIS,
    SETUPS,
    UNIF,
    WEIBULL,
)
from rexact.kernels.distributions.hypergeometric import (
    hypergeometric,
    hypergeometric_inverse,
    hypergeometric_inverts,
    white_drawn,
)
from rexact.kernels.distributions.normal import central_quantile, fine_uniform, is_central, tail_quantile
from rexact.kernels.distributions.poisson import poisson, poisson_inverse
from rexact.kernels.generator import uniform
from rexact.kernels.jit import allocating, kernel, step

LAWS = frozenset((UNIF, NORM, LNORM, LOGIS, CAUCHY, WEIBULL, BINOM, POIS, HYPER))
LEAST_DRAWS = 2048

_BLOCK = 512
_BUCKETS = 1024


@kernel
def fill_in_bulk(state: Words, law: int, out: Doubles, a: float, b: float, c: float) -> bool:
    """False, with nothing drawn, unless there is a quicker way for these parameters."""
    if law in (BINOM, POIS, HYPER):
        return _fill_by_table(state, law, out, a, b, c)
    if not (math.isfinite(a) and (a if law == UNIF else 0) < b < math.inf) or (law == WEIBULL and a <= 0):
        return False
    if law == UNIF:
        for i in range(len(out)):
            out[i] = uniform_between(state, a, b)
    elif law == LOGIS:
        for i in range(len(out)):
            out[i] = logistic(state, a, b)
    elif law == CAUCHY:
        for i in range(len(out)):
            out[i] = cauchy(state, a, b)
    elif law == WEIBULL:  # in two passes, since a power cannot start before its logarithm is done
        for i in range(len(out)):
            out[i] = -math.log(uniform(state))
        for i in range(len(out)):
            out[i] = weibull_of(out[i], a, b)
    else:
        _fill_normal(state, out, a, b)
    if law == LNORM:
        for i in range(len(out)):
            out[i] = math.exp(out[i])
    return True


@allocating
def _fill_normal(state: Words, out: Doubles, mean: float, sd: float) -> None:
    """All as if central, in vector instructions, and then the tails again: no branch is left to chance."""
    p, tails = np.empty(_BLOCK), np.empty(_BLOCK, np.uintp)
    for start in range(0, len(out), _BLOCK):
        block, count = out[start : start + _BLOCK], 0
        for i in range(len(block)):
            p[i] = fine_uniform(state)
            tails[np.uintp(count)] = i
            count += not is_central(p[i])
        for i in range(len(block)):
            block[i] = mean + sd * central_quantile(p[i])
        for k in range(count):
            block[tails[k]] = mean + sd * tail_quantile(p[tails[k]])


@allocating
def _fill_by_table(state: Words, law: int, out: Doubles, a: float, b: float, c: float) -> bool:
    """Inversion is monotone even as rounded: where both ends of a bucket give one count, all of it does."""
    setups = np.zeros(1, SETUPS)
    if not _inverts(state.copy(), setups[0], law, a, b, c):
        return False
    table = np.empty(_BUCKETS + 1)
    for bucket in range(_BUCKETS + 1):
        table[bucket] = _inverse(setups[0], law, a, b, c, bucket / _BUCKETS)
    for bucket in range(_BUCKETS):
        table[bucket] = table[bucket] if table[bucket] == table[bucket + 1] else -1
    for i in range(len(out)):
        count = -1.0
        while count < 0:
            u = uniform(state)
            count = table[np.uintp(int(u * _BUCKETS))]
            if count < 0:
                count = _inverse(setups[0], law, a, b, c, u)
        out[i] = count
    return True


@step
def _inverts(spare: Words, setups: Any, law: int, a: float, b: float, c: float) -> bool:
    """A draw from a spare stream checks the parameters and makes the set-up."""
    if law == BINOM:
        return binomial(spare, setups.binomial, a, b) >= 0 and binomial_inverts(setups.binomial)
    if law == POIS:
        return poisson(spare, setups.poisson, a) >= 0 and bool(setups.poisson.mean > 0)
    return hypergeometric(spare, setups.hyper, a, b, c) >= 0 and hypergeometric_inverts(setups.hyper)


@step
def _inverse(setups: Any, law: int, a: float, b: float, c: float, u: float) -> float:
    if law == POIS:
        return poisson_inverse(setups.poisson, u)
    if law == BINOM:
        y = binomial_inverse(setups.binomial, u)
        return a - y if b > 0.5 and y >= 0 else y
    y = hypergeometric_inverse(setups.hyper, u)
    return white_drawn(np.rint(a), np.rint(b), np.rint(c), y) if y >= 0 else y
