"""The beta distribution: algorithms BB and BC of Cheng (1978)."""

import math
import sys

from rexact.kernels.arrays import Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step

_LARGEST = sys.float_info.max
_LOG_4 = 1.3862944


@step
def beta(state: Words, first: float, second: float) -> float:
    if not (first >= 0 and second >= 0):
        return math.nan
    a, b = min(first, second), max(first, second)
    if a == math.inf:
        return 0.5
    if b == 0:
        return 0.0 if uniform(state) < 0.5 else 1.0
    if a == 0 or b == math.inf:
        return 1.0 if first > second else 0.0
    if a > 1:
        w = _both_above_one(state, a, b)
        return (w if first <= second else b) / (b + w)
    w = _one_at_most_one(state, a, b)
    return (a if first <= second else w) / (a + w)


@inlined
def _both_above_one(state: Words, a: float, b: float) -> float:
    total = a + b
    spread = math.sqrt((total - 2) / (2 * a * b - total))
    slope = a + 1 / spread
    while True:
        u = uniform(state)
        z = u * u * uniform(state)
        v = spread * math.log(u / (1 - u))
        w = min(a * math.exp(v), _LARGEST)
        r = slope * v - _LOG_4
        s = a + r - w
        if s + 2.609438 >= 5 * z:
            return w
        t = math.log(z)
        if s > t or not r + total * math.log(total / (b + w)) < t:
            return w


@inlined
def _one_at_most_one(state: Words, a: float, b: float) -> float:
    total, spread, delta = a + b, 1 / a, 1 + b - a
    k1 = delta * (0.0138889 + 0.0416667 * a) / (b * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * a
    while True:
        u, second = uniform(state), uniform(state)
        if u < 0.5:
            y = u * second
            z = u * y
            if 0.25 * second + z - y >= k1:
                continue
        else:
            z = u * u * second
            if z > 0.25 and z >= k2:
                continue
        v = spread * math.log(u / (1 - u))
        w = min(b * math.exp(v), _LARGEST)
        if (u >= 0.5 and z <= 0.25) or total * (math.log(total / (a + w)) + v) - _LOG_4 >= math.log(z):
            return w
