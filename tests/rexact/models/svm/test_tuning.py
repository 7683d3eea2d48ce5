import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both

RANGES = {"cost": [10, 0.1, 1], "gamma": [0.5, 0.05]}
R_RANGES = "list(cost = c(10, 0.1, 1), gamma = c(0.5, 0.05))"


def assert_same_search(search, call, data):
    expected = r(
        f"""library(e1071); search <- {call}
        list(table = search$performances, best = unlist(search$best.parameters),
             error = search$best.performance, coefs = search$best.model$coefs,
             rows = unname(search$train.ind))""",
        d=data,
    )
    assert_same_stream()
    assert list(search.performances) == list(expected["table"])
    assert_allclose(search.performances, expected["table"], rtol=1e-12)
    assert_array_equal(list(search.best_parameters.values()), expected["best"])
    assert_allclose(search.best_performance, expected["error"], rtol=1e-12)
    assert_array_equal(search.best_model.coefs, expected["coefs"])
    for found, rows in zip(search.train_ind, expected["rows"], strict=True):
        assert_array_equal(found + 1, rows)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    ("sampler", "control"),
    [
        ("Rounding", {}),
        ("Rejection", {}),
        ("Rejection", {"cross": 3}),
        ("Rejection", {"sampling": "fix", "fix": 0.55}),
        ("Rejection", {"sampling": "boot", "nboot": 3}),
    ],
    ids=str,
)
def test_every_way_to_resample(problem, in_r, classes, sampler, control):
    data = problem(47, classes)
    seed_both(3, sampler)
    search = R.tune(R.svm, "y ~ .", data, ranges=RANGES, tunecontrol=R.tune_control(**control))
    r_control = f"tune.control({in_r(control).removeprefix(', ')})"
    assert_same_search(
        search, f"tune(svm, y ~ ., data = d, ranges = {R_RANGES}, tunecontrol = {r_control})", data
    )


def test_x_and_y_with_a_fixed_option(problem):
    data = problem(40, classes=2)
    seed_both(4)
    search = R.tune("svm", data[["a", "b"]], data.y, ranges=RANGES, kernel="sigmoid")
    assert_same_search(search, f"tune(svm, d[1:2], d$y, ranges = {R_RANGES}, kernel = 'sigmoid')", data)


def test_tune_svm_with_incomplete_rows_and_fits_that_draw(problem):
    data = problem(60, classes=3)
    data.loc[[3, 8], "a"] = np.nan
    seed_both(5)
    search = R.tune_svm("y ~ .", data=data, cost=2.0 ** np.arange(2), gamma=0.2, probability=True, cross=2)
    call = "tune.svm(y ~ ., data = d, cost = 2^(0:1), gamma = 0.2, probability = TRUE, cross = 2)"
    assert_same_search(search, call, data)


def test_ranges_of_names_and_no_ranges(problem):
    data = problem(40)
    search = R.tune(R.svm, "y ~ .", data, ranges={"kernel": ["linear", "radial"]}, rng=R.Rng(1))
    plain = R.tune(R.svm, "y ~ .", data, rng=R.Rng(1))
    assert search.performances.set_index("kernel").error["radial"] == plain.best_performance
    assert search.best_model.kernel == search.best_parameters["kernel"]
    assert "best of 2" in repr(search)


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (9, {}, "10 folds need as many rows"),
        (30, {"ranges": {"cost": []}}, "range of cost is empty"),
        (30, {"ranges": {"cost": [1]}, "cost": 2}, "both a range and a fixed value"),
        (30, {"ranges": {"gama": [0.1]}}, "Did you mean gamma"),
        (30, {"type": "one"}, "response of True and False"),
        (30, {"validation_x": [1]}, "does not support validation_x"),
        (30, {"tunecontrol": {"cross": 5}}, "must come from tune_control"),
        (30, {"tunecontrol": R.tune_control(sampling="fix", fix=0.01)}, "too few rows"),
    ],
)
def test_bad_input(problem, rows, arguments, message):
    with pytest.raises(R.RexactError, match=message):
        R.tune(R.svm, "y ~ .", problem(rows), **arguments)


