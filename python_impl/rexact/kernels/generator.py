"""R's uniform generators: the Mersenne Twister, and L'Ecuyer's MRG32k3a.

A state is a position, then the generator's words: 624 of the Twister, or 6 of MRG32k3a. The latter's position
is always at the end of a block, so the Twister pays for the choice only when it refills.
"""

import numpy as np

from rexact.kernels.arrays import Words
from rexact.kernels.jit import inlined, step

_WORDS = 624
_SHIFT = 397

_FIRST_MODULUS, _SECOND_MODULUS = 4294967087, 4294944443


@inlined
def _mixed(word: np.uint32, following: np.uint32) -> np.uint32:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return np.uint32((joined >> 1) ^ (-(joined & 1) & 0x9908B0DF))


@step
def _refill(state: Words) -> None:
    for k in range(1, _WORDS - _SHIFT + 1):
        state[k] = state[k + _SHIFT] ^ _mixed(state[k], state[k + 1])
    for k in range(_WORDS - _SHIFT + 1, _WORDS):
        state[k] = state[k + _SHIFT - _WORDS] ^ _mixed(state[k], state[k + 1])
    state[_WORDS] = state[_SHIFT] ^ _mixed(state[_WORDS], state[1])


@step
def _combined_recursive(state: Words) -> float:
    x = (1403580 * np.int64(state[2]) - 810728 * np.int64(state[1])) % _FIRST_MODULUS
    y = (527612 * np.int64(state[6]) - 1370589 * np.int64(state[4])) % _SECOND_MODULUS
    state[1], state[2], state[3] = state[2], state[3], x
    state[4], state[5], state[6] = state[5], state[6], y
    return float(x - y + _FIRST_MODULUS * (x <= y)) * 2.328306549295727688e-10


@inlined
def uniform(state: Words) -> float:
    """One draw from (0, 1)."""
    position = int(state[0])
    if position >= _WORDS:
        if len(state) < _WORDS:
            return _combined_recursive(state)
        _refill(state)
        position = 0
    state[0] = position + 1
    word = np.int64(state[np.uint32(position + 1)])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return float(word) * 2.0**-32 if word else 0.5 * 2.328306437080797e-10


@inlined
def skip(state: Words, draws: int) -> None:
    """Consume draws whose values nobody reads."""
    position = int(state[0]) + draws
    while position > _WORDS:
        if len(state) < _WORDS:
            _combined_recursive(state)
            position -= 1
        else:
            _refill(state)
            position -= _WORDS
    state[0] = position
