import pickle
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import rexact as R
from caret_oracle import assert_same_table, assert_same_training
from datasets import mixed_frame
from oracle import assert_same_stream, r, seed_both

NUMBERS = mixed_frame(90).drop(columns="m")
CLASSES = NUMBERS.assign(y=pd.cut(NUMBERS.y, 3, labels=["low", "Mid", "high"], ordered=False))
TREES = {"model": "tree", "trials": [5, 1, 12, 3], "winnow": False}
R_TREES = 'tuneGrid = expand.grid(model = "tree", trials = c(5, 1, 12, 3), winnow = FALSE)'
CV = R.train_control("cv", 3)


@pytest.mark.parametrize(
    ("control", "r_control"),
    [
        ({"number": 4}, "number = 4"),
        ({"method": "cv", "number": 5, "class_probs": True}, '"cv", 5, classProbs = TRUE'),
        ({"method": "repeatedcv", "number": 3, "repeats": 2}, '"repeatedcv", 3, 2'),
        ({"method": "LGOCV", "number": 2, "p": 0.6}, '"LGOCV", 2, p = 0.6'),
        ({"method": "cv", "number": 2, "search": "random"}, '"cv", 2, search = "random"'),
        ({"number": 2, "return_resamp": "all"}, 'number = 2, returnResamp = "all"'),
        ({"index": [range(60), range(20, 90)]}, "index = list(1:60, 21:90)"),
        ({"method": "none"}, '"none"'),
        ({"method": "none", "class_probs": True}, '"none", classProbs = TRUE'),
        ({"method": "none", "seeds": [7]}, '"none", seeds = list(7)'),
    ],
)
@pytest.mark.filterwarnings("ignore:y holds numbers")
@pytest.mark.parametrize(("data", "sample_kind"), [(CLASSES, "Rounding"), (NUMBERS, "Rejection")])
def test_forests_under_each_control(data, sample_kind, control, r_control):
    seed_both(3, sample_kind)
    fit = R.train("y ~ .", data, ntree=8, tr_control=R.train_control(**control))
    assert_same_training(fit, f"train(y ~ ., d, ntree = 8, trControl = trainControl({r_control}))", data)


def test_x_and_y_keep_factors_and_the_grid_keeps_its_order():
    seed_both(4)
    x = CLASSES[["x", "a", "o"]]
    grid = pd.DataFrame({".mtry": [3, 1.5, 3, 1]})
    fit = R.train(x=x, y=CLASSES.y, metric="Kappa", tune_grid=grid, tr_control=CV, ntree=10, nodesize=3)
    call = """train(d[c("x", "a", "o")], d$y, tuneGrid = data.frame(.mtry = c(3, 1.5, 3, 1)),
                    metric = "Kappa", trControl = trainControl("cv", 3), ntree = 10, nodesize = 3)"""
    assert_same_training(fit, call, CLASSES)


@pytest.mark.parametrize("return_resamp", ["final", "all"])
@pytest.mark.parametrize("by_formula", [True, False])
def test_c50(by_formula, return_resamp):
    seed_both(5, "Rounding")
    data = CLASSES.drop(columns="l")
    sources = ("y ~ .", data) if by_formula else (data.drop(columns="y"), data.y)
    control = R.train_control("cv", 6, return_resamp=return_resamp)
    fit = R.train(*sources, method="C5.0", tune_grid=TREES, tr_control=control)
    call = f"""train({"y ~ ., d" if by_formula else "d[-1], d$y"}, method = "C5.0", {R_TREES},
                     trControl = trainControl("cv", 6, returnResamp = "{return_resamp}"))"""
    assert_same_training(fit, call, data)


@pytest.mark.parametrize(("method", "metric"), [("boot", "Rsquared"), ("cv", "MAE"), ("LOOCV", "RMSE")])
@pytest.mark.parametrize("by_formula", [True, False])
def test_lm(by_formula, method, metric):
    seed_both(6)
    data = NUMBERS[:30]
    sources = ("y ~ log(x) + a * l", data) if by_formula else (data[["x", "n.obs"]], data.y)
    control, grid = R.train_control(method, 5), {"intercept": [True, False]}
    fit = R.train(*sources, method="lm", metric=metric, tune_grid=grid, tr_control=control)
    call = f"""train({"y ~ log(x) + a * l, d" if by_formula else "d[2:3], d$y"}, method = "lm",
                     metric = "{metric}", tuneGrid = data.frame(intercept = c(TRUE, FALSE)),
                     trControl = trainControl("{method}", 5))"""
    assert_same_training(fit, call, data)


def test_a_fold_without_a_rare_class_has_no_scores():
    seed_both(1)
    data = CLASSES.assign(y=pd.Categorical(["rare"] + ["a", "b"] * 44 + ["a"]))
    with pytest.warns(UserWarning, match="1 of 3 fits failed.*'rare'"):
        fit = R.train("y ~ x + o", data, ntree=5, tune_length=1, tr_control=CV)
    call = 'train(y ~ x + o, d, ntree = 5, tuneLength = 1, trControl = trainControl("cv", 3))'
    assert_same_training(fit, call, data)


@pytest.mark.parametrize("columns", [1, 2, 3, 10, 60, 499, 500, 777, 1000, 1024, 4000])
def test_default_forest_grids(columns):
    from rexact.caret.methods import METHODS
    from rexact.formula import variable_of

    inputs = SimpleNamespace(columns=columns, outcome=variable_of("y", ["a", "b"]))
    for length in (1, 2, 3, 7, 12):
        grid = METHODS["rf"].default_grid(inputs, length, None)
        code = f"""capture.output(grid <- caret::var_seq({columns}, TRUE, {length})); grid"""
        np.testing.assert_array_equal(np.unique(grid["mtry"]), np.unique(r(code)))


