"""Random positions, from 0. `rounding` picks the sampler of R before 3.6, which randomForest always uses."""

import numpy as np

from rexact.kernels.arrays import Ints, Words
from rexact.kernels.generator import uniform
from rexact.kernels.jit import inlined, step


@inlined
def rounded_index(state: Words, size: float) -> int:
    draw = uniform(state)
    if size >= 2**31:  # one draw has too few bits
        draw = (int(2.0**25 * draw) + uniform(state)) / 2.0**25
    return int(size * draw)


@inlined
def rejection_index(state: Words, size: int) -> int:
    mask = size - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    while True:
        index = int(65536.0 * uniform(state))
        wanted = mask >> 15  # R takes a further 16 bits as soon as the last 16 are full
        while wanted:
            index = (index << 16) | int(65536.0 * uniform(state))
            wanted >>= 16
        index &= mask
        if index < size:
            return index


@inlined
def index_below(state: Words, size: int, rounding: bool) -> int:
    """One of 0 to size - 1, for a size of at least 1."""
    return rounded_index(state, size) if rounding else rejection_index(state, size)


@inlined
def take_from_pool(state: Words, pool: Ints, size: int, rounding: bool) -> int:
    """Remove one of the first `size` entries. The last of them takes its place."""
    index = np.uint64(index_below(state, size, rounding))
    entry: int = pool[index]
    pool[index] = pool[np.uint64(size - 1)]
    return entry


@step
def sample_positions(state: Words, pool: Ints, out: Ints, rounding: bool) -> None:
    """Fill `out` with distinct positions below len(pool). The pool is working space."""
    for i in range(len(pool)):
        pool[i] = i
    for i in range(len(out)):
        out[i] = take_from_pool(state, pool, len(pool) - i, rounding)
