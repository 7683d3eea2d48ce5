import pickle

import numpy as np
import pandas as pd
import pytest

import rexact as R
from c50_cases import KINDS, assert_same_as_r, generated
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("classes", "trials"), [(2, 1), (2, 12), (4, 6)])
def test_each_kind_of_predictor(kind, classes, trials):
    assert_same_as_r(generated(classes + trials, 300, classes, [kind] * 4), trials)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"trials": 2},
        {"trials": 25},
        {"cf": 1, "min_cases": 1},
        {"trials": 5, "cf": 0.0005},
        {"trials": 5, "min_cases": 9.5},
        {"trials": 5, "no_global_pruning": True},
        {"trials": 2, "early_stopping": False},
    ],
    ids=str,
)
def test_controls(seed, options):
    assert_same_as_r(generated(seed, 400, 2 + seed, unused_classes=seed % 2), **options)


@pytest.mark.parametrize("rows", [3, 5, 12, 30])
def test_few_rows_stop_boosting_early(rows):
    assert_same_as_r(generated(rows, rows, 3), 10)


@pytest.mark.parametrize("seed", range(12))
def test_large_trees_whose_global_pruning_meets_ties(seed):
    assert_same_as_r(generated(seed, 2500, 3, ["tied", "factor", "smooth", "ordered"]), cf=0.9)


def test_rows_sit_out_on_large_data():
    assert assert_same_as_r(generated(1, 4500, 2, ["smooth", "tied", "factor"]), 14).trials == 14


def test_hundreds_of_levels():
    rng = np.random.default_rng(1)
    codes = rng.integers(0, 260, 3000)
    y = pd.Categorical(np.where(rng.random(3000) < rng.random(260)[codes], "a", "b"))
    assert_same_as_r(pd.DataFrame({"x": pd.Categorical([f"l{code}" for code in codes]), "y": y}), 3)


@pytest.mark.parametrize("seed", range(6))
def test_the_shortcuts_change_nothing(seed):
    data = generated(seed, 600, 2 + seed % 3)
    options = {"trials": 6, "weights": np.random.default_rng(seed).uniform(0.1, 3, 600) if seed % 2 else None}
    quick = R.c50("y ~ .", data, **options)
    with exact_paths_only():
        exact = R.c50("y ~ .", data, **options)
    assert quick.summary() == exact.summary()
    np.testing.assert_array_equal(quick.predict(data, "prob"), exact.predict(data, "prob"))


@pytest.mark.parametrize("smallest", [0.5, 0.02, 1e-9])
def test_values_midway_between_two_singles_are_read_as_r_prints_them(smallest):
    singles = np.random.default_rng(1).uniform(0.5, 1, 25).astype(np.float32)
    midpoints = (singles.astype(float) + np.nextafter(singles, 1)) / 2
    # A midpoint's rows can be told from those of the single below it only if it is rounded up.
    columns = np.vstack([[singles] * 6, [midpoints] * 6, np.full(25, smallest * np.pi / 3.2)])
    y = pd.Categorical(list("aaaaaabbbbbba"))
    expected = r("apply(x, 2, \\(column) C50::C5.0(data.frame(column), y)$size)", x=columns, y=pd.Series(y))
    assert [R.c50({"x": column}, y).size[0] for column in columns.T] == list(expected)
    assert set(expected) == {1, 2}


