"""Elementary functions from the C library, as in R. numpy's own differ from them in the last bit."""

import math

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import kernel

FUNCTIONS = ("log", "log2", "log10", "log1p", "exp", "expm1", "sin", "cos", "tan")


@kernel
def apply_in_place(function: int, x: Doubles) -> None:
    """`function` is a position in FUNCTIONS."""
    for i in range(len(x)):
        if function == 0:
            x[i] = math.log(x[i])
        elif function == 1:
            x[i] = math.log2(x[i])
        elif function == 2:
            x[i] = math.log10(x[i])
        elif function == 3:
            x[i] = math.log1p(x[i])
        elif function == 4:
            x[i] = math.exp(x[i])
        elif function == 5:
            x[i] = math.expm1(x[i])
        elif function == 6:
            x[i] = math.sin(x[i])
        elif function == 7:
            x[i] = math.cos(x[i])
        else:
            x[i] = math.tan(x[i])


@kernel
def raise_in_place(x: Doubles, exponents: Doubles) -> None:
    for i in range(len(x)):
        base, exponent = x[i], exponents[i]
        if exponent == 2:
            x[i] = base * base
        elif base < 0 and (math.isinf(base) or math.isinf(exponent)) and exponent % 1 != 0:
            x[i] = math.nan
        else:
            x[i] = math.pow(base + 0.0, exponent)  # R ignores the sign of a zero