def test_threads_and_streams_change_nothing():
    R.set_seed(9)
    fits = []
    for threads in (1, 4):
        R.set_threads(threads)
        try:
            fits.append(R.train("y ~ .", CLASSES, ntree=10, tr_control=CV, rng=R.Rng(2)))
        finally:
            R.set_threads(None)
    pd.testing.assert_frame_equal(fits[0].results, fits[1].results, check_exact=True)
    assert R.runif(1) == R.runif(1, rng=R.Rng(9, R.stream.default_rng.sample_kind))


def test_arrays_strings_and_pickles():
    x, y = NUMBERS[["x", "n.obs"]].to_numpy(), CLASSES.y.astype(str).tolist()
    fit = R.train(x, y, "C5.0", tune_grid=TREES, tr_control=CV, min_cases=4)
    copy = pickle.loads(pickle.dumps(fit))
    assert list(copy.predict()) == list(R.c50(x, y, fit.best_tune["trials"], min_cases=4).predict(x))
    assert repr(copy).startswith("<train C5.0: model tree, winnow False, trials ")


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        (CLASSES, {"method": "nnet"}, R.NotPortedError, "nnet"),
        (CLASSES, {"pre_process": "BoxCox"}, R.NotPortedError, "BoxCox"),
        (CLASSES, {"trControl": CV}, R.RexactError, "mean tr_control"),
        (CLASSES, {"metric": "ROC"}, R.RexactError, "twoClassSummary"),
        (CLASSES, {"method": "glm"}, R.RexactError, "two classes"),
        (CLASSES, {"tr_control": R.train_control(seeds=[1, 2])}, R.RexactError, "25 lists"),
        (CLASSES, {"corr_bias": True}, R.NotPortedError, "corr_bias"),
        (CLASSES, {"method": "C5.0"}, R.NotPortedError, "rules and winnowing"),
        (CLASSES, {"method": "C5.0", "tune_grid": TREES | {"model": "rules"}}, R.NotPortedError, "rules"),
        (CLASSES, {"method": "C5.0", "tune_grid": TREES | {"winnow": True}}, R.NotPortedError, "winnow"),
        (CLASSES, {"method": "C5.0", "tune_grid": {".trails": 10}}, R.RexactError, "trials"),
        (CLASSES, {"method": "lm"}, R.RexactError, "predicts numbers"),
        (CLASSES, {"metric": "RMSE"}, R.RexactError, "metric must"),
        (CLASSES, {"mtry": 2}, R.RexactError, "tune_grid"),
        (CLASSES, {"tune_grid": {"mtry": []}}, R.RexactError, "empty"),
        (CLASSES, {"ntree": 0}, R.RexactError, "ntree must"),
        (CLASSES, {"tr_control": "cv"}, R.RexactError, "train_control"),
        (CLASSES[CLASSES.y != "Mid"], {}, R.RexactError, "'Mid' of y has no rows"),
        (CLASSES.assign(y="same"), {}, R.RexactError, "two classes"),
        (mixed_frame(), {}, R.RexactError, "m has missing values"),
    ],
)
def test_bad_input(data, options, error, message):
    with pytest.raises(error, match=message):
        R.train("y ~ .", data, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "oob"}, "oob"),
        ({"sampling": "smote"}, "sampling"),
        ({"method": "cv", "number": 1}, "number"),
    ],
)
def test_bad_control(options, message):
    with pytest.raises(R.RexactError, match=message):
        R.train_control(**options)


@pytest.mark.parametrize("outcome", ["factor(y)", "factor(y > 0)", "relevel(factor(y), '2')"])
def test_a_factor_made_in_the_formula_stays_one_in_the_final_model(outcome):
    data = CLASSES.assign(y=CLASSES.y.cat.codes.astype(int))
    seed_both(2)
    fit = R.train(f"{outcome} ~ .", data, tr_control=CV, ntree=11)
    expected = r(
        f"""library(caret)
        fit <- train({outcome} ~ ., d, trControl = trainControl("cv", 3), ntree = 11)
        predict(fit, d, type = "prob")""",
        d=data,
    )
    assert_same_stream()
    assert_same_table(fit.predict(data, "prob"), expected)


def test_a_rare_string_shifts_the_others_as_in_r():
    data = NUMBERS[["y", "x"]].assign(s=["a"] + ["lo", "mid"] * 44 + ["zz"])
    seed_both(1)
    with pytest.warns(R.RexactWarning, match="strings of s"):
        fit = R.train(data[["x", "s"]], data.y, ntree=9, tune_length=1, tr_control=CV)
    assert_same_training(
        fit, 'train(d[-1], d$y, ntree = 9, tuneLength = 1, trControl = trainControl("cv", 3))', data
    )


def test_winnow_may_be_a_string():
    seed_both(1)
    fit = R.train("y ~ x + a", CLASSES, "C5.0", tune_grid=TREES | {"winnow": "FALSE"}, tr_control=CV)
    grid = R_TREES.replace("FALSE", '"FALSE"')
    call = f'train(y ~ x + a, d, method = "C5.0", {grid}, trControl = trainControl("cv", 3))'
    assert_same_training(fit, call, CLASSES)


def test_predict_warns_of_the_rows_that_it_drops():
    fit = R.train("y ~ x", NUMBERS, "lm", tr_control=CV)
    with pytest.warns(R.RexactWarning, match="1 of 2 new rows"):
        assert len(fit.predict({"x": [1, np.nan]})) == 1
