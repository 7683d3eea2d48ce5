import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only
from tree_cases import awkward_frame, r_data

pytestmark = pytest.mark.filterwarnings("ignore::rexact.errors.RexactWarning")

# The converter turns a missing number into NaN, which gbm does not take for NA.
FIT = """
data[is.na(data)] <- NA
new[is.na(new)] <- NA
options <- mget(setdiff(ls(), c("formula", "data", "new")))
names(options) <- chartr("_", ".", names(options))
capture.output(fit <- suppressMessages(do.call(gbm::gbm, c(list(as.formula(formula), data = data), options))))
counts <- c(fit$n.trees, 1, ceiling(fit$n.trees / 2))
shares <- summary(fit, plotit = FALSE)
c(fit[c("initF", "fit", "train.error", "valid.error", "oobag.improve")], list(
  trees = unname(as.matrix(do.call(rbind, lapply(seq_along(fit$trees), gbm::pretty.gbm.tree, object = fit)))),
  c_splits = unlist(fit$c.splits), cv_error = fit$cv.error, cv_fitted = fit$cv.fitted,
  link = unname(predict(fit, new, counts)), response = unname(predict(fit, new, counts, "response")),
  influence = unname(gbm::relative.influence(fit, counts[3])), rel_inf = shares$rel.inf, ranked = shares$var,
  default = if (fit$train.fraction == 1 || !anyNA(fit$valid.error)) c(suppressMessages(predict(fit, new)))
))
"""


