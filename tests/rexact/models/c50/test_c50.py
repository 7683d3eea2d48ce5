import pickle

import numpy as np
import pandas as pd
import pytest

import rexact as R
from oracle import assert_same_stream, r, seed_both

KINDS = ("smooth", "tied", "indicator", "constant", "scaled", "factor", "ordered", "many", "strings")
R_NAMES = {
    "cf": "CF",
    "min_cases": "minCases",
    "no_global_pruning": "noGlobalPruning",
    "early_stopping": "earlyStopping",
}


def column_and_effect(kind, rows, classes, rng):
    if kind in ("factor", "ordered", "many", "strings"):
        count = rng.integers(10, 40) if kind == "many" else rng.integers(2, 8)
        # Uneven shares leave some levels rare and some unused.
        codes = np.r_[1, 0, rng.choice(count, rows - 2, p=rng.dirichlet(np.ones(count)))]
        column = pd.Categorical.from_codes(codes, [f"l{k}" for k in range(count)], kind == "ordered")
        effect = 0.7 * rng.normal(size=(count, classes))[codes]
        return np.asarray(column) if kind == "strings" else column, effect
    x = rng.normal(size=rows)
    column = {
        "smooth": x,
        "tied": np.round(x * rng.choice([1, 5, 40])),
        "indicator": 1.0 * (x > 0.5),
        "constant": np.ones(rows),
        "scaled": x * 10.0 ** rng.integers(-12, 12),
    }[kind]
    return column, np.sin(1.5 * x)[:, None] * rng.normal(size=classes)


def generated(seed, rows, classes=2, kinds=KINDS, unused_classes=0):
    rng = np.random.default_rng(seed)
    columns, effects = zip(*(column_and_effect(kind, rows, classes, rng) for kind in kinds), strict=True)
    codes = (sum(effects) + 0.6 * rng.gumbel(size=(rows, classes))).argmax(axis=1)
    y = pd.Categorical.from_codes(codes, [f"c{k}" for k in range(classes + unused_classes)])
    return pd.DataFrame({f"x{k}": column for k, column in enumerate(columns)} | {"y": y})


def assert_same_as_r(data, trials=1, **control):
    """On the training rows, and on rows that combine their values in new ways."""
    mixed = {name: data[name].sample(frac=1, random_state=k).array for k, name in enumerate(data)}
    new = pd.concat([data[:2000], pd.DataFrame(mixed)[:2000]], ignore_index=True)
    arguments = ", ".join(f"{R_NAMES[name]} = {str(value).upper()}" for name, value in control.items())
    expected = r(
        f"""fit <- C50::C5.0(y ~ ., d, trials = {trials}, control = C50::C5.0Control({arguments}))
        list(trials = fit$trials[2], size = as.numeric(fit$size), class = predict(fit, new),
             prob = predict(fit, new, type = "prob"),
             half = predict(fit, new, type = "prob", trials = ceiling(fit$trials[2] / 2)))""",
        d=data,
        new=new,
    )
    fit = R.c50("y ~ .", data, trials=trials, **control)
    assert fit.trials == expected["trials"]
    if fit.trials > 1 or trials == 1:  # R gives NA when boosting is abandoned
        np.testing.assert_array_equal(fit.size, expected["size"])
    np.testing.assert_array_equal(fit.predict(new).codes, expected["class"].codes)
    np.testing.assert_array_equal(fit.predict(new, "prob"), expected["prob"])
    np.testing.assert_array_equal(fit.predict(new, "prob", trials=-(-fit.trials // 2)), expected["half"])
    return fit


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
        (R.c50(x, y, trials=4, rules=False, winnow=False, costs=None), data),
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
        (DATA.assign(x0=DATA.x0.shift()), {}, R.NotPortedError, "missing values, and x0"),
        (DATA.assign(x1=DATA.x1.astype(str).shift()), {}, R.NotPortedError, "missing values, and x1"),
        (DATA.assign(y=DATA.y.shift()), {}, R.NotPortedError, "missing values, and y"),
        (DATA.assign(x1=["?", "a"] * 20), {}, R.NotPortedError, "missing values, which"),
        (DATA.assign(x1=["N/A", "a"] * 20), {}, R.NotPortedError, "'N/A' of x1"),
        (DATA.assign(y=["a ", "a"] * 20), {}, R.RexactError, "only in spaces"),
        (DATA, {"rules": True}, R.NotPortedError, "rules"),
        (DATA, {"costs": np.eye(2)}, R.NotPortedError, "costs"),
        (DATA, {"weights": np.ones(40)}, R.NotPortedError, "weights"),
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
    [(DATA.assign(x1="new"), "not in the training"), (DATA.assign(x1=None), "missing"), (DATA[["x0"]], "x1")],
)
def test_bad_new_data(new, message):
    with pytest.raises(R.RexactError, match=message):
        R.c50("y ~ .", DATA).predict(new)


def test_a_flag_spelt_as_text_is_refused():
    with pytest.raises(R.RexactError, match="early_stopping must be True or False"):
        R.c50_control(early_stopping="FALSE")
