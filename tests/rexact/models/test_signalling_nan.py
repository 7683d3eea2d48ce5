"""R's NA is a signalling NaN, and arrives as one through rpy2 or an .rds file."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R

NA = np.array([0x7FF00000000007A2], np.uint64).view(np.float64)

FITS = {
    "gbm": lambda data: R.gbm("y ~ a + b", data, distribution="gaussian", n_trees=5).predict(data, 5),
    "rpart": lambda data: R.rpart("y ~ a + b", data).predict(data),
    "c50": lambda data: R.c50("g ~ a + b", data).predict(data, type="prob"),
    "naive_bayes": lambda data: R.naive_bayes("g ~ a + b", data).predict(data, type="raw"),
    "lm": lambda data: R.lm("y ~ log(a) + b", data).predict(data),
    "glm": lambda data: R.glm("g ~ a + b", data, family="binomial").predict(data),
}


def data_with(gap):
    rng = np.random.default_rng(1)
    a, b = rng.random((2, 67))
    y = a + b + rng.normal(size=67)
    a[[0, 5, 65, 66]] = gap
    return pd.DataFrame({"y": y, "g": pd.Categorical(np.where(y > 1, "u", "v")), "a": a, "b": b})


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("model", FITS)
def test_it_is_missing_like_any_nan(model):
    predictions = []
    for gap in (NA, np.nan):
        R.set_seed(1)
        predictions.append(FITS[model](data_with(gap)))
    assert_array_equal(*predictions)
