"""Many draws at once, when all that matters of each is whether it exceeds a half."""

from typing import Any

from rexact.kernels.arrays import Ints, Words
from rexact.kernels.generator import skip, uniform
from rexact.kernels.jit import inlined
from rexact.kernels.simd.eight import LANES, load
from rexact.kernels.simd.operations import bits_of

_EXACTLY_HALF = 0x80102204  # the word of the state that the Mersenne Twister's tempering turns into 2^31


@inlined
def _above_half(words: Any) -> int:
    """The highest bit of a tempered word is the parity of four bits of the raw one."""
    highest = ((words >> 31) ^ (words >> 27) ^ (words >> 24) ^ (words >> 16)) & 1
    return int(bits_of(highest != 0) & bits_of(words != _EXACTLY_HALF))


@inlined
def draw_bits(state: Words, random_bits: Ints, count: int) -> None:
    """Set bit i of `random_bits` if draw i is above a half. `count` is a multiple of 64."""
    for word in range(count // 64):
        bits, position = 0, state[0] + 1
        if position + 64 <= len(state):
            for start in range(0, 64, LANES):
                bits |= _above_half(load(state, position + start)) << start
            skip(state, 64)
        else:
            for bit in range(64):
                bits |= (uniform(state) > 0.5) << bit
        random_bits[word] = bits
