import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal

import rexact as R
from oracle import r, seed_both
from rexact.errors import RexactWarning
from rexact.formula import frame_of
from rexact.models.gbm import Options, TrainingSet, boost_trees
from tree_cases import awkward_frame


@pytest.fixture(scope="module")
def data():
    return awkward_frame(np.random.default_rng(1), 300)


@pytest.fixture(scope="module")
def fit(data):
    return R.gbm("y ~ .", data, shrinkage=0.5, train_fraction=0.8, cv_folds=3, rng=R.Rng(1))


def test_the_summary_is_rs_print_and_summary(data):
    options = {"shrinkage": 0.5, "train_fraction": 0.8, "cv_folds": 3, "n_cores": 1}
    seed_both(1)
    code = """capture.output(fit <- gbm::gbm(
        y ~ ., "gaussian", data, shrinkage = 0.5, train.fraction = 0.8, cv.folds = 3, n.cores = 1))
        capture.output(print(fit), summary(fit, plotit = FALSE))"""
    text = "\n".join(r(code, data=data))
    assert R.gbm("y ~ .", data, **options).summary().split() == text[text.index("A gradient") :].split()


@pytest.mark.parametrize("distribution", ["gaussian", "adaboost"])
def test_a_sample_of_prepared_data_gives_the_model_of_those_rows(data, distribution):
    data = data.assign(y=data.y > data.y.median())
    frame = frame_of("y ~ .", data, "pass")
    rows = R.sample(np.flatnonzero((data.wide != "w1") & (data.grade != "v")), replace=True, rng=R.Rng(1))
    training, options = TrainingSet.of(frame, distribution).take(rows), Options(20, 3)
    staged = boost_trees(training, options, rng=R.Rng(2), has_curves=False).predict_staged(frame, [20, 5])
    expected = R.gbm("y ~ .", data.take(rows), distribution, **options._asdict(), rng=R.Rng(2))
    assert_array_equal(staged.T, expected.predict(data, [20, 5]))


def test_a_new_level_is_a_missing_value(data, fit):
    new = data[:20].astype({"wide": str})
    assert_array_equal(fit.predict(new.assign(wide="new"), 100), fit.predict(new.assign(wide=None), 100))


def test_many_rows_are_predicted_like_a_few(data, fit):
    many = data.take(np.arange(1500) % 300)
    assert_array_equal(pickle.loads(pickle.dumps(fit)).predict(many, 100), np.tile(fit.fit, 5))
    assert fit.predict(data[:0]).shape == (0,)


def test_rs_warnings(data, fit):
    with pytest.warns(RexactWarning, match="only 100 were fitted"):
        assert_array_equal(fit.predict(data, 101), fit.fit)
    with pytest.warns(RexactWarning, match="count has no variation"):
        R.gbm("y ~ .", data.assign(count=1), n_trees=1)
    with pytest.warns(RexactWarning, match="multinomial"):
        R.gbm("level ~ .", data, n_trees=1)
    with pytest.warns(RexactWarning, match="do not follow"):
        R.gbm("y ~ .", data, weights="abs(size)", cv_folds=2, n_trees=1)


def test_the_plots_show_the_fit(fit):
    lines = fit.plot_error(Figure().subplots()).lines
    assert_array_equal(
        [line.get_ydata() for line in lines[:3]], [fit.train_error, fit.valid_error, fit.cv_error]
    )
    assert lines[3].get_xdata()[0] == fit.perf("test")
    assert fit.plot_importance(Figure().subplots()).get_yticklabels()[-1].get_text() == fit.rel_inf.idxmax()
    for name in ("size", "level"):
        assert_array_equal(
            fit.plot(name, ax=Figure().subplots()).lines[0].get_ydata(), fit.partial_dependence(name).y
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ntrees": 5}, "Did you mean n_trees"),
        ({"distribution": "poisson"}, "does not support"),
        ({"distribution": "bernoulli"}, "0 and 1"),
        ({"var_monotone": [1] * 8}, "does not support var_monotone"),
        ({"interaction_depth": 50}, "at most 49"),
        ({"bag_fraction": 0}, "bag_fraction must"),
        ({"train_fraction": 0.1}, "too few rows"),
        ({"shrinkage": -1}, "shrinkage must"),
        ({"cv_folds": 301}, "only 300"),
        ({"formula": "level ~ .", "distribution": "gaussian"}, "finite numbers"),
        ({"formula": "y ~ size + offset(count)"}, "offset"),
    ],
)
def test_bad_options_are_refused_by_name(data, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.gbm(**{"formula": "y ~ .", "data": data} | options)


@pytest.mark.parametrize(("column", "message"), [("y", "y has missing"), ("size", "size has only missing")])
def test_missing_columns_are_refused(data, column, message):
    with pytest.raises(R.RexactError, match=message):
        R.gbm("y ~ .", data.assign(**{column: np.nan}))
