"""How often does a 95% interval for a mean hold the true mean, with 20 values from a skewed distribution?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

n = 20
runs = 200
resamples = 199
rng = np.random.default_rng(2024)

populations: dict[str, tuple[float, Callable[[], NDArray[np.number]]]] = {
    "normal": (5, lambda: rng.normal(5, 2, n)),
    "exponential": (0.5, lambda: rng.exponential(1 / 2, n)),
    "gamma": (0.25, lambda: rng.gamma(0.5, 1 / 2, n)),
    "lognormal": (np.exp(0.5), lambda: rng.lognormal(size=n)),
    "beta": (0.2, lambda: rng.beta(2, 8, n)),
    "poisson": (12, lambda: rng.poisson(12, n)),
}
t_quantile = stats.t.ppf(0.975, n - 1)


def intervals(x: NDArray[np.number]) -> list[float]:
    means = rng.choice(x, (resamples, n)).mean(axis=1)
    half = t_quantile * x.std(ddof=1) / np.sqrt(n)
    return [x.mean() - half, x.mean() + half, *np.quantile(means, [0.025, 0.975])]


rows = []
for name, (truth, draw) in populations.items():
    bounds = np.array([intervals(draw()) for _ in range(runs)])
    low, high = bounds[:, ::2], bounds[:, 1::2]
    # A mean of counts can be exactly the truth, where the last bit would decide.
    coverage = ((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean(axis=0)
    rows.append([name, *coverage, *(high - low).mean(axis=0)])

study = pd.DataFrame(
    rows, columns=["population", "t_coverage", "bootstrap_coverage", "t_width", "bootstrap_width"]
)
print(study)
