import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both

KERNELS = ["linear", "polynomial", "radial", "sigmoid"]


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=0, atol=1e-12 * np.abs(expected).max())


def assert_same_fit(fit, call, new, **inputs):
    """Training agrees to the bit, and so do classes. Decision values agree but for their last digits."""
    expected = r(
        f"""fit <- e1071::{call}
        predicted <- predict(fit, new, decision.values = TRUE)
        c(unclass(fit)[c("index", "coefs", "rho", "SV", "nSV", "gamma", "labels")],
          list(predicted = as.vector(predicted), fitted = as.vector(fit$fitted),
               decisions = attr(predicted, "decision.values"), pairs = colnames(fit$decision.values)))""",
        new=new,
        **inputs,
    )
    assert_array_equal(fit.index + 1, expected["index"])
    for found, name in [(fit.coefs, "coefs"), (fit.rho, "rho"), (fit.sv, "SV"), (fit.gamma, "gamma")]:
        assert_array_equal(found, expected[name])
    assert_close(fit.decision_values(new), expected["decisions"])
    if fit.type == "one-classification":
        assert_array_equal(fit.predict(new), expected["predicted"], strict=True)
        assert_array_equal(fit.fitted, expected["fitted"], strict=True)
        return
    if fit.type.endswith("regression"):
        assert_close(fit.predict(new), expected["predicted"])
        assert_close(fit.fitted, expected["fitted"])
        return
    assert_array_equal(fit.n_sv, expected["nSV"])
    assert_array_equal(fit.labels + 1, expected["labels"])
    assert fit.pairs == list(expected["pairs"])
    assert list(map(str, fit.predict(new))) == list(expected["predicted"])
    assert list(map(str, fit.fitted)) == list(expected["fitted"])


@pytest.fixture
def check(in_r):
    def compare(formula, data, **options):
        training, new = data[:-40], data[-40:].dropna()
        fit = R.svm(formula, training, **options)
        assert_same_fit(fit, f"svm({formula}, d{in_r(options)})", new, d=training)
        return fit

    return compare


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize(("rows", "tied"), [(57, False), (200, True), (700, False)])
def test_every_kernel_and_task(check, problem, kernel, classes, rows, tied):
    check("y ~ .", problem(rows, classes, tied, seed=rows + classes), kernel=kernel, cost=4)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("kind", "classes"), [("nu-c", 2), ("nu-c", 4), ("nu-r", 0), ("one", 0)])
@pytest.mark.parametrize(("rows", "nu"), [(63, 0.5), (200, 0.77), (600, 0.35)])
def test_the_nu_and_one_class_types(check, problem, kernel, kind, classes, rows, nu):
    data = problem(rows, classes, tied=rows == 200, seed=rows + classes)
    check("y ~ .", data, type=kind, nu=nu, kernel=kernel, cost=4, shrinking=rows != 63)


@pytest.mark.parametrize(
    ("name", "formula", "options"),
    [
        ("Sonar", "Class ~ .", {"type": "nu-c", "nu": 0.3}),
        ("Vehicle", "Class ~ .", {"type": "nu-c", "kernel": "linear"}),
        ("BostonHousing", "medv ~ .", {"type": "nu-r", "cost": 30, "cachesize": 0.1}),
        ("DNA", "Class ~ V1 + V2 + V3 + V4 + V5 + V6 + V7 + V8 + V9", {"type": "nu-c"}),
        ("Glass", "~ RI + Na + Mg + Al", {"nu": 0.1}),
    ],
)
def test_the_nu_and_one_class_types_on_real_data(check, name, formula, options):
    check(formula, r(f"get(data({name}, package = 'mlbench', envir = environment()))"), **options)


def test_nu_classification_ignores_the_cost_and_the_class_weights(check, problem):
    check("y ~ .", problem(150, 2), type="nu-c", cost=9, class_weights={"k0": 3}, cachesize=0.001)


def test_one_class_needs_no_response(check, problem):
    data = problem(150).drop(columns="y")
    assert check("~ .", data, nu=0.2).type == "one-classification"
    x = data[["a", "c"]]
    for fit in (R.svm(x), R.svm(x=x.to_numpy()), R.svm(x, data.f, type="one")):
        assert_same_fit(fit, "svm(x)", x.to_numpy(), x=x)
    with pytest.raises(R.RexactError, match="without a response"):
        R.svm(x, type="C")


