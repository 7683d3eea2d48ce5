import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only

# A set of parameters for each branch of each algorithm.
REGIMES = {
    "rexp": [(1,), (0.3,)],
    "rgamma": [(0.001, 1), (0.4, 3), (1, 1), (2.5, 0.7), (7, 2), (300, 1)],
    "rchisq": [(1,), (9.5,), (3, 2), (0, 40)],
    "rt": [(0.5,), (7,), (4, 0), (4, 1.5)],
    "rf": [(1, 1), (5, 30), (3, 8, 2)],
    "rbeta": [(2, 5), (30, 1.2), (1, 1), (0.5, 4), (3, 0.2), (0.002, 0.001), (2, 3, 1)],
    "rbinom": [(1, 0.3), (1, 0.8), (20, 0.5), (10**6, 1e-5), (70, 0.45), (5000, 0.9), (2e9, 0.4)],
    "rpois": [(0.01,), (3,), (9.99,), (10,), (47.3,), (1e6,), (1e12,)],
    "rgeom": [(0.7,), (0.01,)],
    "rnbinom": [(3, 0.4), (0.2, 0.01)],
    "rhyper": [(10, 7, 8), (3, 900, 700), (100, 80, 50), (60, 200, 220), (5000, 9000, 3000), (1e9, 2e9, 1e6)],
    "rlnorm": [(1, 0.5)],
    "rweibull": [(0.7, 3)],
    "rlogis": [(1, 2)],
    "rcauchy": [(1, 2)],
}
EDGES = [-np.inf, -1, 0, 0.5, 1, 3, np.inf, np.nan]


def call_in_r(name, n, parameters):
    names = "abc"[: len(parameters)]
    values = {each: np.array(value, float, ndmin=1) for each, value in zip(names, parameters, strict=True)}
    return r(f"as.double({name}({n}, {', '.join(names)}))", **values)


@pytest.mark.parametrize("kind", ["Mersenne-Twister", "L'Ecuyer-CMRG"])
@pytest.mark.parametrize("name", REGIMES)
def test_each_regime(name, kind):
    seed_both(11, kind=kind)
    for parameters in REGIMES[name]:
        assert_array_equal(
            getattr(R, name)(30000, *parameters), call_in_r(name, 30000, parameters), parameters
        )
        assert_same_stream()


@pytest.mark.parametrize("name", REGIMES)
def test_parameters_that_change_from_draw_to_draw(name):
    seed_both(12)
    alike = [each for each in REGIMES[name] if len(each) == len(REGIMES[name][0])]
    vectors = np.array(alike)[np.random.default_rng(1).integers(len(alike), size=50)].T
    assert_array_equal(getattr(R, name)(5000, *vectors), call_in_r(name, 5000, vectors))
    assert_same_stream()


@pytest.mark.parametrize("name", [*REGIMES, "runif", "rnorm"])
def test_edges_give_rs_value_or_an_error_where_it_gives_nan(name):
    count = len(REGIMES.get(name, [(0, 1)])[0])
    grid = np.array(list(itertools.product(EDGES, repeat=count)))
    code = f"apply(grid, 1, \\(p) {{ set.seed(1); c(do.call({name}, c(1, as.list(p))), runif(1)) }})"
    seed_both(1)
    for parameters, (value, following) in zip(grid, r(code, grid=grid).T, strict=True):
        R.set_seed(1)
        if np.isnan(value):
            with pytest.raises(R.RexactError, match="draw 0 has"):
                getattr(R, name)(1, *parameters)
        else:
            assert (getattr(R, name)(1, *parameters)[0], R.runif(1)[0]) == (value, following), parameters


@pytest.mark.parametrize(
    "name", ["runif", "rnorm", "rlnorm", "rlogis", "rcauchy", "rweibull", "rbinom", "rpois", "rhyper"]
)
def test_the_ways_for_many_draws_change_nothing(name):
    def outcome(parameters):
        rng = R.Rng(1)
        try:
            return getattr(R, name)(2101, *parameters, rng=rng).tolist(), rng.random_seed.tolist()
        except R.RexactError as error:
            return str(error)

    regimes = REGIMES.get(name, [(0, 1)])
    for parameters in (*regimes, *itertools.product([*EDGES, 0.9, 7.5], repeat=len(regimes[0]))):
        quick = outcome(parameters)
        with exact_paths_only():
            assert outcome(parameters) == quick, parameters


def test_the_other_ways_to_give_parameters():
    seed_both(3)
    assert_array_equal(R.rgamma(50, [2, 0.5], scale=[1, 2, 3]), r("rgamma(50, c(2, 0.5), scale = 1:3)"))
    assert_array_equal(
        R.rnbinom(900, [2, np.inf], mu=[0, 4, 50]), r("rnbinom(900, c(2, Inf), mu = c(0, 4, 50))")
    )
    assert_array_equal(R.rexp([5, 5, 5]), r("rexp(c(5, 5, 5))"))
    assert_array_equal(R.rbinom(40, [3e9, 5, 2**31 - 1], 0.3), r("rbinom(40, c(3e9, 5, 2^31 - 1), 0.3)"))
    assert_same_stream()
    assert R.rpois(2, 3).dtype == np.int64
    assert R.rpois(2, 1e30).min() > 1e29


@pytest.mark.parametrize("prob", [[0.2, 0.3, 0.5], [1], [0, 3, 0, 1, 0], np.arange(100) % 7])
def test_multinomial(prob):
    seed_both(4)
    for size in (0, 1, 12.7, 5000):
        assert_array_equal(R.rmultinom(300, size, prob), r(f"rmultinom(300, {size}, p)", p=np.array(prob)))
    assert_same_stream()


@pytest.mark.parametrize("variables", [1, 2, 3, 8])
def test_multivariate_normal(variables):
    seed_both(5)
    mu = np.arange(variables, dtype=float)
    noise = np.random.default_rng(variables).normal(size=(variables, 20))
    for sigma, n in itertools.product((noise @ noise.T, np.eye(variables), 0.5 + np.eye(variables)), (1, 40)):
        expected = r(f"MASS::mvrnorm({n}, as.vector(mu), sigma)", mu=mu, sigma=sigma)
        assert_allclose(R.mvrnorm(n, mu, sigma), expected, rtol=0, atol=1e-13)
    assert_same_stream()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.rexp(3, [1, -2]), "rate must be positive: draw 1"),
        (lambda: R.rexp((2, 3)), "n must be a number"),
        (lambda: R.rgamma(1, 2, 1, 1), "not both"),
        (lambda: R.rnbinom(1, 2), "exactly one"),
        (lambda: R.rpois(1, lam=2), "Did you mean lambda_"),
        (lambda: R.rhyper(1, 3e9, 5, 2), "supports counts up to"),
        (lambda: R.mvrnorm(1, [0, 0], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: R.mvrnorm(1, [0, 0], np.eye(3)), "2 by 2"),
        (lambda: R.mvrnorm(5, [0], [[1]], empirical=True), "does not support empirical"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
