"""The multinomial distribution, as one binomial after another."""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints2D, Words
from rexact.kernels.distributions.binomial import BINOMIAL_SETUP, binomial
from rexact.kernels.extended import add, divide, narrow, subtract, widen
from rexact.kernels.jit import kernel


@kernel
def fill_rows(state: Words, size: int, p: Doubles, out: Ints2D) -> None:
    """Each row of `out` becomes one sample."""
    # R keeps the remaining mass in long double. In double even the weights 0.2, 0.3, 0.5 give other draws.
    mass = widen(0.0)
    for k in range(len(p)):
        mass = add(mass, widen(p[k]))
    shares = np.zeros(len(p))
    for k in range(len(p)):
        if p[k] > 0:
            share = narrow(divide(widen(p[k]), mass))
            shares[k] = share if 0 < share < 1 else 1.0
        mass = subtract(mass, widen(p[k]))
    setups = np.zeros(min(len(p), 64), BINOMIAL_SETUP)
    for i in range(len(out)):
        rest = size
        for k in range(len(p) - 1):
            out[i, k] = count = int(binomial(state, setups[k & 63], float(rest), shares[k]))
            rest -= count
        out[i, len(p) - 1] = rest
