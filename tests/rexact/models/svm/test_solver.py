import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.svm import SVC

import rexact as R
from oracle import r
from rexact.exact_paths import exact_paths_only
from rexact.kernels.svm.functions import RADIAL, SIGMOID, KernelFunction
from rexact.models.svm.decision import DecisionFunction
from rexact.models.svm.solver import Solver

GAUSSIAN = KernelFunction(RADIAL, 0.3, 0.0, 3)


def ring(rows):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 4))
    return x, np.square(x).sum(axis=1) + rng.normal(size=rows) < 3.4, rng


@pytest.mark.parametrize("shrinking", [True, False])
@pytest.mark.parametrize("cache_mb", [0, 0.3, 400])
def test_refits_with_row_costs_match_scikit_learn_whatever_the_cache(shrinking, cache_mb):
    x, first, rng = ring(600)
    solver = Solver(x, GAUSSIAN, shrinking=shrinking, cache_mb=cache_mb)
    for _ in range(3):
        costs = rng.lognormal(1, 1.5, len(x))
        function = solver.classify(first, costs)
        expected = SVC(gamma=0.3, shrinking=shrinking).fit(x, ~first, sample_weight=costs)
        assert_array_equal(function.index, expected.support_)
        assert_array_equal(function.coefs, -expected.dual_coef_.T)
        assert_array_equal(solver.training_votes(function), ~expected.predict(x))


def test_a_row_of_no_cost_takes_no_part():
    x, first, rng = ring(200)
    kept = rng.random(len(x)) < 0.7
    with_zeros = Solver(x, GAUSSIAN, shrinking=False).classify(first, kept * 2.0)
    without = Solver(x[kept], GAUSSIAN, shrinking=False).classify(first[kept], np.full(kept.sum(), 2.0))
    assert_array_equal(with_zeros.coefs, without.coefs)
    assert_array_equal(with_zeros.rho, without.rho)


@pytest.mark.parametrize("response", ["c(y)", "factor(y)"])
def test_a_fit_that_outgrows_the_cache_and_pauses_matches_r(response):
    x, first, _ = ring(3000)
    x = np.hstack([x] * 8)
    kind = "eps" if response == "c(y)" else "C"
    fit = R.svm(x, first * 1.0, type=kind, cost=100 if kind == "C" else 5, cachesize=48)
    code = f"e1071::svm(x, {response}, cost = {fit.cost}, cachesize = 200, fitted = FALSE)$coefs"
    assert_array_equal(fit.coefs, r(code, x=x, y=first * 1.0))


def test_the_limit_of_steps_gives_rs_unfinished_solution():
    x, first, _ = ring(14)
    with pytest.warns(UserWarning, match="limit of steps"):
        fit = R.svm(x * 1000, first, type="C", kernel="linear", cost=1000, scale=False)
    code = "e1071::svm(x, factor(y), kernel = 'linear', cost = 1000, scale = FALSE)$coefs"
    assert_array_equal(fit.coefs, r(code, x=x * 1000, y=first * 1.0))


def test_kernel_values_midway_between_two_singles_round_as_in_r():
    singles = np.random.default_rng(1).uniform(0.05, 0.9, 150).astype(np.float32)
    midpoints = (singles.astype(float) + np.nextafter(singles, 1)) / 2
    gammas = -np.log(midpoints)
    x, y = np.array([[0.0], [1.0]]), np.array([True, False])
    found = [
        Solver(x, KernelFunction(RADIAL, gamma, 0.0, 3)).classify(y, np.full(2, 99.0)).coefs[0, 0]
        for gamma in gammas
    ]
    code = "sapply(gammas, \\(g) e1071::svm(x, factor(1:2), gamma = g, cost = 99, scale = FALSE)$coefs[1])"
    assert_array_equal(found, r(code, x=x, gammas=gammas))


@pytest.mark.parametrize(("kind", "function"), [(RADIAL, lambda z: math.exp(-z * z)), (SIGMOID, math.tanh)])
def test_a_decision_on_the_boundary_uses_the_c_librarys_value(kind, function):
    vector = np.array([[float(kind == SIGMOID)]])
    for z in np.random.default_rng(1).normal(0, 2, 300):
        rho = np.array([function(z)])
        decision = DecisionFunction(
            KernelFunction(kind, 1.0, 0.0, 3), vector, np.array([0]), np.ones((1, 1)), np.array([1]), rho
        )
        assert decision.decision_values(np.array([[z]])) == 0


@pytest.mark.parametrize("kernel", ["linear", "radial", "sigmoid"])
@pytest.mark.parametrize(("rows", "classes"), [(8, 2), (32, 0), (64, 2), (65, 2), (300, 0), (300, 5)])
def test_the_shortcuts_change_nothing(problem, kernel, rows, classes):
    data = problem(rows, classes, tied=rows < 300)
    quick = R.svm("y ~ a + b + f", data, kernel=kernel, cost=30)
    with exact_paths_only():
        exact = R.svm("y ~ a + b + f", data, kernel=kernel, cost=30)
    assert_array_equal(quick.coefs, exact.coefs)
    assert_array_equal(quick.rho, exact.rho)
    assert_array_equal(quick.decision_values() > 0, exact.decision_values() > 0)


def test_threads_change_nothing(problem):
    data = problem(3300, classes=3)
    try:
        R.set_threads(1)
        alone = R.svm("y ~ .", data).decision_values()
        R.set_threads(3)
        assert_array_equal(R.svm("y ~ .", data).decision_values(), alone)
    finally:
        R.set_threads(None)


@pytest.mark.parametrize("classes", [0, 2])
def test_a_long_end_among_few_variables(problem, classes):
    data = problem(40, classes)
    fit = R.svm("y ~ a + b", data, kernel="linear", cost=1e4)
    expected = r("with(e1071::svm(y ~ a + b, d, kernel = 'linear', cost = 1e4), c(coefs, rho))", d=data)
    np.testing.assert_array_equal([*fit.coefs[:, 0], *fit.rho], expected)
