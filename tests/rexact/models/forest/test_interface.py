import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from forest_cases import factor, problem
from oracle import assert_same_stream, r, seed_both

NUMBERS = problem(1, 60, ["continuous", "rounded", "few_levels"])
CLASSES = problem(1, 60, ["continuous", "rounded", "few_levels"], [20, 40])


def fit(*data, **options):
    return R.random_forest(*data, **{"ntree": 10, "rng": R.Rng(1), **options})


def test_a_matrix_and_a_vector_stand_for_a_formula():
    data = NUMBERS.drop(columns="few_levels2")
    x, y = data.drop(columns="y").to_numpy(), data["y"].to_numpy()
    seed_both(1)
    expected = r("predict(randomForest::randomForest(x, y, ntree = 10), x)", x=x, y=y)
    assert_array_equal(fit("y ~ .", data).predict(data), expected)
    for forest in (fit(x, y), fit(x, y=y), fit(x=x, y=y), fit(np.asfortranarray(x), list(y))):
        assert_array_equal(forest.predict(x), expected)


def test_subset_omitted_rows_and_the_order_of_terms():
    data = r("airquality[] <- lapply(airquality, as.numeric); airquality")
    formula = "Ozone ~ Wind:Solar.R + Temp"
    seed_both(2)
    expected = r(
        f"randomForest::randomForest({formula}, data, subset = 150:20, na.action = na.omit, ntree = 20)$mse",
        data=data,
    )
    forest = R.random_forest(formula, data, subset=np.arange(149, 18, -1), na_action="omit", ntree=20)
    assert_array_equal(forest.mse, expected)
    assert_same_stream()


def test_strings_are_ranked_afresh_in_new_data_with_a_warning():
    data = problem(2, 60, ["character", "rounded"])
    new = data[data["character0"] != "a"]
    seed_both(1)
    expected = r("predict(randomForest::randomForest(y ~ ., data, ntree = 10), new)", data=data, new=new)
    with pytest.warns(UserWarning, match="lack some strings of character0"):
        assert_array_equal(fit("y ~ .", data).predict(new), expected)


def test_classes_may_be_strings_and_options_may_name_them():
    data = CLASSES.assign(y=np.where(CLASSES["y"].cat.codes == 0, "no", "yes"))
    named = fit("y ~ .", data, ntree=2, classwt={"yes": 1, "no": 3}, sampsize=pd.Series({"yes": 30, "no": 9}))
    ordered = fit("y ~ .", data, ntree=2, classwt=[3, 1], sampsize=[9, 30])
    assert_array_equal(named.err_rate, ordered.err_rate)
    assert set(named.predict(data)) == {"no", "yes"}
    assert_array_equal(pd.isna(named.predict()), named.oob_times == 0)
    assert_array_equal(named.predict(type="prob"), named.votes)


@pytest.mark.parametrize("data", [NUMBERS, CLASSES], ids=["regression", "classification"])
def test_predictions_survive_pickling_and_ignore_the_number_of_threads(data):
    before, new = data.copy(), data.sample(9000, replace=True, random_state=1)
    forest = fit("y ~ .", data, ntree=40)
    expected = forest.predict(new, rng=R.Rng(2))
    try:
        for threads in (1, 3):
            R.set_threads(threads)
            assert_array_equal(pickle.loads(pickle.dumps(forest)).predict(new, rng=R.Rng(2)), expected)
    finally:
        R.set_threads(None)
    assert len(forest.predict(data[:0])) == 0
    assert repr(forest).startswith(f"<random forest for {forest.type}: 40 trees, mtry 1, out-of-bag")
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize("data", [NUMBERS, CLASSES], ids=["regression", "classification"])
def test_in_bag_counts_and_proximities(data):
    seed_both(1)
    code = "randomForest::randomForest(y ~ ., data, ntree = 30, keep.inbag = TRUE, proximity = TRUE)"
    expected = r(f"{code}[c('inbag', 'proximity')]", data=data)
    forest = R.random_forest("y ~ .", data, ntree=30, keep_inbag=True, proximity=True)
    assert_array_equal(forest.inbag, expected["inbag"])
    assert_array_equal(forest.proximity, expected["proximity"])
    assert_same_stream()