@pytest.mark.parametrize("kind", ["C", "nu-c", "one", "eps", "nu-r"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_summary_reads_as_rs(problem, in_r, kind, kernel):
    data = problem(50, 3 if kind in ("C", "nu-c") else 0)
    options = {"type": kind, "kernel": kernel, "cross": 3, "probability": kind == "eps"}
    seed_both(1)
    lines = r(f"capture.output(summary(e1071::svm(y ~ ., d{in_r(options)})))", d=data)
    expected = " ".join(lines).split()
    assert R.svm("y ~ .", data, **options).summary().split() == expected[expected.index("Parameters:") :]


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"shrinking": False, "cost": 50},
        {"cost": 200, "gamma": 0.5, "tolerance": 1e-5, "cachesize": 0.1},
        {"cost": 0.001},
        {"epsilon": 0, "gamma": 30},
        {"kernel": "poly", "degree": 4.9, "coef0": 1, "gamma": 0.1},
        {"kernel": "sig", "coef0": -1, "epsilon": 0.5},
        {"scale": False},
        {"scale": [False, True]},
        {"scale": [False, False]},
    ],
    ids=str,
)
def test_options(check, problem, options, classes):
    check("y ~ a + f + b + c", problem(300, classes), **options)


@pytest.mark.parametrize("formula", ["y ~ f + o", "y ~ a * o + l:o", "y ~ log(a) + I(b^2) + o", "y ~ b"])
def test_columns_and_their_scaling(check, problem, formula):
    check(formula, problem(150))


def test_a_factor_named_with_backticks_is_scaled(check, problem):
    check("y ~ a + `my level`", problem(90).rename(columns={"o": "my level"}))


@pytest.mark.parametrize("weights", ["inverse", {"k0": 5, "k2": 0.25}], ids=str)
def test_class_weights(check, problem, weights):
    check("y ~ .", problem(200, classes=3), class_weights=weights)


def test_many_classes(check, problem):
    check("y ~ .", problem(160, classes=25))


def test_whole_numbers_classify_only_on_request(check, problem):
    data = problem(120).assign(y=lambda d: np.where(d.y > d.y[0], 1, -1))
    assert check("y ~ .", data).type == "eps-regression"
    assert check("y ~ .", data, type="C", class_weights={-1: 3}).fitted.dtype == np.int64


def test_subset_and_incomplete_rows(problem):
    data = problem(120, classes=2)
    data.loc[[3, 50], "a"] = np.nan
    rows = np.random.default_rng(1).integers(0, 100, 80)
    fit = R.svm("y ~ .", data, subset=rows)
    assert_same_fit(fit, "svm(y ~ ., d, subset = c(rows) + 1)", data[100:], d=data, rows=rows)


@pytest.mark.parametrize("classes", [0, 3])
def test_x_and_y(problem, classes):
    data = problem(140, classes)
    x, y, scale = data[["a", "b", "l"]].astype(float), data.y, [True, False, True]
    for fit in (R.svm(x, y, scale=scale), R.svm(x=x.to_numpy(), y=y.array, scale=scale)):
        assert_same_fit(fit, "svm(new, d$y, scale = c(TRUE, FALSE, TRUE))", x, d=data)


def test_a_matrix_of_new_rows_with_and_without_gaps(problem):
    data = problem(50)
    x = data[["a", "b"]].to_numpy()
    fit = R.svm(x, data.y)
    assert_array_equal(fit.predict(x), fit.fitted)
    gapped = np.where(np.arange(50)[:, None] == 7, np.nan, x)
    assert_array_equal(fit.predict(gapped, na_action="exclude"), fit.fitted + 0 * gapped[:, 0])
    with pytest.raises(R.RexactError, match="need 2 columns"):
        fit.predict(x[:, :1])


def test_a_constant_column_turns_all_scaling_off(check, problem):
    with pytest.warns(UserWarning, match="c is constant"):
        assert check("y ~ .", problem(90).assign(c=0.1)).y_scale is None


def test_a_gap_in_any_column_rules_out_a_new_row(problem):
    data = problem(60, classes=2)
    fit, new = R.svm("y ~ a + b", data), data[:6].copy()
    new.loc[1, "a"], new.loc[2, "c"], new.loc[4, "f"] = np.nan, np.nan, None
    with pytest.warns(UserWarning, match="3 of 6 new rows"):
        kept = fit.predict(new)
    assert list(kept) == list(r("predict(e1071::svm(y ~ a + b, d), new)", d=data, new=new))
    padded = fit.predict(new, na_action="exclude")
    assert list(padded.dropna()) == list(kept)
    assert_array_equal(np.flatnonzero(pd.isna(padded)), [1, 2, 4])
    assert_array_equal(np.isnan(fit.decision_values(new, na_action="exclude")[:, 0]), pd.isna(padded))
    with pytest.raises(R.RexactError, match="first at position 1"):
        fit.predict(new, na_action="fail")
    assert len(fit.predict(data[:0])) == 0


