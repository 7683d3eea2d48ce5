"""Many small fits, written as a porter would first write them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import rexact as R
from benchmarks.live_r import r_closure
from benchmarks.timing import Row, one_thread, warm_seconds_of

_FITS = 300
_MODEL = "y ~ x1 + x2 + x3"
_R_LOOP = f"""rowMeans(foreach(fit = 1:{_FITS}, .combine = cbind) %do% {{
  rows <- sort(sample(750, 125))
  predict(LEARNER({_MODEL}, data = training[rows, ]), newdata = testing)
}})"""


def _simulated_data() -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = np.random.default_rng(10)
    y = rng.permutation(1000) + 1.0
    x1, x2, x3 = y * rng.uniform(0, 2, (3, 1000))
    data = pd.DataFrame({"y": y, "x1": x1, "x2": x2**2, "x3": np.log(x3)})
    return data[:750], data[750:]


def _python_loop(learner: Callable[..., Any], training: pd.DataFrame, testing: pd.DataFrame) -> Any:
    predictions = []
    for _ in range(_FITS):
        rows = np.sort(R.sample(750, 125))
        predictions.append(learner(_MODEL, training.iloc[rows]).predict(testing))
    return np.mean(predictions, axis=0)


def bagging() -> Iterator[Row]:
    """The bagging of simulated_ensembles on one thread: 300 fits of 125 rows, each predicting 250."""
    training, testing = _simulated_data()
    with one_thread():
        for name in ("lm", "svm"):
            learner = getattr(R, name)
            in_r = warm_seconds_of(
                r_closure(_R_LOOP.replace("LEARNER", name), training=training, testing=testing), 1
            )
            loop = warm_seconds_of(partial(_python_loop, learner, training, testing), 1)
            batch = warm_seconds_of(
                partial(R.bagging, learner, _MODEL, training, testing, times=_FITS, size=125)
            )
            yield Row(f"{name}, a plain loop with a formula and a DataFrame", loop, "R's loop", in_r, 4)
            yield Row(f"{name}, rexact.bagging", batch, "R's loop", in_r, 10)
