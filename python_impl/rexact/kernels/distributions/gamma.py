"""The gamma distribution: algorithms GS (1974) and GD (1982) of Ahrens and Dieter."""

import math

from rexact.kernels.arrays import Words
from rexact.kernels.distributions.exponential import standard_exponential
from rexact.kernels.distributions.normal import polynomial, standard_normal
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step

_Q0 = (0.0002424, 0.00024511, -0.00007388, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_QUOTIENT = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)


@step
def gamma(state: Words, shape: float, scale: float) -> float:
    """Its set-up is one square root, which costs less than keeping it."""
    if not (0 < shape < math.inf and 0 < scale < math.inf):
        if math.isnan(shape) or math.isnan(scale):
            return math.nan
        return 0.0 if shape == 0 or scale == 0 else math.nan if shape < 0 or scale < 0 else math.inf
    if shape < 1:
        return scale * _small_shape(state, shape)
    s = math.sqrt(shape - 0.5)
    t = standard_normal(state)
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = uniform(state)
    if (5.656854 - 12 * s) * u <= t * t * t or (x > 0 and math.log(1 - u) <= _log_quotient(shape, s, t)):
        return scale * (x * x)
    x = s + 0.5 * _from_laplace(state, shape, s)
    return scale * x * x


@inlined
def _small_shape(state: Words, shape: float) -> float:
    b = 1 + 0.36787944117144233 * shape
    while True:
        p = b * uniform(state)
        if p < 1:
            x = math.exp(math.log(p) / shape)
            if standard_exponential(state) >= x:
                return x
        else:
            x = -math.log((b - p) / shape)
            if standard_exponential(state) >= (1 - shape) * math.log(x):
                return x


@step
def _log_quotient(shape: float, s: float, t: float) -> float:
    r, v = 1 / shape, t / (s + s)
    q0 = polynomial(_Q0, r) * r
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(_QUOTIENT, v) * v
    return q0 - s * t + 0.25 * t * t + 2 * (shape - 0.5) * math.log(1 + v)


@step
def _from_laplace(state: Words, shape: float, s: float) -> float:
    h = shape - 0.5
    if shape <= 3.686:
        b, sigma, c = 0.463 + s + 0.178 * h, 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        b, sigma, c = 1.654 + 0.0076 * h, 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        b, sigma, c = 1.77, 0.75, 0.1515 / s
    while True:
        e = standard_exponential(state)
        w = 2 * uniform(state) - 1
        t = b - sigma * e if w < 0 else b + sigma * e
        if t >= -0.71874483771719:
            q = _log_quotient(shape, s, t)
            if q > 0 and c * abs(w) <= math.expm1(q) * math.exp(e - 0.5 * t * t):
                return t


@inlined
def chi_squared(state: Words, df: float) -> float:
    return gamma(state, df / 2, 2.0) if 0 <= df < math.inf else math.nan
