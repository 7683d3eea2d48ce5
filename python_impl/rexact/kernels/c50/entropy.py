"""C5.0's arithmetic: where it rounds, and how it takes logarithms."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import inlined

_LN2 = math.log(2)
_SQRT_HALF_BITS = 0x3F3504F3
_SERIES = tuple(np.float32(2 / (_LN2 * power)) for power in (1, 3, 5))


@inlined
def single(x: float) -> float:
    return np.float64(np.float32(x))


@inlined
def lg(x: float) -> float:
    # log2 rounds differently.
    return math.log(x) / _LN2 if x > 0 else 0.0


@inlined
def x_lg_x(x: float) -> float:
    return x * lg(x)


@inlined
def rough_lg(x: np.float32) -> Any:
    """Within 3e-6 of lg, finite at zero, and free of calls and branches, so that loops over it vectorise."""
    bits = np.float32(x).view(np.int32)
    exponent = np.int32(np.int32(bits - _SQRT_HALF_BITS) >> 23)
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    return np.float32(exponent) + s * (_SERIES[0] + s * s * (_SERIES[1] + s * s * _SERIES[2]))


@inlined
def entropy(totals: Doubles) -> float:
    """In bits, times the total weight."""
    whole = parts = 0.0
    for k in range(len(totals)):
        part = single(totals[k])
        whole += part
        parts += x_lg_x(part)
    return x_lg_x(whole) - parts


@inlined
def exact_sum(totals: Doubles) -> float:
    whole = 0.0
    for k in range(len(totals)):
        whole += totals[k]
    return whole


@inlined
def single_sum(totals: Doubles) -> float:
    whole = 0.0
    for k in range(len(totals)):
        whole = single(whole + totals[k])
    return whole


@inlined
def heaviest(totals: Doubles) -> int:
    best = 0
    for k in range(1, len(totals)):
        if totals[k] > totals[best]:
            best = k
    return best


@inlined
def copy(source: Any, target: Any) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inlined
def clear(target: Any) -> None:
    for k in range(len(target)):
        target[k] = 0