def test_what_is_not_ported_is_named(problem):
    with pytest.raises(R.NotPortedError, match="not lm"):
        R.tune(R.lm, "y ~ .", problem(30))
    with pytest.raises(R.NotPortedError, match="nrepeat"):
        R.tune_control(nrepeat=2)


def test_options_at_rs_defaults_are_accepted():
    assert (
        R.tune_control(nrepeat=1, random=False, sampling_aggregate=R.mean, error_fun=None) == R.tune_control()
    )


@pytest.mark.parametrize(("kind", "classes"), [("nu-c", 2), ("nu-r", 0), ("one", 0)])
def test_a_range_of_nu(problem, kind, classes):
    data = problem(60, classes)
    x, y = data[["a", "b", "c"]], data.y > -0.5 if kind == "one" else data.y
    seed_both(8)
    search = R.tune_svm(x, y, type=kind, nu=[0.2, 0.6], gamma=[0.1, 1])
    call = f"tune.svm(d[1:3], d$y, type = '{kind}', nu = c(0.2, 0.6), gamma = c(0.1, 1))"
    expected = r(f"library(e1071); {call}$performances", d=x.assign(y=y))
    assert list(search.performances) == list(expected)
    np.testing.assert_allclose(search.performances, expected, rtol=1e-10)


@pytest.mark.parametrize("sampling", ["cross", "fix", "bootstrap"])
@pytest.mark.parametrize("ranges", [{}, {"gamma": [0.1, 1], "cost": [1, 20]}], ids=str)
def test_the_summary_reads_as_rs(problem, in_r, sampling, ranges):
    data = problem(40, 2)
    seed_both(9)
    found = R.tune_svm("y ~ .", data, **ranges, tunecontrol=R.tune_control(sampling=sampling)).summary()
    call = f"tune.svm(y ~ ., data = d{in_r(ranges)}, tunecontrol = tune.control(sampling = '{sampling}'))"
    lines = r(f"library(e1071); options(useFancyQuotes = FALSE); capture.output(summary({call}))", d=data)

    def without_row_numbers(lines):
        return " ".join(line.lstrip("0123456789") for line in lines).split()

    assert without_row_numbers(found.splitlines()) == without_row_numbers(lines)


def test_the_plot_has_a_line_for_each_setting_of_the_other_options(problem):
    search = R.tune(
        R.svm, "y ~ .", problem(30), ranges={"kernel": ["linear", "radial"], "cost": [10, 0.1, 1]}
    )
    ax = search.plot(Figure().subplots())
    assert (ax.get_xlabel(), ax.get_xscale()) == ("cost", "log")
    assert [line.get_label() for line in ax.lines] == ["kernel = linear", "kernel = radial"]
    radial = search.performances.query("kernel == 'radial'").sort_values("cost")
    np.testing.assert_array_equal(ax.lines[1].get_xydata(), radial[["cost", "error"]])


def test_a_plot_of_settings_that_are_not_numbers(problem):
    search = R.tune_svm("y ~ .", problem(30, 2), class_weights=[{"k0": 2}, "inverse"])
    assert list(search.plot(Figure().subplots()).lines[0].get_xdata()) == ["{'k0': 2}", "inverse"]
    with pytest.raises(R.RexactError, match="no ranges"):
        R.tune_svm("y ~ .", problem(30)).plot()


def test_held_out_rows_are_read_as_new_data(problem):
    data, formula = problem(50), "y ~ I(a - mean(a)) + scale(b)"
    seed_both(6)
    search = R.tune(R.svm, formula, data, ranges=RANGES)
    assert_same_search(search, f"tune(svm, {formula}, data = d, ranges = {R_RANGES})", data)


def test_options_that_scripts_pass_through_to_svm(problem):
    data = problem(40, classes=2)
    data.loc[5, "a"] = np.nan
    seed_both(7)
    search = R.tune(R.svm, "y ~ .", data, ranges=RANGES, na_action="omit", decision_values=True)
    call = f"tune(svm, y ~ ., data = d, ranges = {R_RANGES}, na.action = na.omit, decision.values = TRUE)"
    assert_same_search(search, call, data)
    with pytest.raises(R.RexactError, match="missing"):
        R.tune(R.svm, "y ~ .", data, na_action="fail")
