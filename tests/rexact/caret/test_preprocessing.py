import numpy as np
import pandas as pd
import pytest

import rexact as R
from oracle import r

_draws = np.random.default_rng(2)
DATA = pd.DataFrame({name: _draws.gamma(2, size=60) for name in "abc"}).assign(
    g=pd.Categorical(["p", "q"] * 30), near=lambda d: d.a + d.b / 50, flat=2.0, rare=[1.0] + [0.0] * 59
)
DATA.loc[[3, 55], "c"] = np.nan


@pytest.mark.filterwarnings("ignore:flat is constant")
@pytest.mark.parametrize(
    "steps",
    [
        ["center", "scale"],
        ["scale"],
        ["range"],
        ["zv"],
        ["medianImpute", "nzv", "center"],
        ["zv", "medianImpute", "pca"],
    ],
)
def test_steps_learnt_on_some_rows_apply_to_others(steps):
    expected = r(f"predict(suppressWarnings(caret::preProcess(d[1:50, ], c({str(steps)[1:-1]}))), d)", d=DATA)
    ours = R.pre_process(DATA[:50], steps).predict(DATA)
    assert list(ours.columns) == list(expected.columns)
    assert list(ours.g) == list(expected.g)
    tolerance = 1e-12 if "pca" in steps else 0
    np.testing.assert_allclose(ours.drop(columns="g"), expected.drop(columns="g"), rtol=0, atol=tolerance)
