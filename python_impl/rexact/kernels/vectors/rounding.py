"""The `round` of R 4: the nearer of the two neighbouring decimals, as doubles."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import kernel, step

_LARGEST_POWER = 308


@step
def whole_power(base: float, exponent: int) -> float:
    """By repeated squaring, which rounds differently from `pow`."""
    power, square, rest = 1.0, base, abs(exponent)
    while rest:
        if rest & 1:
            power *= square
        square *= square
        rest >>= 1
    return power if exponent >= 0 else 1 / power


@step
def _round_positive(x: float, digits: int) -> float:
    binary_exponent = math.frexp(x)[1] - 1
    if digits + (binary_exponent + 0.5) * math.log10(2.0) > 15:
        return x
    scale = whole_power(10.0, min(digits, _LARGEST_POWER))
    further = whole_power(10.0, max(digits - _LARGEST_POWER, 0))
    scaled = scale * x * further
    whole = np.floor(scaled)
    below: float = whole / scale / further
    above: float = np.ceil(scaled) / scale / further
    if x - below == above - x:
        return below if whole % 2 == 0 else above
    return below if x - below < above - x else above


@kernel
def round_in_place(x: Doubles, digits: Doubles) -> None:
    for i in range(len(x)):
        places = np.floor(digits[i] + 0.5)
        if math.isnan(places):
            x[i] = math.nan
        elif x[i] == 0 or not math.isfinite(x[i]) or places > _LARGEST_POWER + 15:
            continue
        elif places < -_LARGEST_POWER:
            x[i] = 0.0
        elif digits[i] == 0:  # digits that merely round to 0 go the long way, and spare numbers past 2^50
            x[i] = np.rint(x[i])
        else:
            x[i] = math.copysign(_round_positive(abs(x[i]), int(places)), x[i])
