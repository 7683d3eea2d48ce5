"""R's `sample` with equal probabilities."""

import math

from rexact.kernels.arrays import Ints, Ints2D, Words
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.sampling import rejection_index, rounded_index, sample_positions


@inlined
def _index(state: Words, population: float, rounding: bool) -> int:
    """The population may have a fraction."""
    return rounded_index(state, population) if rounding else rejection_index(state, math.ceil(population))


@kernel
def with_replacement(state: Words, population: float, out: Ints, rounding: bool) -> None:
    for i in range(len(out)):
        out[i] = _index(state, population, rounding)


@kernel
def from_pool(state: Words, pool: Ints, samples: Ints2D, rounding: bool) -> None:
    """Each row of `samples` is a sample of its own."""
    for i in range(len(samples)):
        sample_positions(state, pool, samples[i], rounding)


@kernel
def discarding_repeats(state: Words, population: float, seen: Ints, out: Ints, rounding: bool) -> None:
    """`seen` is a hash table full of -1. Its length is a power of two above that of `out`."""
    mask = len(seen) - 1
    filled = 0
    while filled < len(out):
        index = _index(state, population, rounding)
        slot = (index ^ (index >> 20)) & mask  # the old sampler's low bits can be far from random
        while seen[slot] >= 0 and seen[slot] != index:
            slot = (slot + 1) & mask
        if seen[slot] < 0:
            seen[slot] = out[filled] = index
            filled += 1
