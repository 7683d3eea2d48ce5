"""The binomial distribution: inversion, and algorithm BTPE of Kachitvichyanukul and Schmeiser (1988)."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step
from rexact.kernels.vectors.rounding import whole_power

LARGEST_SIZE = 2**31 - 2  # beyond it R inverts the distribution function
_MOST_TERMS = 112
BINOMIAL_SETUP = np.dtype(
    [(name, float) for name in ("n", "p", "m", "c", "left_rate", "right_rate", "p1", "p2", "p3", "p4")]
    + [("known", np.int64), ("terms", float, _MOST_TERMS)]
)


@inlined
def binomial(state: Words, setup: Any, n: float, prob: float) -> float:
    if not (0 <= n <= LARGEST_SIZE and n == np.floor(n) and 0 <= prob <= 1):
        return math.nan
    if n == 0 or prob == 0 or prob == 1:
        return n * prob
    p = min(prob, 1 - prob)
    if n != setup.n or p != setup.p:
        _prepare(setup, n, p)
    y = -1.0 if binomial_inverts(setup) else _by_rejection(state, setup, n, p)
    while y < 0:
        y = binomial_inverse(setup, uniform(state))
    return n - y if prob > 0.5 else y


@inlined
def binomial_inverts(setup: Any) -> bool:
    return bool(0 < setup.n * setup.p < 30)


@step
def _prepare(setup: Any, n: float, p: float) -> None:
    setup.n, setup.p, q = n, p, 1 - p
    if n * p < 30:
        setup.terms[0], setup.known = whole_power(q, int(n)), 1
        return
    peak = n * p + p
    setup.m = np.trunc(peak)
    setup.c = c = 0.134 + 20.5 / (15.3 + setup.m)
    setup.p1 = np.trunc(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    left, right = setup.m + 0.5 - setup.p1, setup.m + 0.5 + setup.p1
    a = (peak - left) / (peak - left * p)
    setup.left_rate = a * (1 + 0.5 * a)
    a = (right - peak) / (right * q)
    setup.right_rate = a * (1 + 0.5 * a)
    setup.p2 = setup.p1 * (1 + c + c)
    setup.p3 = setup.p2 + c / setup.left_rate
    setup.p4 = setup.p3 + c / setup.right_rate


@inlined
def _ratio(n: float, p: float, i: float) -> float:
    """Of the probability of i to that of i - 1."""
    odds = p / (1 - p)
    return odds * (n + 1) / i - odds


@inlined
def binomial_inverse(setup: Any, u: float) -> float:
    """The count of the rarer outcome, or -1 if rounding leaves u beyond the last."""
    for i in range(_MOST_TERMS):
        if i == setup.known:
            setup.terms[i] = setup.terms[i - 1] * _ratio(setup.n, setup.p, i)
            setup.known += 1
        if u < setup.terms[i]:
            return float(i)
        u -= setup.terms[i]
    return -1.0


@inlined
def _by_rejection(state: Words, setup: Any, n: float, p: float) -> float:
    middle, p1 = setup.m + 0.5, setup.p1
    y: float
    while True:
        u = uniform(state) * setup.p4
        v = uniform(state)
        if u <= p1:
            return float(int(middle - p1 * v + u))
        if u <= setup.p2:
            x = middle - p1 + (u - p1) / setup.c
            y, v = np.trunc(x), v * setup.c + 1 - abs(middle - x) / p1
            if not 0 < v <= 1:
                continue
        elif u <= setup.p3:
            y, v = np.trunc(middle - p1 + math.log(v) / setup.left_rate), v * (u - setup.p2) * setup.left_rate
        else:
            y = np.trunc(middle + p1 - math.log(v) / setup.right_rate)
            v = v * (u - setup.p3) * setup.right_rate
        if 0 <= y <= n and _is_under_the_curve(n, p, setup.m, y, v):
            return y


@step
def _is_under_the_curve(n: float, p: float, m: float, y: float, v: float) -> bool:
    q, k = 1 - p, abs(y - m)
    variance = n * p * q
    if k <= 20 or k >= variance / 2 - 1:
        f = 1.0
        for i in range(int(m) + 1, int(y) + 1):
            f *= _ratio(n, p, i)
        for i in range(int(y) + 1, int(m) + 1):
            f /= _ratio(n, p, i)
        return v <= f
    margin = (k / variance) * ((k * (k / 3 + 0.625) + 0.1666666666666) / variance + 0.5)
    centre = float(np.int32(-int(k) * int(k))) / (2 * variance)  # R's square overflows 32 bits
    height = math.log(v)
    if height < centre - margin or height > centre + margin:
        return height < centre - margin
    x, f, z, w = y + 1, m + 1, n + 1 - m, n - y + 1
    bound = (
        (m + 0.5) * math.log(f / x) + (n - m + 0.5) * math.log(z / w) + (y - m) * math.log(w * p / (x * q))
    )
    return height <= bound + _stirling(f) + _stirling(z) + _stirling(x) + _stirling(w)


@inlined
def _stirling(t: float) -> float:
    square = t * t
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / t / 166320
