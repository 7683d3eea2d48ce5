import numpy as np


def r_uniforms(seed, n):
    words = []
    for _ in range(675):
        seed = (69069 * seed + 1) % 2**32
        words.append(seed)
    mt = np.random.MT19937()
    mt.state = {"bit_generator": "MT19937", "state": {"key": np.array(words[51:], "uint32"), "pos": 624}}
    return mt.random_raw(n) / 2**32


u = r_uniforms(11, 3)
rolls = np.floor(20 * r_uniforms(11, 12)).astype(int) + 1
total = rolls.sum()
