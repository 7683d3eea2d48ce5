"""The fast paths against R's own way, on more and larger problems than R has time for."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from forest_cases import COLUMN_KINDS, RESPONSE_KINDS, assert_same_forest, problem
from rexact.exact_paths import exact_paths_only

pytestmark = pytest.mark.filterwarnings("ignore:The response has five or fewer")


def assert_same_both_ways(data, **options):
    streams = R.Rng(1), R.Rng(1)
    fast = R.random_forest("y ~ .", data, ntree=4, rng=streams[0], **options)
    with exact_paths_only():
        exact = R.random_forest("y ~ .", data, ntree=4, rng=streams[1], **options)
    for k in range(4):
        assert_array_equal(fast.get_tree(k), exact.get_tree(k))
    assert_array_equal(streams[0].random_seed, streams[1].random_seed)
    assert_allclose(fast.importance(), exact.importance(), rtol=1e-11)


def some_columns(rng):
    return ["rounded", *rng.choice(list(COLUMN_KINDS), 5)]


@pytest.mark.parametrize("response", RESPONSE_KINDS)
def test_regressions(response):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        assert_same_both_ways(problem(seed, rng.integers(60, 2000), some_columns(rng), response))


@pytest.mark.parametrize("classes", [2, 3, 7, 20])
def test_classifications(classes):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        sizes = rng.integers(30, 1600 // classes, classes)
        classwt = rng.random(classes) if seed % 3 == 0 else None
        assert_same_both_ways(problem(seed, sizes.sum(), some_columns(rng), sizes), classwt=classwt)


@pytest.mark.parametrize("classwt", [[1, 1, 1, 1], [0.3, 1, 2, 0.01]])
@pytest.mark.parametrize("column", ["many_levels", "most_levels"])
def test_random_sets_of_levels_are_rs_either_way(column, classwt):
    data = problem(5, 300, [column, "rounded"], [50, 70, 80, 100])
    assert_same_forest(data, classwt=classwt)
    with exact_paths_only():
        assert_same_forest(data, classwt=classwt)
