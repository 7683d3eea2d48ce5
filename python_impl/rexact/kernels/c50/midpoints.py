"""Finding the doubles that printing could move to the other side of a midpoint between two singles."""

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.jit import inlined, kernel

# Of a double's bits, those that a single lacks; and how far rounding to 15 digits can move them.
_LOST_BITS = 2**29 - 1
_MIDPOINT, _REACH = 2**28, 64


@inlined
def _is_midway(value: float) -> bool:
    return bool((np.float64(value).view(np.int64) + (_REACH - _MIDPOINT)) & _LOST_BITS <= 2 * _REACH)


@kernel
def midway_positions(values: Doubles) -> Ints:
    count = 0
    for k in range(len(values)):
        count += _is_midway(values[k])
    positions = np.empty(count, np.int64)
    for k in range(len(values) if count else 0):
        if _is_midway(values[k]):
            count -= 1
            positions[count] = k
    return positions
