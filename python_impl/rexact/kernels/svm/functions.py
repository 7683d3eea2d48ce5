"""The four kernel functions, of a `measure`: the squared distance if radial, else the dot product."""

import math
from typing import NamedTuple

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.operations import (
    library_exp,
    library_tanh,
    low_bits_as_exponent,
    multiply_add,
    where,
)
from rexact.kernels.simd.sixteen import spread
from rexact.kernels.simd.values import Lanes

LINEAR, POLYNOMIAL, RADIAL, SIGMOID = range(4)
KERNELS = {"linear": LINEAR, "polynomial": POLYNOMIAL, "radial": RADIAL, "sigmoid": SIGMOID}

# `quick_values` is within this relative distance of `exact_values`, with a wide margin, or both are < 1e-300.
QUICK_ERROR = 2.0**-46

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_LOG2_E = 1 / math.log(2)
# Adding this rounds to a whole number k, and leaves the exponent of 2^k in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))


class Kernel(NamedTuple):
    kind: int
    gamma: float
    coef0: float
    degree: int
    shortcuts: bool = True  # whether `quick_values` may approximate, and the solver take dense steps


@inlined
def _exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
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
def _polynomial(function: Kernel, measure: Lanes) -> Lanes:
    base, power, bits = measure * function.gamma + function.coef0, spread(1.0), function.degree
    while bits > 0:
        if bits & 1:
            power = power * base
        base = base * base
        bits >>= 1
    return power


@step
def exact_values(function: Kernel, measure: Lanes) -> Lanes:
    if function.kind == RADIAL:
        return library_exp(measure * -function.gamma)
    if function.kind == SIGMOID:
        return library_tanh(measure * function.gamma + function.coef0)
    return measure if function.kind == LINEAR else _polynomial(function, measure)


@inlined
def quick_values(function: Kernel, measure: Lanes) -> Lanes:
    if not function.shortcuts:
        return exact_values(function, measure)
    if function.kind == RADIAL:
        power, excess = _exp_parts(measure * -function.gamma)
        return multiply_add(power, excess, power)
    if function.kind == SIGMOID:
        power, excess = _exp_parts((measure * function.gamma + function.coef0) * 2.0)
        exp_minus_one = multiply_add(power, excess, power - 1.0)
        return exp_minus_one / (exp_minus_one + 2.0)
    return measure if function.kind == LINEAR else _polynomial(function, measure)


@inlined
def is_approximated(function: Kernel) -> bool:
    """Whether `quick_values` can differ from `exact_values`. If so, the true values lie within [-1, 1]."""
    return function.shortcuts and function.kind >= RADIAL
