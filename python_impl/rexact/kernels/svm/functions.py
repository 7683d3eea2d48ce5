"""The four kernel functions, of a `measure`: the squared distance if radial, else the dot product."""

from typing import NamedTuple

from rexact.kernels.jit import inlined, step
from rexact.kernels.simd.exponential import exp_parts
from rexact.kernels.simd.operations import (
    library_exp,
    library_tanh,
    multiply_add,
)
from rexact.kernels.simd.sixteen import spread
from rexact.kernels.simd.values import Lanes

LINEAR, POLYNOMIAL, RADIAL, SIGMOID = range(4)
KERNELS = {"linear": LINEAR, "polynomial": POLYNOMIAL, "radial": RADIAL, "sigmoid": SIGMOID}

# `quick_values` is within this relative distance of `exact_values`, with a wide margin, or both are < 1e-300.
QUICK_ERROR = 2.0**-46


class KernelFunction(NamedTuple):
    kind: int
    gamma: float
    coef0: float
    degree: int
    shortcuts: bool = True  # whether `quick_values` may approximate, and the solver take dense steps


@inlined
def _polynomial(function: KernelFunction, measure: Lanes) -> Lanes:
    base, power, bits = measure * function.gamma + function.coef0, spread(1.0), function.degree
    while bits > 0:
        if bits & 1:
            power = power * base
        base = base * base
        bits >>= 1
    return power


@step
def exact_values(function: KernelFunction, measure: Lanes) -> Lanes:
    if function.kind == RADIAL:
        return library_exp(measure * -function.gamma)
    if function.kind == SIGMOID:
        return library_tanh(measure * function.gamma + function.coef0)
    return measure if function.kind == LINEAR else _polynomial(function, measure)


@inlined
def quick_values(function: KernelFunction, measure: Lanes) -> Lanes:
    if not function.shortcuts:
        return exact_values(function, measure)
    if function.kind == RADIAL:
        power, excess = exp_parts(measure * -function.gamma)
        return multiply_add(power, excess, power)
    if function.kind == SIGMOID:
        power, excess = exp_parts((measure * function.gamma + function.coef0) * 2.0)
        exp_minus_one = multiply_add(power, excess, power - 1.0)
        return exp_minus_one / (exp_minus_one + 2.0)
    return measure if function.kind == LINEAR else _polynomial(function, measure)


@inlined
def is_approximated(function: KernelFunction) -> bool:
    """Whether `quick_values` can differ from `exact_values`. If so, the true values lie within [-1, 1]."""
    return function.shortcuts and function.kind >= RADIAL