def check(formula, data, new=None, seed=1, kind="Mersenne-Twister", **options):
    new = data if new is None else new
    seed_both(seed, kind=kind)
    fit = R.gbm(formula, data, **options)
    expected = r(FIT, formula=formula, data=data, new=new, **options)
    assert_same_stream()
    assert fit.init_f == expected["initF"][0]
    assert_array_equal(
        np.vstack(list(map(fit.pretty_tree, range(len(fit.ensemble.trees))))), expected["trees"]
    )
    if expected["c_splits"] is not None:
        assert_array_equal(np.concatenate(fit.c_splits), expected["c_splits"])
    for name in ("fit", "train.error", "valid.error", "oobag.improve"):
        assert_array_equal(getattr(fit, name.replace(".", "_")), expected[name], err_msg=name)
    counts = [fit.n_trees, 1, (fit.n_trees + 1) // 2]
    assert_array_equal(fit.predict(new, counts), expected["link"])
    assert_array_equal(fit.predict(new, counts, "response"), expected["response"])
    if expected["default"] is not None:
        assert_array_equal(fit.predict(new).ravel("F"), expected["default"])
    assert_array_equal(fit.relative_influence(counts[2]), expected["influence"])
    assert_array_equal(fit.rel_inf, expected["rel_inf"])
    assert_array_equal(fit.rel_inf.index, expected["ranked"])
    assert_array_equal(fit.cv_error, expected["cv_error"])
    assert_array_equal(fit.cv_fitted, expected["cv_fitted"])
    return fit


@pytest.mark.parametrize(
    ("name", "package", "formula", "options"),
    [
        ("Boston", "MASS", "medv ~ .", {"interaction_depth": 3}),
        ("cu.summary", "rpart", "Price ~ .", {"interaction_depth": 4, "n_minobsinnode": 3}),
        ("airquality", "datasets", "Temp ~ log(Ozone) + Solar.R + Wind", {"train_fraction": 0.7}),
        ("HouseVotes84", "mlbench", "as.numeric(Class == 'democrat') ~ .", {"interaction_depth": 2}),
        ("birthwt", "MASS", "low ~ . - bwt", {"distribution": "adaboost"}),
        ("iris", "datasets", "Species ~ .", {"interaction_depth": 2}),
    ],
)
def test_real_data_give_rs_model(name, package, formula, options):
    check(formula, r_data(name, package), n_trees=30, **options)


def generated(random, rows, distribution):
    classes = {"gaussian": 0, "multinomial": 3}.get(distribution, 2)
    data = awkward_frame(random, rows, classes, random.choice([0, 0.1, 0.4]))
    return data.assign(y=data.y.cat.codes * 1.0) if classes == 2 else data


def random_case(seed):
    random = np.random.default_rng(seed)
    distribution = ["gaussian", "bernoulli", "adaboost", "multinomial"][seed % 4]
    rows = int(random.choice([110, 200, 700]))
    data = generated(random, rows + 60, distribution)
    data.loc[: rows - 1, "wide"] = data.wide[:rows].replace("w4", "w5")
    choices = {
        "interaction_depth": [2, 3, 6, 20],
        "n_minobsinnode": [1, 2, 5],
        "shrinkage": [0.01, 0.3, 1.0],
        "bag_fraction": [0.3, 0.8, 1.0],
        "train_fraction": [0.7, 0.9],
        "weights": [
            random.random(rows) * 3,
            random.integers(0, 4, rows) * 1.0,
            np.exp(random.normal(0, 5, rows)),
        ],
    }
    options = {name: v[random.integers(len(v))] for name, v in choices.items() if random.random() < 0.6}
    return data[:rows], data[rows:], options | {"distribution": distribution, "n_trees": 8}


@pytest.mark.parametrize("seed", range(40))
def test_generated_data_and_options_give_rs_model(seed):
    data, new, options = random_case(seed)
    check("y ~ .", data, new, seed, **options)


@pytest.mark.parametrize(
    ("distribution", "options"),
    [
        ("gaussian", {}),
        ("gaussian", {"weights": np.linspace(1, 3, 200)}),
        ("gaussian", {"weights": np.linspace(1, 3, 200), "train_fraction": 0.8}),
        ("bernoulli", {"class_stratify_cv": True}),
        ("adaboost", {"class_stratify_cv": True}),
        ("multinomial", {}),
        ("bernoulli", {"n_cores": 2, "kind": "L'Ecuyer-CMRG"}),
        ("gaussian", {"kind": "L'Ecuyer-CMRG"}),
    ],
)
def test_cross_validation_is_rs(distribution, options):
    data = generated(np.random.default_rng(1), 200, distribution)
    check(
        "y ~ .",
        data,
        distribution=distribution,
        n_trees=12,
        shrinkage=0.5,
        cv_folds=3,
        **{"n_cores": 1} | options,
    )


def test_a_threshold_between_neighbouring_doubles_rounds_as_in_r():
    random = np.random.default_rng(1)
    x = 1 + 2.0**-52 * random.integers(0, 6, 200)
    data = pd.DataFrame({"x": x, "z": random.random(200), "y": 2.0**52 * (x - 1) + random.normal(size=200)})
    check("y ~ .", data, n_trees=5, interaction_depth=4, n_minobsinnode=3)


@pytest.mark.parametrize("distribution", ["gaussian", "bernoulli"])
def test_passing_over_weak_predictors_changes_nothing(distribution):
    data = generated(np.random.default_rng(5), 5000, distribution)
    fit = R.gbm("y ~ .", data, interaction_depth=5, rng=R.Rng(1))
    with exact_paths_only():
        exact = R.gbm("y ~ .", data, interaction_depth=5, rng=R.Rng(1))
    assert_array_equal(fit.fit, exact.fit)
    assert_array_equal(fit.ensemble.trees["improvement"], exact.ensemble.trees["improvement"])


@pytest.mark.parametrize(("distribution", "type"), [("gaussian", "link"), ("bernoulli", "response")])
def test_partial_dependence_is_rs(distribution, type):
    data = generated(np.random.default_rng(2), 300, distribution)
    seed_both(1)
    fit = R.gbm("y ~ .", data, distribution, n_trees=40, interaction_depth=4)
    code = """data[is.na(data)] <- NA
        fit <- gbm::gbm(y ~ ., distribution, data, n.trees = 40, interaction.depth = 4)
        names <- c("size", "level", "grade")
        lapply(names, plot, x = fit, n.trees = 30, return.grid = TRUE, type = type)"""
    for expected in r(code, data=data, distribution=distribution, type=type):
        ours = fit.partial_dependence(expected.columns[0], n_trees=30, type=type)
        assert_allclose(ours.y, expected.y, rtol=1e-12)
        assert ours.iloc[:, 0].tolist() == pytest.approx(expected.iloc[:, 0].tolist(), rel=1e-12)