def test_a_very_deep_tree():
    x = np.arange(120_000)
    y = np.where(x // 40 % 2, "odd", "even")
    fit = R.c50({"x": x}, y, no_global_pruning=True)
    assert fit.size == [3000]
    assert (fit.predict({"x": x}) == y).all()


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
def test_a_fit_draws_once_unless_it_has_a_seed(sample_kind):
    data = generated(1, 50)
    seed_both(1, sample_kind)
    r("C50::C5.0(y ~ ., d); C50::C5.0(y ~ ., d, control = C50::C5.0Control(seed = 3)); NULL", d=data)
    R.c50("y ~ .", data)
    R.c50("y ~ .", data, control=R.c50_control(seed=3))
    R.c50("y ~ .", data, rng=R.Rng(1))
    assert_same_stream()


def test_every_interface_gives_one_model():
    data = generated(2, 200, 3, ["smooth", "tied", "indicator"])
    x, y = data.drop(columns="y"), data.y
    expected = R.c50("y ~ .", data, 4).predict(data, "prob")
    for fit, new in [
        (R.c50(x, y, trials=4, rules=False, winnow=False, costs=None, subset=True, label="outcome"), data),
        (R.c50(x=x.to_numpy(), y=y.tolist(), trials=4), x.to_numpy()),
        (pickle.loads(pickle.dumps(R.c50(formula="y ~ x0 + x1 + x2", data=data, trials=4))), x),
    ]:
        np.testing.assert_array_equal(fit.predict(new, "prob"), expected)
        assert fit.predict(new[:0], "prob").shape == (0, 3)
    assert repr(fit) == f"<c50 y ~ x0 + x1 + x2: 4 trees, {fit.size.sum()} leaves>"
    with pytest.warns(UserWarning, match="only 4 trials"):
        np.testing.assert_array_equal(fit.predict(x, "prob", trials=9), expected)


DATA = generated(3, 40, kinds=["smooth", "factor"])


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        (DATA.assign(x1=["?", "a"] * 20), {}, R.NotPortedError, "reads as missing"),
        (DATA.assign(x1=["N/A", "a"] * 20), {}, R.NotPortedError, "'N/A' of x1"),
        (DATA.assign(y=["a ", "a"] * 20), {}, R.RexactError, "only in spaces"),
        (DATA, {"rules": True}, R.NotPortedError, "rules"),
        (DATA.assign(y=None), {}, R.RexactError, "y is missing in every row"),
        (DATA.assign(x0=DATA.x0.shift()), {"na_action": "fail"}, R.RexactError, "x0 has missing"),
        (DATA, {"costs": np.eye(3)}, R.RexactError, "2 by 2"),
        (DATA, {"costs": [[0, np.nan], [1, 0]]}, R.RexactError, "costs must be finite"),
        (DATA, {"costs": pd.DataFrame(np.eye(2), columns=["c0", "c"])}, R.RexactError, "the classes are"),
        (DATA, {"weights": np.ones(39)}, R.RexactError, "weights has 39"),
        (DATA, {"weights": np.full(40, np.inf)}, R.RexactError, "weights must be finite"),
        (DATA, {"minCases": 3}, R.RexactError, "Did you mean min_cases"),
        (DATA, {"control": R.c50_control(seed=1), "cf": 0.1}, R.RexactError, "no further options: cf"),
        (DATA, {"winnow": True}, R.NotPortedError, "winnow"),
        (DATA, {"subset": False}, R.NotPortedError, "subset"),
        (DATA, {"formula": "y ~ . - x0"}, R.NotPortedError, "removed terms"),
        (DATA, {"x": DATA}, R.RexactError, "or x and y"),
        (DATA, {"trials": 101}, R.RexactError, "at most 100"),
        (DATA, {"cf": 0}, R.RexactError, "cf must"),
        (DATA, {"min_cases": 0}, R.RexactError, "min_cases must"),
        (DATA, {"control": {"cf": 0.1}}, R.RexactError, "c50_control"),
        (DATA.assign(x0=1e39), {}, R.RexactError, "x0 has values that are infinite"),
        (DATA.assign(x0=True), {}, R.RexactError, "x0 is logical"),
        (DATA.assign(x1="same"), {}, R.RexactError, "x1 has 1"),
        (DATA.assign(y="same"), {}, R.RexactError, "two classes"),
        (DATA.assign(y=DATA.x0), {}, R.RexactError, "y is numeric"),
        (DATA[["y"]], {}, R.RexactError, "one predictor"),
    ],
)
def test_bad_input(data, options, error, message):
    with pytest.raises(error, match=message):
        R.c50(data=data, **{"formula": "y ~ ."} | options)


@pytest.mark.parametrize(
    ("new", "message"),
    [(DATA.assign(x1="new"), "not in the training"), (DATA[["x0"]], "x1")],
)
def test_bad_new_data(new, message):
    with pytest.raises(R.RexactError, match=message):
        R.c50("y ~ .", DATA).predict(new)


def test_a_flag_spelt_as_text_is_refused():
    with pytest.raises(R.RexactError, match="early_stopping must be True or False"):
        R.c50_control(early_stopping="FALSE")
