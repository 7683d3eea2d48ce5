import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only
from tree_cases import awkward_frame, r_data

FIT = """
given <- mget(intersect(c("prior", "loss", "split"), ls()))
control <- mget(intersect(names(rpart::rpart.control()), ls()))
options <- mget(intersect(c("weights", "cost", "method"), ls()))
arguments <- c(list(as.formula(formula), data), options, control)
fit <- do.call(rpart::rpart, c(arguments, if (length(given)) list(parms = given)))
parts <- function(fit) {
  frame <- fit$frame
  is_class <- fit$method == "class"
  list(
    numbers = as.double(rownames(frame)), var = frame$var, yval2 = if (is_class) unname(frame$yval2),
    frame = unname(as.matrix(frame[2:8])), where = unname(fit$where), cptable = unname(fit$cptable),
    splits = unname(fit$splits), split_names = rownames(fit$splits), csplit = fit$csplit,
    importance = unname(fit$variable.importance), important = names(fit$variable.importance),
    predicted = unname(predict(fit, new, type = if (is_class) "matrix" else "vector"))
  )
}
prune_at <- fit$cptable[ceiling(nrow(fit$cptable) / 2), 1]
list(whole = parts(fit), prune_at = prune_at, pruned = parts(rpart::prune(fit, prune_at)))
"""


def assert_same_tree(fit, expected, new, with_csplit=True):
    is_class = fit.method == "class"
    assert_array_equal(fit.frame.index, expected["numbers"])
    assert_array_equal(fit.frame["var"], expected["var"])
    assert_array_equal(fit.frame.iloc[:, 1:].assign(yval=fit.frame.yval + is_class), expected["frame"])
    assert_array_equal(fit.where + 1, expected["where"])
    assert_array_equal(fit.cptable, expected["cptable"])
    predicted = fit.predict(new, "matrix")
    if is_class:
        predicted[:, 0] += 1
        assert_array_equal(fit.yval2[:, 1:], expected["yval2"][:, 1:])
    assert_array_equal(predicted, expected["predicted"])
    if len(fit.frame) == 1:
        return
    assert_array_equal(fit.variable_importance, expected["importance"])
    assert_array_equal(fit.variable_importance.index, expected["important"])
    assert_array_equal(fit.splits.index, expected["split_names"])
    splits = fit.splits.assign(index=fit.splits["index"] + (fit.splits.ncat > 1)).to_numpy()
    assert_array_equal(splits[:, [0, 1, 2, 4]], expected["splits"][:, [0, 1, 2, 4]])
    if with_csplit:
        assert_array_equal(splits, expected["splits"])
        if len(fit.csplit):
            assert_array_equal(fit.csplit, expected["csplit"])


def check(formula, data, new=None, seed=1, parms=None, **options):
    new = data if new is None else new
    seed_both(seed)
    fit = R.rpart(formula, data, parms=parms, **options)
    expected = r(FIT, formula=formula, data=data, new=new, **(parms or {}), **options)
    assert_same_stream()
    assert_same_tree(fit, expected["whole"], new)
    if np.isfinite(cp := expected["prune_at"][0]):
        assert_same_tree(fit.prune(cp), expected["pruned"], new, with_csplit=False)
    return fit


@pytest.mark.parametrize(
    ("name", "package", "formula", "options"),
    [
        ("kyphosis", "rpart", "Kyphosis ~ .", {}),
        (
            "kyphosis",
            "rpart",
            "Kyphosis ~ .",
            {"parms": {"prior": np.array([0.65, 0.35]), "split": "information"}},
        ),
        ("cu.summary", "rpart", "Price ~ .", {"minsplit": 4, "cp": 0.006}),
        ("cu.summary", "rpart", "Reliability ~ .", {"minsplit": 8}),
        ("airquality", "datasets", "Ozone ~ .", {}),
        ("airquality", "datasets", "log(Ozone) ~ Solar.R + I(Wind^2)", {"usesurrogate": 0}),
        ("iris", "datasets", "Species ~ .", {"minsplit": 2, "cp": 0}),
        ("mtcars", "datasets", "cyl ~ . - disp", {"method": "class", "minbucket": 2}),
        ("Boston", "MASS", "medv ~ .", {"cp": 0.0001}),
        ("HouseVotes84", "mlbench", "Class ~ .", {"cp": 0, "minsplit": 5}),
        ("Soybean", "mlbench", "Class ~ .", {}),
        ("Glass", "mlbench", "Type ~ .", {"parms": {"split": "information"}}),
    ],
)
def test_real_data_give_rs_tree(name, package, formula, options):
    check(formula, r_data(name, package), **options)


