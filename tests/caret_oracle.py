"""Holds a result of `train` to caret's."""

import numpy as np
import pandas as pd

import rexact as R
from oracle import assert_same_stream, r


def assert_same_table(ours, theirs):
    assert sorted(ours.columns) == sorted(theirs.columns)
    for name, column in ours.items():
        if column.dtype.kind == "f":
            np.testing.assert_allclose(column, theirs[name], rtol=1e-11, err_msg=name)
        else:
            assert column.tolist() == theirs[name].tolist(), name


def assert_same_training(fit, call, data, importance=False):
    """`fit` is what R's `call` gives on `data`, which it knows as d."""
    expected = r(
        f"""library(caret); fit <- suppressMessages({call})
        list(results = fit$results, best = fit$bestTune, resample = fit$resample, index = fit$control$index,
             pred = fit$pred, importance = if ({str(importance).upper()}) {{
                 library(gbm); v <- varImp(fit)$importance; list(names = rownames(v), values = v) }},
             predicted = predict(fit, d), prob = if (is.factor(d$y)) predict(fit, d, type = "prob"))""",
        d=data,
    )
    predicted = fit.predict(data)
    shares = None if expected["prob"] is None else fit.predict(data, "prob")
    assert_same_stream()
    assert {k: list(rows + 1) for k, rows in fit.control.index.items()} == {
        k: list(rows) for k, rows in expected["index"].items()
    }
    assert_same_table(fit.results, expected["results"])
    assert_same_table(pd.DataFrame([fit.best_tune]), expected["best"])
    assert (fit.resample is None) == (expected["resample"] is None)
    if fit.resample is not None:
        assert_same_table(fit.resample, expected["resample"])
    assert (fit.pred is None) == (expected["pred"] is None)
    if fit.pred is not None:
        assert_same_table(fit.pred.assign(rowIndex=fit.pred.rowIndex + 1), expected["pred"])
    if importance:
        ours, theirs = R.var_imp(fit).importance, expected["importance"]
        assert list(ours.index) == list(theirs["names"])
        assert list(ours.columns) == list(theirs["values"].columns)
        np.testing.assert_allclose(ours, theirs["values"], rtol=1e-10, atol=1e-10)
    if shares is None:
        np.testing.assert_allclose(predicted, expected["predicted"], rtol=1e-11)
    else:
        assert list(predicted) == list(expected["predicted"])
        # Linear algebra rounds in another order than R's. Trees and neighbours are exact.
        rtol = 1e-11 if fit.method in ("glm", "lda") else 0
        np.testing.assert_allclose(shares, expected["prob"], rtol=rtol)
