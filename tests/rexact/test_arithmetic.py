import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import r


def test_sums_agree_to_the_last_bit():
    rng = np.random.default_rng(1)
    vectors = rng.normal(size=(500, 700)) * 10.0 ** rng.integers(-3, 4, (500, 700))
    for name in ("sum", "mean", "sd"):
        assert_array_equal([getattr(R, name)(x) for x in vectors], r(f"apply(x, 1, {name})", x=vectors))
    assert_array_equal(R.row_means(vectors), r("rowMeans(x)", x=vectors))
    assert_array_equal(R.col_means(vectors), r("colMeans(x)", x=vectors))
    assert R.sum(vectors) == r("sum(x)", x=vectors)


def test_the_mean_of_integers():
    vectors = np.random.default_rng(2).integers(-(10**9), 10**9, (3000, 7), dtype=np.int32)
    assert_array_equal([R.mean(x) for x in vectors], r("apply(x, 1, mean)", x=vectors))


@pytest.mark.parametrize("x", [[], [2.0], [1.0, math.inf], [1.0, math.nan, 4.0], [1e308, 1e308, -1e308]])
@pytest.mark.parametrize("na_rm", [False, True])
def test_edges(x, na_rm):
    expected = r("sapply(c(sum, mean, sd), function(f) f(x, na.rm = drop))", x=np.array(x), drop=na_rm)
    assert_array_equal([function(x, na_rm=na_rm) for function in (R.sum, R.mean, R.sd)], expected)


@pytest.mark.parametrize(
    "x",
    [[1, None, 3], pd.array([1, None, 3]), pd.Series([1, pd.NA, 3]), np.ma.array([1, 9, 3], mask=[0, 1, 0])],
)
def test_every_kind_of_missing_value(x):
    assert math.isnan(R.sum(x))
    assert R.mean(x, na_rm=True) == 2


@pytest.mark.parametrize("digits", [0, 1, 2, 2.5, 7, 15, -1, -3, 400, -400])
def test_round(digits):
    rng = np.random.default_rng(3)
    spread = rng.normal(size=5000) * 10.0 ** rng.integers(-20, 20, 5000)
    x = np.r_[spread, np.arange(-5000, 5000) / 200, math.inf, math.nan]
    assert_array_equal(R.round(x, digits), r(f"round(x, {digits})", x=x))


def test_round_at_every_magnitude():
    rng = np.random.default_rng(4)
    exponents = rng.integers(-320, 307, 20000)
    x, digits = rng.normal(size=20000) * 10.0**exponents, rng.integers(-2, 17, 20000) - exponents
    assert_array_equal(R.round(x, digits), r("round(x, digits)", x=x, digits=digits))


def test_shapes_and_recycling():
    matrix = np.arange(6).reshape(2, 3) / 7
    before = matrix.copy()
    assert_array_equal(R.round(matrix, [1, 3]), r("round(x, c(1, 3))", x=matrix))
    assert_array_equal(matrix, before)
    assert R.round(0.15, 1) == 0.1
    assert isinstance(R.round(0.15, 1), float)


def test_elementary_functions_agree_to_the_last_bit():
    x = np.random.default_rng(5).random(50000) * 50
    assert_array_equal(R.exp(x), r("exp(x)", x=x))
    assert_array_equal(R.log(x), r("log(x)", x=x))
    for number in (2, 3, 10, 0.5):
        assert_array_equal(R.log(x, number), r(f"log(x, {number})", x=x))
        assert_array_equal(R.power(x, number), r(f"x^{number}", x=x))


def test_powers_of_special_values():
    special = [0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, math.inf, -math.inf, math.nan]
    x, y = np.meshgrid(special, special)
    assert_array_equal(R.power(x, y), r("x^y", x=x, y=y))


@pytest.mark.parametrize(
    "x",
    [
        ["1", "2"],
        [1, None, "2"],
        pd.Categorical([1, 2]),
        [1j],
        pd.Series([np.ones(2), np.ones(3)]),
        [[1], [2, 3]],
    ],
)
def test_only_numbers_are_taken(x):
    with pytest.raises(R.RexactError, match="x must hold numbers"):
        R.mean(x)


def test_log_recycles_its_base():
    x, base = np.array([1000, 8, 0.3, 1e15, 7, 0]), np.array([10, 2, 3])
    assert_array_equal(R.log(x, base), r("log(x, base)", x=x, base=base))
    assert R.log(1000, np.int32(10)) == 3


def test_digits_that_round_to_zero_spare_a_large_number():
    x = np.array([4304599177784849.5, 430459917778484.5, 2.5, -3.5, 0.3])
    for digits in (0, 0.25, -0.25):
        assert_array_equal(R.round(x, digits), r("round(x, digits)", x=x, digits=digits))
