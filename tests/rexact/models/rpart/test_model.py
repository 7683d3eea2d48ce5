import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

import rexact as R
from oracle import r, seed_both
from rexact.errors import RexactWarning
from rexact.formula import frame_of
from rexact.models.rpart import TrainingSet, fit_tree
from tree_cases import awkward_frame, r_data


@pytest.fixture(scope="module")
def data():
    return awkward_frame(np.random.default_rng(1), 300, classes=3, missing=0.1)


@pytest.mark.parametrize(
    ("name", "formula"),
    [("kyphosis", "Kyphosis ~ ."), ("cu.summary", "Price ~ ."), ("cu.summary", "Mileage ~ .")],
)
def test_the_texts_are_rs_but_for_the_call(name, formula):
    data = r_data(name, "rpart").dropna(subset=formula.split()[0])
    seed_both(1)
    fit = R.rpart(formula, data)
    code = f"""fit <- rpart::rpart({formula}, data)
        lapply(list(print, rpart::printcp, summary), function(show) capture.output(show(fit)))"""
    texts = [repr(fit), fit.printcp(), fit.summary()]
    for ours, theirs, start in zip(texts, r(code, data=data), ["n=", "Root", "n="], strict=True):
        assert ours[ours.index(start) :].split() == (text := "\n".join(theirs))[text.index(start) :].split()


def test_each_type_of_prediction(data):
    fit = R.rpart("y ~ .", data)
    shares, classes = fit.predict(data), fit.predict(data, "class")
    assert classes.dtype == data.y.dtype
    assert_array_equal(classes.codes, shares.argmax(axis=1))
    assert_array_equal(classes.codes, fit.predict(data, "vector"))
    assert_array_equal(fit.predict(), fit.yval2[fit.where, 4:7])
    assert fit.predict(data[:0]).shape == (0, 3)


def test_a_matrix_in_any_layout_gives_the_tree_of_its_columns(data):
    table = data[["size", "count", "rounded"]].dropna(how="all")
    y, wide = data.y[table.index], table.to_numpy().repeat(2, axis=1)
    expected = R.rpart(table, y).predict(table)
    for x in (np.ascontiguousarray(table), np.asfortranarray(table), wide[:, ::2]):
        assert_array_equal(R.rpart(x=x, y=y).predict(x), expected)
    assert_array_equal(wide[:, ::2], table)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_sample_of_prepared_data_gives_the_tree_of_those_rows(classes):
    data = awkward_frame(np.random.default_rng(4), 300, classes)
    data.loc[::5, "count"] = np.nan
    rows, control = R.sample(300, replace=True, rng=R.Rng(1)), R.rpart_control(minsplit=2, cp=0, xval=0)
    fit = fit_tree(TrainingSet.of(frame_of("y ~ .", data, "pass")).take(rows), control)
    pd.testing.assert_frame_equal(
        fit.splits, R.rpart("y ~ .", data.take(rows), control=control).splits, check_exact=True
    )


def test_one_pass_predicts_for_many_values_of_cp(data):
    fit, cps = R.rpart("y ~ .", data, cp=0, minsplit=4), [0, 0.004, 0.02, 1]
    for cp, predicted in zip(cps, fit.predict_pruned(fit.design.frame(data, "pass"), cps), strict=True):
        assert_array_equal(predicted, fit.prune(cp).predict(data))
    pd.testing.assert_frame_equal(fit.prune(0.004).prune(0.02).frame, fit.prune(0.02).frame)


def test_the_cp_table_is_of_the_data_and_the_draws_at_the_time_of_the_fit():
    x, y = R.rnorm(200, rng=R.Rng(1)), R.rnorm(200, rng=R.Rng(2))
    expected = R.rpart(x, y, rng=R.Rng(3)).cptable
    R.set_seed(3)
    fit = R.rpart(x, y)
    x[:], y[:] = R.rnorm(200), 0
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(fit)).cptable, expected)


def test_control_overrides_the_options_beside_it(data):
    with pytest.warns(RexactWarning, match="overrides"):
        assert R.rpart("y ~ .", data, cp=0.5, control=R.rpart_control(minsplit=5)).control.cp == 0.01
    control = R.rpart("y ~ .", data, cp=0.5, control={"minsplit": 5}).control
    assert control[:3] == (5, 7, 0.5)


def test_the_plots_show_the_tree(data):
    fit = R.rpart("y ~ .", data)
    assert len(fit.plot(Figure().subplots()).texts) == len(fit.frame)
    assert_array_equal(fit.plotcp(Figure().subplots()).lines[0].get_ydata(), fit.cptable.xerror)
    assert (
        fit.plot_importance(Figure().subplots()).get_yticklabels()[-1].get_text()
        == fit.variable_importance.idxmax()
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minsplit": 1}, "minbucket=1"),
        ({"maxdepth": 31}, "at most 30"),
        ({"cp": np.nan}, "cp must"),
        ({"method": "poisson"}, "does not support"),
        ({"method": "anova"}, "numeric response"),
        ({"min_split": 3}, "Did you mean minsplit"),
        ({"parms": {"prior": [0.5, 0.5]}}, "3 shares"),
        ({"parms": {"loss": np.ones((3, 3))}}, "diagonal"),
        ({"parms": {"splits": "gini"}}, "Did you mean split"),
        ({"cost": [1]}, "each of the 8"),
        ({"xval": [1, 2]}, "each of the 300"),
        ({"weights": np.zeros(300)}, "all zero"),
        ({"weights": -np.ones(300)}, "at least 0"),
        ({"na_action": "fail"}, "missing values"),
        ({"formula": "y ~ size * count"}, "interactions"),
        ({"formula": "y ~ 1"}, "one predictor"),
        ({"formula": "y ~ factor(size)"}, "limit is 32"),
    ],
)
def test_bad_options_are_refused_by_name(data, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.rpart(**{"formula": "y ~ .", "data": data} | options)
