import numpy as np
from scipy import stats


def r_uniforms(seed, n):
    words = []
    for _ in range(675):
        seed = (69069 * seed + 1) % 2**32
        words.append(seed)
    mt = np.random.MT19937()
    mt.state = {"bit_generator": "MT19937", "state": {"key": np.array(words[51:], "uint32"), "pos": 624}}
    return mt.random_raw(n) / 2**32


u = r_uniforms(5, 4)
z = stats.norm.ppf(r_uniforms(5, 10), 50, 4)
z_mean = z.mean()