def random_case(seed):
    random = np.random.default_rng(seed)
    rows, classes = int(random.choice([25, 60, 200, 700])), int(random.choice([0, 0, 2, 2, 3, 5]))
    data = awkward_frame(random, rows + 60, classes, random.choice([0, 0.1, 0.5]))
    choices = {
        "minsplit": [2, 5, 20],
        "minbucket": [1, 3],
        "cp": [0.0, 0.001, 0.03, -1.0],
        "maxcompete": [0, 1, 2, 20],
        "maxsurrogate": [0, 1, 2, 20],
        "usesurrogate": [0, 1],
        "surrogatestyle": [1],
        "maxdepth": [1, 3],
        "xval": [0, 1, 3, random.permutation(rows) % 4 + 1.0],
        "weights": [
            random.random(rows) * 3,
            random.integers(0, 4, rows) * 1.0,
            np.exp(random.normal(0, 9, rows)),
        ],
        "cost": [random.uniform(0.5, 2, 8)],
    }
    options = {name: v[random.integers(len(v))] for name, v in choices.items() if random.random() < 0.4}
    if classes and data.y[:rows].cat.codes.max() == classes - 1:
        prior = np.diff([0, *np.sort(random.choice(np.arange(1, 16), classes - 1, replace=False)), 16]) / 16
        loss = random.integers(1, 5, (classes, classes)) * (1 - np.eye(classes))
        parms = {"prior": prior, "loss": loss, "split": "information"}
        options["parms"] = {name: value for name, value in parms.items() if random.random() < 0.35}
    return data[:rows], data[rows:], options


@pytest.mark.parametrize("seed", range(60))
def test_generated_data_and_options_give_rs_tree(seed):
    data, new, options = random_case(seed)
    check("y ~ .", data, new, seed, **options)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_passing_over_weak_predictors_changes_nothing(classes):
    data = awkward_frame(np.random.default_rng(classes), 5000, classes, 0.05)
    fit = R.rpart("y ~ .", data, cp=0.0002, maxcompete=2, xval=3, rng=R.Rng(1))
    with exact_paths_only():
        exact = R.rpart("y ~ .", data, cp=0.0002, maxcompete=2, xval=3, rng=R.Rng(1))
    pd.testing.assert_frame_equal(fit.splits, exact.splits, check_exact=True)
    pd.testing.assert_frame_equal(fit.cptable, exact.cptable, check_exact=True)


def test_infinite_values_are_missing_in_the_fit_alone():
    data = awkward_frame(np.random.default_rng(1), 200)
    data.loc[::7, "size"], data.loc[::11, "copy"] = np.inf, -np.inf
    check("y ~ .", data)


def test_strings_get_their_levels_from_the_rows_that_are_kept():
    data = awkward_frame(np.random.default_rng(2), 150, 3).astype({"level": str, "y": str})
    data.loc[0, ["level", "y"]] = "rare", None
    check("y ~ level + count", data, data[1:])


def test_a_constant_response_gives_a_root():
    assert len(check("y ~ x", pd.DataFrame({"x": np.arange(30.0), "y": 2.0})).frame) == 1


@pytest.mark.parametrize("formula", ["y ~ size + flag", "y ~ size", "y ~ size + count - count"])
def test_rows_are_dropped_as_in_r_and_take_their_folds_along(formula):
    data = awkward_frame(np.random.default_rng(3), 120, missing=0.3)
    data.loc[::9, "y"] = data.loc[::4, "size"] = np.nan
    check(formula, data.assign(flag=data.binary > 0), xval=np.arange(120) % 5 + 1.0)


@pytest.mark.parametrize("cp", [0.0, -1.0])
def test_a_threshold_between_neighbouring_doubles_rounds_as_in_r(cp):
    data = pd.DataFrame({"x": [1.0, np.nextafter(1.0, 2)] * 3, "y": [1.0, 5, 2, 6, 1, 7]})
    check("y ~ x", data, minsplit=2, cp=cp, xval=0)


@pytest.mark.parametrize(("classes", "scale"), [(0, 1e-160), (2, 1e-160), (2, 1e160), (3, 1e160)])
def test_weights_whose_squares_leave_the_range_of_doubles(classes, scale):
    random = np.random.default_rng(classes)
    check("y ~ .", awkward_frame(random, 300, classes), weights=scale * random.random(300), maxcompete=0)
