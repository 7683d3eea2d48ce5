"""The normal distribution, by inversion."""

import math

from rexact.kernels.arrays import Words
from rexact.kernels.generator import uniform
from rexact.kernels.intrinsics import choose
from rexact.kernels.jit import inlined

# Wichura's algorithm AS 241: numerators and denominators, from the highest power down.
# fmt: off
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
     0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
     0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0),
)
# fmt: on


@inlined
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """By Horner's rule, from the highest power down."""
    value = coefficients[0]
    for k in range(1, len(coefficients)):
        value = value * x + coefficients[k]
    return value


@inlined
def is_central(p: float) -> bool:
    return abs(p - 0.5) <= 0.425


@inlined
def central_quantile(p: float) -> float:
    q = p - 0.5
    r = 0.180625 - q * q
    return q * polynomial(_CENTRE[0], r) / polynomial(_CENTRE[1], r)


@inlined
def tail_quantile(p: float) -> float:
    q = p - 0.5
    r = math.sqrt(-math.log(choose(q < 0, p, 0.5 - p + 0.5)))
    if r <= 5:
        return math.copysign(polynomial(_TAIL[0], r - 1.6) / polynomial(_TAIL[1], r - 1.6), q)
    return math.copysign(polynomial(_FAR_TAIL[0], r - 5) / polynomial(_FAR_TAIL[1], r - 5), q)


@inlined
def fine_uniform(state: Words) -> float:
    """One draw has too few bits for the tails."""
    leading = int(2.0**27 * uniform(state))
    return (leading + uniform(state)) / 2.0**27


@inlined
def standard_normal(state: Words) -> float:
    p = fine_uniform(state)
    return central_quantile(p) if is_central(p) else tail_quantile(p)


@inlined
def normal(state: Words, mean: float, sd: float) -> float:
    if not 0 <= sd < math.inf:
        return math.nan
    return mean + sd * standard_normal(state) if sd > 0 and math.isfinite(mean) else mean
