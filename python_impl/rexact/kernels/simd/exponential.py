"""The exponential of a vector, to within a few units in the last place."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import allocating, inlined
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import bits_of, library_exp, low_bits_as_exponent, multiply_add, where
from rexact.kernels.simd.sixteen import LANES, load, spread
from rexact.kernels.simd.values import Lanes

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_LOG2_E = 1 / math.log(2)
# Adding this rounds to a whole number k, and leaves the exponent of 2^k in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """A power of two and an excess, such that exp(x) = power * (1 + excess)."""
    x = where(x < -700.0, -700.0, x)
    x = where(x > 700.0, 700.0, x)
    shifted = multiply_add(x, _LOG2_E, _ROUNDER)
    k = shifted - _ROUNDER
    r = multiply_add(k, -_LN2_LOW, multiply_add(k, -_LN2_HIGH, x))
    # Odd and even powers make two short chains, which the processor runs side by side.
    square = r * r
    odd, even = spread(_TAYLOR[13]), spread(_TAYLOR[12])
    for power in range(10, 0, -2):
        odd = multiply_add(odd, square, _TAYLOR[power + 1])
        even = multiply_add(even, square, _TAYLOR[power])
    return low_bits_as_exponent(shifted), multiply_add(multiply_add(odd, r, even), square, r)


@inlined
def _exp(x: Lanes) -> Lanes:
    power, excess = exp_parts(x)
    quick, is_in_range = multiply_add(power, excess, power), x * x < 700.0**2
    return quick if bits_of(is_in_range) == 2**LANES - 1 else where(is_in_range, quick, library_exp(x))


@allocating
def fill_exp(x: Doubles, out: Doubles) -> None:
    """Equal values get equal results, wherever they stand. `out` may be `x`."""
    whole, rest = len(x) - len(x) % LANES, np.zeros(LANES)
    for start in range(0, whole, LANES):
        store(out, start, _exp(load(x, start)))
    for i in range(whole, len(x)):
        rest[i - whole] = x[i]
    store(rest, 0, _exp(load(rest, 0)))
    for i in range(whole, len(x)):
        out[i] = rest[i - whole]
