"""Many draws at once, when all that matters of each is whether it exceeds a half.

The Mersenne Twister makes its words in blocks. Each block that is read becomes a run of bits here.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Ints, Words
from rexact.kernels.generator import skip
from rexact.kernels.intrinsics import signed
from rexact.kernels.jit import inlined
from rexact.kernels.simd.operations import bits_of
from rexact.kernels.simd.sixteen import LANES, Masks, load

BLOCK = 624
_EXACTLY_HALF = 0x80102204  # the word of the state that tempering turns into 2^31


class RandomBits(NamedTuple):
    """Two views of one memory. Bit 0 is that of the first word of the block in which reading began."""

    masks: Masks
    words: Ints


def new_random_bits(draws: int) -> RandomBits:
    words = np.zeros((draws + 2 * BLOCK) // 64 + 2, np.int64)
    return RandomBits(words.view(np.uint16), words)


@inlined
def _go_to(state: Words, position: int) -> None:
    """A position counts from the start of the present block, and may lie beyond it."""
    state[0] = 0
    skip(state, position)


@inlined
def read_up_to(bits: RandomBits, state: Words, read: int, end: int) -> int:
    """Extend the `read` bits by whole blocks, to at least `end`. Returns how many there are."""
    while read < end:
        if read:
            _go_to(state, BLOCK + 1)
        for start in range(0, BLOCK, LANES):
            words = load(state, 1 + start)
            # The highest bit of a tempered word is the parity of four bits of the raw one.
            highest = ((words >> 31) ^ (words >> 27) ^ (words >> 24) ^ (words >> 16)) & 1
            above_half = bits_of(highest != 0) & bits_of(words != _EXACTLY_HALF)
            bits.masks[np.uintp(read + start) // np.uintp(LANES)] = above_half
        read += BLOCK
    return read


@inlined
def bits_from(bits: RandomBits, start: int, count: int) -> int:
    word, offset = np.uintp(start >> 6), start & 63
    low = signed(np.uint64(bits.words[word]) >> np.uint64(offset))
    return int((low | bits.words[word + np.uintp(1)] << 1 << 63 - offset) & ~(-1 << count))


@inlined
def stop_reading(state: Words, read: int, end: int) -> None:
    """Leave the stream as if every draw before bit `end` had been made."""
    _go_to(state, end - (read - BLOCK))
