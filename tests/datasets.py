"""Seeded data for the tests of rexact."""

import numpy as np
import pandas as pd


def mixed_frame(rows=80, seed=1):
    """A response and a column of every kind. `a` has an unused level and `m` has missing values."""
    rng = np.random.default_rng(seed)
    x = rng.random(rows) + 0.1
    sizes = ["tiny", "small", "medium", "large", "huge"]
    return pd.DataFrame(
        {
            "y": 3 * x + rng.normal(size=rows),
            "x": x,
            "n.obs": rng.integers(1, 9, rows),
            "a": pd.Categorical(rng.choice(["p", "q", "r"], rows), ["r", "unused", "q", "p"]),
            "b": rng.choice(["u", "V", "w"], rows),
            "o": pd.Categorical(rng.choice(sizes, rows), sizes, ordered=True),
            "l": rng.random(rows) < 0.5,
            "m": np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows)),
        }
    )
