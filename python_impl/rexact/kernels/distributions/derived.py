"""The distributions that R derives from a uniform, or from other distributions."""

import math
import sys
from typing import Any

from rexact.kernels.arrays import Words
from rexact.kernels.distributions.exponential import standard_exponential
from rexact.kernels.distributions.gamma import chi_squared, gamma
from rexact.kernels.distributions.normal import standard_normal
from rexact.kernels.distributions.poisson import poisson
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined

_HUGE = sys.float_info.max / 2


@inlined
def uniform_between(state: Words, low: float, high: float) -> float:
    if not -math.inf < low <= high < math.inf:
        return math.nan
    return low if low == high else low + (high - low) * uniform(state)


@inlined
def noncentral_chi_squared(state: Words, setup: Any, df: float, ncp: float) -> float:
    if not (df >= 0 and 0 <= ncp < math.inf):
        return math.nan
    return gamma(state, poisson(state, setup, ncp / 2), 2.0) + gamma(state, df / 2, 2.0)


@inlined
def _mean_square(state: Words, df: float) -> float:
    return 1.0 if df == math.inf else chi_squared(state, df) / df


@inlined
def student(state: Words, df: float) -> float:
    return standard_normal(state) / math.sqrt(_mean_square(state, df)) if df > 0 else math.nan


@inlined
def variance_ratio(state: Words, df1: float, df2: float) -> float:
    return _mean_square(state, df1) / _mean_square(state, df2) if df1 > 0 and df2 > 0 else math.nan


@inlined
def geometric(state: Words, setup: Any, prob: float) -> float:
    if not 0 < prob <= 1:
        return math.nan
    return poisson(state, setup, standard_exponential(state) * ((1 - prob) / prob))


@inlined
def negative_binomial(state: Words, setup: Any, size: float, prob: float) -> float:
    if not (size > 0 and 0 < prob <= 1):
        return math.nan
    return poisson(state, setup, gamma(state, min(size, _HUGE), (1 - prob) / prob))


@inlined
def negative_binomial_by_mean(state: Words, setup: Any, size: float, mean: float) -> float:
    if not (size > 0 and 0 <= mean < math.inf):
        return math.nan
    size = min(size, _HUGE)
    return poisson(state, setup, gamma(state, size, mean / size))


@inlined
def weibull(state: Words, shape: float, scale: float) -> float:
    if not (0 < shape < math.inf and 0 < scale < math.inf):
        return 0.0 if scale == 0 else math.nan
    return weibull_of(-math.log(uniform(state)), shape, scale)


@inlined
def weibull_of(exponential: float, shape: float, scale: float) -> float:
    return scale * math.pow(exponential, 1 / shape)


@inlined
def logistic(state: Words, location: float, scale: float) -> float:
    if not math.isfinite(scale):
        return math.nan
    if scale == 0 or not math.isfinite(location):
        return location
    u = uniform(state)
    return location + scale * math.log(u / (1 - u))


@inlined
def cauchy(state: Words, location: float, scale: float) -> float:
    if not 0 <= scale < math.inf:
        return math.nan
    if scale == 0 or not math.isfinite(location):
        return location
    return location + scale * math.tan(math.pi * uniform(state))
