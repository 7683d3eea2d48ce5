"""Forests for Boston house prices: the lab of "An Introduction to Statistical Learning", chapter 8."""

from pathlib import Path

import pandas as pd

import rexact as R
from rexact.models.forest import Forest

homes = pd.read_csv(Path(__file__).parents[3] / "data" / "boston.csv", float_precision="round_trip")
R.set_seed(1)
rows = R.sample(len(homes), len(homes) // 2)
testing = homes.drop(index=rows)


def test_mse(fit: Forest) -> float:
    return R.mean((fit.predict(testing) - testing["medv"]) ** 2)


R.set_seed(1)
bag = R.random_forest("medv ~ .", homes, subset=rows, mtry=13, importance=True)
bag_mse_by_tree = bag.mse
bag_oob_mse = bag.mse[-1]
bag_pct_var = 100 * bag.rsq[-1]
bag_test_mse = test_mse(bag)

small = R.random_forest("medv ~ .", homes, subset=rows, mtry=13, ntree=25)
small_test_mse = test_mse(small)

R.set_seed(1)
rf = R.random_forest("medv ~ .", homes, subset=rows, mtry=6, importance=True)
rf_mse_by_tree = rf.mse
rf_test_mse = test_mse(rf)
rf_importance = rf.importance()
inc_mse = rf_importance.loc[["crim", "rm", "lstat"], "%IncMSE"]
inc_purity = rf_importance.loc[["crim", "rm", "lstat"], "IncNodePurity"]

next_uniforms = R.runif(5)
print(f"test MSE: bagging {bag_test_mse:.5f}, forest {rf_test_mse:.5f}")
