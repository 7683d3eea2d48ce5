"""The hypergeometric distribution: algorithms HIN and H2PE of Kachitvichyanukul and Schmeiser (1985)."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.distributions.binomial import LARGEST_SIZE
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step

# `a` and `b` are the smaller and the larger colour, `k` the smaller of the drawn and the rest, `m` the mode.
_FIELDS = ("a", "b", "k", "m", "first", "peak", "left", "right", "left_rate", "right_rate", "p1", "p2", "p3")
HYPERGEOMETRIC_SETUP = np.dtype([(name, float) for name in _FIELDS])

_LOG_FACTORIALS = np.array([math.log(math.factorial(i)) for i in range(8)])


@step
def hypergeometric(state: Words, setup: Any, white: float, black: float, drawn: float) -> float:
    white, black, drawn = np.rint(white), np.rint(black), np.rint(drawn)
    total = white + black
    if not (
        0 <= white <= LARGEST_SIZE and 0 <= black <= LARGEST_SIZE and 0 <= drawn <= min(total, LARGEST_SIZE)
    ):
        return math.nan
    a, b, k = min(white, black), max(white, black), min(drawn, total - drawn)
    y = 0.0
    if a > 0 and k > 0:
        if a != setup.a or b != setup.b or k != setup.k:
            _prepare(setup, a, b, k)
        y = -1.0 if hypergeometric_inverts(setup) else _by_rejection(state, setup)
        while y < 0:
            y = hypergeometric_inverse(setup, uniform(state))
    return white_drawn(white, black, drawn, y)


@inlined
def hypergeometric_inverts(setup: Any) -> bool:
    return bool(setup.k > 0 and setup.m < 10)


@inlined
def white_drawn(white: float, black: float, drawn: float, y: float) -> float:
    """From y, the balls of the rarer colour in the smaller part of the urn."""
    if 2 * drawn < white + black:
        return y if white <= black else drawn - y
    return white - y if white <= black else drawn - black + y


@step
def _log_factorial(i: float) -> float:
    if i <= 7:
        return float(_LOG_FACTORIALS[max(int(i), 0)])
    return (
        (i + 0.5) * math.log(i)
        - i
        + 0.9189385332046728
        + (0.0833333333333333 - 0.00277777777777778 / (i * i)) / i
    )


@step
def _log_height(setup: Any, i: float) -> float:
    """The probability of i over that of the mode."""
    height: float = setup.peak
    for count in (i, setup.a - i, setup.k - i, setup.b - setup.k + i):
        height -= _log_factorial(np.trunc(count))
    return height


@step
def _prepare(setup: Any, a: float, b: float, k: float) -> None:
    total = a + b
    m = np.trunc((k + 1) * (a + 1) / (total + 2))
    setup.a, setup.b, setup.k, setup.m = a, b, k, m
    if m < 10:
        log_first = (
            _log_factorial(b) + _log_factorial(total - k) - _log_factorial(b - k) - _log_factorial(total)
        )
        setup.first = math.exp(log_first + 57.564627324851145)  # times 1e25, against underflow
        return
    d = np.trunc(1.5 * math.sqrt((total - k) * k * a * b / (total - 1) / total / total)) + 0.5
    setup.left, setup.right = left, right = m - d + 0.5, m + d + 0.5
    setup.peak = _log_factorial(m) + _log_factorial(a - m) + _log_factorial(k - m) + _log_factorial(b - k + m)
    setup.left_rate = -math.log(left * (b - k + left) / (a - left + 1) / (k - left + 1))
    setup.right_rate = -math.log((a - right + 1) * (k - right + 1) / right / (b - k + right))
    setup.p1 = 2 * d
    setup.p2 = setup.p1 + math.exp(_log_height(setup, left)) / setup.left_rate
    setup.p3 = setup.p2 + math.exp(_log_height(setup, right - 1)) / setup.right_rate


@inlined
def hypergeometric_inverse(setup: Any, u: float) -> float:
    """-1 if rounding leaves u beyond the last count."""
    a, b, k = setup.a, setup.b, setup.k
    u, f, y = u * 1e25, setup.first, 0.0
    while u > f and y <= min(a, k):
        u -= f
        f = f * ((a - y) * (k - y)) / (y + 1) / (b - k + y + 1)
        y += 1
    return y if y <= min(a, k) else -1.0


@inlined
def _by_rejection(state: Words, setup: Any) -> float:
    y: float
    while True:
        u = uniform(state) * setup.p3
        v = uniform(state)
        if u < setup.p1:
            y = np.trunc(setup.left + u)
        elif u <= setup.p2:
            y, v = np.trunc(setup.left + math.log(v) / setup.left_rate), v * (u - setup.p1) * setup.left_rate
        else:
            y, v = (
                np.trunc(setup.right - math.log(v) / setup.right_rate),
                v * (u - setup.p2) * setup.right_rate,
            )
        if 0 <= y <= min(setup.a, setup.k) and _is_under_the_curve(setup, y, v):
            return y


@inlined
def _is_under_the_curve(setup: Any, y: float, v: float) -> bool:
    a, b, k, m = setup.a, setup.b, setup.k, setup.m
    if m >= 100 and y > 50:
        return math.log(v) <= _log_height(setup, y)
    f = 1.0
    for i in range(int(m) + 1, int(y) + 1):
        f = f * (a - i + 1) * (k - i + 1) / (b - k + i) / i
    for i in range(int(y) + 1, int(m) + 1):
        f = f * i * (b - k + i) / (a - i + 1) / (k - i + 1)
    return v <= f
