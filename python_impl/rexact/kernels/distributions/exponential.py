"""The exponential distribution: algorithm SA of Ahrens and Dieter (1972)."""

import math

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.generator import uniform
from rexact.kernels.intrinsics import bit_length
from rexact.kernels.jit import inlined

# The partial sums of log(2)^i / i!
# fmt: off
_Q = np.array([
    0.6931471805599453, 0.9333736875190459, 0.9888777961838675, 0.998495925291496, 0.9998292811061389,
    0.9999833164100727, 0.9999985691438767, 0.9999998906925558, 0.9999999924734159, 0.9999999995283275,
    0.9999999999728814, 0.9999999999985598, 0.9999999999999289, 0.9999999999999968, 0.9999999999999999, 1.0,
])
# fmt: on
# R adds log(2) once for each doubling, which rounds differently from a product.
_MULTIPLES = np.cumsum(np.r_[0.0, np.full(63, _Q[0])])
_POWERS = 2.0 ** np.arange(1, 65)


@inlined
def standard_exponential(state: Words) -> float:
    u = uniform(state)
    zeros = 62 - bit_length(int(u * 2.0**62))  # counted at once: a loop of doublings mispredicts
    if u * _POWERS[zeros] == 1:
        zeros += 1
    fraction: float = u * _POWERS[zeros] - 1
    whole: float = _MULTIPLES[zeros]
    if fraction <= _Q[0]:
        return whole + fraction
    least, k = min(uniform(state), uniform(state)), 1
    while fraction > _Q[k]:
        least = min(least, uniform(state))
        k += 1
    return whole + least * 0.6931471805599453


@inlined
def exponential(state: Words, scale: float) -> float:
    if scale == 0:
        return 0.0
    return scale * standard_exponential(state) if 0 < scale < math.inf else math.nan
