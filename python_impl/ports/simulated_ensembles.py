"""Ensembles on simulated data: a linear model, a forest and an SVM, bagged and blended.

One random stream runs through every step, so their order is part of the result.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import rexact as R

R.set_seed(10)
n = 1000
y = np.arange(1, n + 1)
x1 = y * R.runif(n, min=0, max=2)
x2 = (y * R.runif(n, min=0, max=2)) ** 2
x3 = R.log(y * R.runif(n, min=0, max=2))  # np.log can differ in the last bit, which an SVM notices
all_data = {"y": y, "x1": x1, "x2": x2, "x3": x3}
model = "y ~ x1 + x2 + x3"
adj_r2 = R.lm(model, all_data).adj_r_squared

R.set_seed(10)
train_rows = R.sample(n, size=n * 3 // 4)
training = {name: column[train_rows] for name, column in all_data.items()}
testing = {name: np.delete(column, train_rows) for name, column in all_data.items()}


def rmse(predicted: NDArray[np.float64]) -> float:
    return float(np.sqrt(R.mean((testing["y"] - predicted) ** 2)))


def bagged(learner: Callable[..., object], times: int) -> NDArray[np.float64]:
    """The mean prediction of `times` fits, each on a sixth of the rows, kept in training order."""
    return R.bagging(learner, model, training, testing, times=times, size=len(train_rows) // 6)


lm_pred = R.lm(model, training).predict(testing)
lm_rmse = rmse(lm_pred)

bagged_lm_pred = bagged(R.lm, 1000)
bagged_lm_rmse = rmse(bagged_lm_pred)

forest_pred = R.random_forest(model, training, ntree=500).predict(testing)
forest_rmse = rmse(forest_pred)

# Every blend uses this second pair of fits.
bagged_lm2_pred = bagged(R.lm, 1000)
forest2_pred = R.random_forest(model, training, ntree=500).predict(testing)

lm_forest_pred = (bagged_lm2_pred + forest2_pred) / 2
lm_forest_rmse = rmse(lm_forest_pred)
lm_9forest_pred = (bagged_lm2_pred + 9 * forest2_pred) / 10
lm_9forest_rmse = rmse(lm_9forest_pred)

svm_pred = R.svm(model, training).predict(testing)
svm_rmse = rmse(svm_pred)

bagged_svm_pred = bagged(R.svm, 5000)
bagged_svm_rmse = rmse(bagged_svm_pred)

svm_forest_pred = (svm_pred + forest2_pred) / 2
svm_forest_rmse = rmse(svm_forest_pred)
svm3_forest_pred = (3 * svm_pred + forest2_pred) / 4
svm3_forest_rmse = rmse(svm3_forest_pred)

# These agree only if both sides have made exactly the same draws.
next_uniforms = R.runif(5)

errors = {
    "lm": lm_rmse,
    "bagged lm": bagged_lm_rmse,
    "forest": forest_rmse,
    "(bagged lm + forest) / 2": lm_forest_rmse,
    "(bagged lm + 9 forest) / 10": lm_9forest_rmse,
    "svm": svm_rmse,
    "bagged svm": bagged_svm_rmse,
    "(svm + forest) / 2": svm_forest_rmse,
    "(3 svm + forest) / 4": svm3_forest_rmse,
}
for name, error in errors.items():
    print(f"{name:28}{error:.4f}")