def test_hyperplane_and_residuals(problem):
    data = problem(80)
    fit = R.svm("y ~ a + b", data, kernel="linear")
    expected = r(
        "m <- e1071::svm(y ~ a + b, d, kernel = 'linear'); list(coef(m), names(coef(m)), m$residuals)", d=data
    )
    assert_close(fit.coef(), expected[0])
    assert list(fit.coef().index) == list(expected[1])
    assert_close(fit.residuals, expected[2])


def test_a_plain_fit_draws_nothing_changes_nothing_and_pickles(problem):
    data = problem(60, classes=3)
    seed_both(1)
    fit = R.svm("y ~ .", data)
    assert_same_stream()
    pd.testing.assert_frame_equal(data, problem(60, classes=3))
    assert list(pickle.loads(pickle.dumps(fit)).predict(data)) == list(fit.predict())
    assert f"{fit.tot_n_sv} support vectors of 60 rows" in repr(fit)


def test_an_empty_model_fits_only_without_fitted_values(problem):
    fit = R.svm("y ~ .", problem(30), epsilon=100, fitted=False)
    assert fit.tot_n_sv == 0
    with pytest.raises(R.RexactError, match="no support vectors"):
        fit.predict(problem(5))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"y": 1.0}, {}, "response y is constant"),
        ({"y": np.inf}, {}, "infinite"),
        ({"y": pd.Categorical(["k"] * 30)}, {}, "only one class"),
        ({"y": ["u", "v"] * 15}, {}, "make it a Categorical"),
        ({"y": [True, False] * 15}, {}, "y is logical"),
        ({}, {"type": "C"}, "has fractions"),
        ({"y": [1, 2] * 15}, {"type": "C", "class_weights": {3: 1}}, "class_weights names 3"),
        ({}, {"class_weights": {"k": 0}}, "must be above 0"),
        ({}, {"epsilon": 100}, "no support vectors"),
        ({}, {"kernel": "polynomial", "degree": 90, "scale": False}, "overflows"),
        ({}, {"kernel": "rbf"}, "kernel must be one of"),
        ({}, {"nu": 0}, "nu must be above 0"),
        ({}, {"nu": 1.5}, "nu must be at most 1"),
        ({"y": [1] * 5 + [2] * 25}, {"type": "nu-c"}, "infeasible for classes of 5 and 25 rows.*0.3333"),
        ({"y": [1, 2] * 15}, {"type": "nu-c", "nu": 1}, "no finite offset"),
        ({}, {"type": "one", "nu": 1}, "no finite offset"),
        ({}, {"type": "one", "probability": True}, "no probabilities"),
        ({}, {"type": "nu"}, "type must be one of"),
        ({}, {"class.weights": None}, "Did you mean class_weights"),
        ({}, {"cost": 0}, "cost must be above 0"),
        ({}, {"gamma": -1}, "gamma must be at least 0"),
        ({}, {"tolerance": np.nan}, "tolerance must be a finite number"),
        ({}, {"scale": "no"}, "scale must be True or False"),
        ({}, {"cross": 31}, "only 30 rows"),
        ({}, {"x": [1, 2]}, "a formula and data, or x and y"),
        ({"a": [np.nan, 1] * 15}, {"na_action": "fail"}, "a has missing values"),
    ],
)
def test_bad_input(problem, change, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.svm("y ~ .", problem(30).assign(**change), **options)


def test_x_must_be_numbers_with_a_flag_each(problem):
    data = problem(30)
    with pytest.raises(R.RexactError, match="Use a formula for factors"):
        R.svm(data[["a", "f"]], data.y)
    with pytest.raises(R.RexactError, match="2 flags, but x has 3 columns"):
        R.svm(data[["a", "b", "c"]], data.y, scale=[True, False])


def test_every_option_at_rs_default_is_accepted(problem):
    defaults = {"nu": 0.5, "cachesize": 40, "cross": 0, "degree": 3, "cost": 1, "type": None, "fitted": True}
    fit = R.svm("y ~ .", problem(30), **defaults)
    assert_array_equal(fit.predict(decision_values=False), R.svm("y ~ .", problem(30)).fitted)
    with pytest.raises(R.RexactError, match=r"Call fit\.decision_values"):
        fit.predict(decision_values=True)