def test_a_forest_keeps_only_the_nodes_that_it_grew():
    forest = fit("y ~ .", problem(3, 2000, ["binary"] * 2), ntree=200)
    assert len(pickle.dumps(forest)) < 16 * forest.treesize(terminal=False).sum() + 40 * 2000


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (NUMBERS.assign(rounded1=[np.nan, *range(59)]), {}, "rounded1 has missing values"),
        (NUMBERS.assign(rounded1=[np.inf, *range(59)]), {}, "rounded1 has infinite values"),
        (NUMBERS.assign(rounded1=[1e308, *range(59)]), {}, "would overflow"),
        (NUMBERS.assign(y=[np.inf, *range(59)]), {}, "y has infinite values"),
        (NUMBERS.assign(id=factor(np.arange(60), 60)), {}, "id has 60 levels"),
        (NUMBERS[["y"]], {}, "predictor"),
        (CLASSES.assign(y="a"), {}, "needs two classes"),
        (CLASSES.assign(y=factor(np.arange(60) % 2, 3)), {}, "'level1' of y has no rows"),
        (CLASSES[["y"]].assign(x=1), {}, "Every predictor is constant"),
        (CLASSES, {"sampsize": 1}, "only one class"),
        (CLASSES.assign(x=CLASSES["y"])[["x", "y"]], {"classwt": [1e-12, 1]}, "found no split"),
        (NUMBERS, {"ntree": 0}, "ntree must"),
        (NUMBERS, {"mtry": np.nan}, "mtry must"),
        (NUMBERS, {"nodesize": 0}, "nodesize must"),
        (NUMBERS, {"maxnodes": 2.5}, "maxnodes must be a whole number"),
        (CLASSES, {"maxnodes": 1}, "maxnodes must"),
        (NUMBERS, {"sampsize": 61}, "sampsize must be from 1 to the number of rows"),
        (NUMBERS, {"sampsize": [5, 5]}, "one number in a regression"),
        (NUMBERS, {"classwt": [1, 2]}, "classwt is for classification"),
        (NUMBERS, {"na_action": "pass"}, "na_action must be one of"),
        (NUMBERS, {"x": [[1]]}, "a formula and data, or x and y"),
        (NUMBERS, {"weights": [-1] + [1] * 59}, "weights must hold"),
        (NUMBERS, {"weights": [1] + [1e-20] * 59, "replace": False}, "loses weights"),
        (CLASSES, {"sampsize": [21, 5]}, "from 1 to its 20 rows"),
        (CLASSES, {"sampsize": [5, 5], "strata": [1, 2]}, "strata must have a value for each"),
        (CLASSES, {"classwt": [1, 0]}, "classwt must hold a positive number"),
        (CLASSES, {"classwt": {"a": 1, "b": 2}}, "The names of classwt"),
        (CLASSES, {"cutoff": [0.6, 0.6]}, "cutoff must sum to at most 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(R.RexactError, match=message):
        fit("y ~ .", data, **options)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda forest: forest.predict(NUMBERS.assign(few_levels2="new")), "not in the training data"),
        (lambda forest: forest.predict(NUMBERS.assign(rounded1=np.nan)), "rounded1 has missing values"),
        (lambda forest: forest.predict(NUMBERS, type="prob"), "is for classification"),
        (lambda forest: forest.confusion, "is for classification"),
        (lambda forest: forest.importance(type=1), "importance=True"),
        (lambda forest: forest.get_tree(10), "only 10 trees"),
    ],
)
def test_bad_requests_are_named(ask, message):
    with pytest.raises(R.RexactError, match=message):
        ask(fit("y ~ .", NUMBERS))


def test_options_that_are_not_ported_are_refused():
    with pytest.raises(R.NotPortedError, match="corr_bias"):
        fit("y ~ .", NUMBERS, corr_bias=True)
    with pytest.raises(R.NotPortedError, match="oob_prox"):
        fit("y ~ .", NUMBERS, proximity=True, oob_prox=False)
    with pytest.raises(R.NotPortedError, match="nodes"):
        fit("y ~ .", NUMBERS).predict(NUMBERS, nodes=True)


def test_options_at_rs_defaults_change_nothing():
    defaults = {"xtest": None, "local_imp": False, "oob_prox": False, "do_trace": False, "keep_forest": True}
    assert_array_equal(fit("y ~ .", NUMBERS, **defaults).mse, fit("y ~ .", NUMBERS).mse)
