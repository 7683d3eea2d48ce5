"""The models draw from L'Ecuyer's generator as they do in R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rexact as R
from oracle import assert_same_stream, r, seed_both

_rng = np.random.default_rng(2)
DATA = pd.DataFrame(
    {
        "y": _rng.normal(size=90),
        "label": pd.Categorical(_rng.choice(list("abc"), 90)),
        "x": _rng.integers(0, 6, 90).astype(float),
        "z": _rng.random(90),
        "many": pd.Categorical(_rng.choice(list("abcdefghijklmn"), 90)),
    }
)
TRAIN = "library(caret); train(y ~ x + z, d, ntree = 5, trControl = trainControl('cv', 3))$results$RMSE"
FITS = {
    "predict(randomForest::randomForest(y ~ ., d, ntree = 9), d)": lambda: R.random_forest(
        "y ~ .", DATA, ntree=9
    ).predict(DATA),
    "predict(randomForest::randomForest(label ~ ., d, ntree = 9, importance = TRUE), d, 'prob')": lambda: (
        R.random_forest("label ~ .", DATA, ntree=9, importance=True).predict(DATA, type="prob")
    ),
    "gbm::gbm(y ~ x + z, 'gaussian', d, n.trees = 9)$fit": lambda: (
        R.gbm("y ~ x + z", DATA, distribution="gaussian", n_trees=9).fit
    ),
    "rpart::rpart(y ~ x + z, d)$cptable": lambda: R.rpart("y ~ x + z", DATA).cptable,
    "kmeans(d[c('x', 'z')], 3)$withinss": lambda: R.kmeans(DATA[["x", "z"]], 3).withinss,
    TRAIN: lambda: R.train(
        "y ~ x + z", DATA, method="rf", ntree=5, tr_control=R.train_control("cv", 3)
    ).results["RMSE"],
}


@pytest.mark.parametrize("code", FITS, ids=["regression", "classes", "gbm", "rpart", "kmeans", "train"])
def test_the_fit_and_the_stream(code):
    seed_both(6, kind="L'Ecuyer-CMRG")
    assert_allclose(FITS[code](), r(code, d=DATA), rtol=1e-12)
    assert_same_stream()
