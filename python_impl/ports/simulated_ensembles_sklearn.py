"""The ensembles on simulated data as a scikit-learn user would port them. Only the data are R's own draws."""

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import rexact as R

R.set_seed(10)
y = np.arange(1, 1001)
x1, x2, x3 = (y * R.runif(len(y), min=0, max=2) for _ in range(3))
x = np.column_stack([x1, x2**2, np.log(x3)])

R.set_seed(10)
train_rows = R.sample(1000, size=750)
test_rows = np.setdiff1d(np.arange(1000), train_rows)

# The two seeds above are held, and this one changes from run to run.
np.random.seed(1)


def predicted(learner: BaseEstimator) -> NDArray[np.float64]:
    return np.asarray(learner.fit(x[train_rows], y[train_rows]).predict(x[test_rows]))


def bagged(learner: BaseEstimator) -> NDArray[np.float64]:
    samples = (np.random.choice(train_rows, size=125, replace=False) for _ in range(50))
    return np.asarray(np.mean([learner.fit(x[rows], y[rows]).predict(x[test_rows]) for rows in samples], 0))


def rmse(prediction: NDArray[np.float64]) -> float:
    return float(np.sqrt(np.mean((y[test_rows] - prediction) ** 2)))


lm_rmse = rmse(predicted(LinearRegression()))
bagged_lm_pred = bagged(LinearRegression())
bagged_lm_rmse = rmse(bagged_lm_pred)

# R tries a third of the predictors, and its nodesize limits the nodes that are split, not the leaves.
forest_pred = predicted(RandomForestRegressor(n_estimators=500, max_features=1, min_samples_split=5))
forest_rmse = rmse(forest_pred)
lm_forest_rmse = rmse((bagged_lm_pred + forest_pred) / 2)
lm_9forest_rmse = rmse((bagged_lm_pred + 9 * forest_pred) / 10)

# e1071 scales the response too.
svm = TransformedTargetRegressor(make_pipeline(StandardScaler(), SVR()), transformer=StandardScaler())
svm_pred = predicted(svm)
svm_rmse = rmse(svm_pred)
bagged_svm_rmse = rmse(bagged(svm))
svm_forest_rmse = rmse((svm_pred + forest_pred) / 2)
svm3_forest_rmse = rmse((3 * svm_pred + forest_pred) / 4)

print(f"lm {lm_rmse:.4f}, forest {forest_rmse:.4f}, svm {svm_rmse:.4f}")
