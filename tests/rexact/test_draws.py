import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both


@pytest.fixture(params=["Rejection", "Rounding"])
def seeded(request):
    seed_both(7, request.param)
    yield
    assert_same_stream()


@pytest.mark.parametrize("seed", [0, 1, -5, 2**31 - 1])
def test_uniforms_and_normals(seed):
    seed_both(seed)
    assert_array_equal(R.runif(2000, -1, 3.3), r("runif(2000, -1, 3.3)"))
    assert_array_equal(R.rnorm(50000, 2, 0.3), r("rnorm(50000, 2, 0.3)"))
    assert_same_stream()


def test_the_farthest_normal_tail():
    # Untempered zeros give the smallest uniform that the generator has.
    seed_both(1)
    r("seed <- .Random.seed; seed[2:5] <- c(1L, 0L, 0L, 0L); assign('.Random.seed', seed, globalenv())")
    rng = R.Rng(1)
    rng.for_drawing()[:4] = [1, 0, 0, 0]
    drawn = R.rnorm(1, rng=rng)
    assert drawn < -8
    assert drawn == r("rnorm(1)")


def test_parameters_are_recycled_and_no_spread_draws_nothing(seeded):
    assert_array_equal(R.runif(20, [1, 2, 3], [3, 7]), r("runif(20, 1:3, c(3, 7))"))
    assert_array_equal(R.rnorm(20.9, [1, np.inf, 3], [0, 2]), r("rnorm(20.9, c(1, Inf, 3), c(0, 2))"))


@pytest.mark.parametrize(
    ("population", "size", "replace"),
    [
        (1, 1, False),
        (5, 0, False),
        (100, 100, False),
        (100, 0.29 * 100, False),
        (5.5, 30, True),
        (2**15, 50, True),
        (2**15 + 1, 50, True),
        (10**7, 300, False),
        (10**7 + 1, 20000, False),
        (2e7 + 0.5, 300, False),
        (2**31, 50, True),
        (3e9 + 0.5, 50, True),
        (1e12, 300, False),
    ],
)
def test_equal_probabilities(seeded, population, size, replace):
    expected = r(f"sample({population!r}, {size!r}, {str(replace).upper()})")
    assert_array_equal(R.sample(population, size, replace) + 1, expected)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("population", [2, 30, 200, 201, 1000])
def test_weights(seeded, population, replace):
    rng = np.random.default_rng(population)
    tied = np.r_[1.0, rng.integers(0, 4, population - 1)]
    for weights in (rng.random(population), rng.random(population) ** 40, np.ones(population), tied):
        for size in (1, int(np.count_nonzero(weights))):
            expected = r(f"sample({population}, {size}, {str(replace).upper()}, weights)", weights=weights)
            assert_array_equal(R.sample(population, size, replace, weights) + 1, expected)


def test_a_weighted_sample_drawn_in_several_calls(seeded):
    weights = np.random.default_rng(1).random(20000)
    assert_array_equal(R.sample(20000, 6000, prob=weights) + 1, r("sample(20000, 6000, prob = w)", w=weights))


def test_elements_keep_their_type(seeded):
    assert list(R.sample(["a", "b", "c"])) == list(r("sample(c('a', 'b', 'c'))"))
    assert_array_equal(R.sample(range(5, 10**9, 5), 3), r("5 * sample(199999999, 3)"))
    series = pd.Series(pd.Categorical(["x", "y", "z"]), index=[7, 8, 9])
    pd.testing.assert_series_equal(R.sample(series), series.iloc[r("sample(3)") - 1])
    assert list(R.sample([1, "a"])) == [[1, "a"][i - 1] for i in r("sample(2)")]


def test_a_stream_of_ones_own_leaves_the_default_alone():
    seed_both(3)
    own = R.sample(50, rng=R.Rng(3))
    assert_same_stream()
    assert_array_equal(own, R.sample(50))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.runif(-1), "n must be a number"),
        (lambda: R.runif(2, 3, 1), "min no greater than max"),
        (lambda: R.runif(2, []), "min is empty"),
        (lambda: R.rnorm(2, sd=-1), "not negative"),
        (lambda: R.rnorm(2, mean="a"), "mean must hold numbers"),
        (lambda: R.sample(3, 4), "4 from 3 without replacement"),
        (lambda: R.sample([], 1, replace=True), "1 from 0"),
        (lambda: R.sample(np.nan), "x must be a number"),
        (lambda: R.sample(np.eye(2)), "number or a vector"),
        (lambda: R.sample(3, prob=[1, 2]), "2 weights for a population of 3"),
        (lambda: R.sample(3, prob=[1, 0, 1]), "2 positive weights"),
        (lambda: R.sample(2, prob=[2, -1]), "not negative"),
        (lambda: R.sample(2, prob=[1, np.nan]), "must be finite"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
