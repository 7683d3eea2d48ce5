"""R's Mersenne Twister. A state is laid out like `.Random.seed[-1]`: the position, then 624 words."""

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.jit import step

_WORDS = 624
_SHIFT = 397


@step(inline="always")
def _mixed(word: np.uint32, following: np.uint32) -> np.uint32:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return np.uint32((joined >> 1) ^ (-(joined & 1) & 0x9908B0DF))


@step(_nrt=False)
def _refill(state: Words) -> None:
    for k in range(1, _WORDS - _SHIFT + 1):
        state[k] = state[k + _SHIFT] ^ _mixed(state[k], state[k + 1])
    for k in range(_WORDS - _SHIFT + 1, _WORDS):
        state[k] = state[k + _SHIFT - _WORDS] ^ _mixed(state[k], state[k + 1])
    state[_WORDS] = state[_SHIFT] ^ _mixed(state[_WORDS], state[1])


@step(_nrt=False, forceinline=True)
def uniform(state: Words) -> float:
    """One draw from (0, 1)."""
    position = int(state[0])
    if position >= _WORDS:
        _refill(state)
        position = 0
    state[0] = position + 1
    word = np.int64(state[np.uint32(position + 1)])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return float(word) * 2.0**-32 if word else 0.5 * 2.328306437080797e-10


@step(_nrt=False, forceinline=True)
def skip(state: Words, draws: int) -> None:
    """Consume draws whose values nobody reads."""
    position = int(state[0]) + draws
    while position > _WORDS:
        _refill(state)
        position -= _WORDS
    state[0] = position
