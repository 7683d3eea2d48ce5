"""A tree, bagging, a forest and boosting on the German credit data, tuned by caret, compared by ROC."""

from typing import Any

import pandas as pd
from credit_data import credit

import rexact as R

control = R.train_control(method="cv", number=10, class_probs=True, summary_function="twoClassSummary")


def tuned(method: Any, **options: Any) -> Any:
    R.set_seed(300)  # the same folds for every model
    return R.train("Good.Loan ~ .", credit, method=method, metric="ROC", tr_control=control, **options)


tree = tuned("rpart", tune_length=10)
bagging = tuned("treebag")
forest = tuned("rf", tune_grid={"mtry": [3, 7, 14]}, ntree=200)
boosting = tuned("gbm")

fits = {"tree": tree, "bagging": bagging, "forest": forest, "boosting": boosting}
roc = pd.Series({name: fit.results["ROC"].max() for name, fit in fits.items()})
roc_by_fold = pd.DataFrame(
    {name: fit.resample.sort_values("Resample")["ROC"].values for name, fit in fits.items()}
)
print(roc)
print(roc_by_fold.gt(roc_by_fold["tree"], axis=0).sum())

next_uniforms = R.runif(5)
