import numpy as np
import pandas as pd
import pytest

import rexact as R
from oracle import assert_same_stream, r, seed_both

_rng = np.random.default_rng(1)
OUTCOMES = {
    "levels out of order": pd.Categorical(_rng.choice(["b", "C", "a"], 53), ["b", "unused", "a", "C"]),
    "all levels used": pd.Categorical(_rng.choice(["b", "C", "a"], 40), ["b", "a", "C"]),
    "rare classes": np.array(["x"] * 20 + ["Y"] * 3 + ["z"]),
    "logical": _rng.random(30) < 0.3,
    "signed": _rng.normal(size=101),
    "whole": np.arange(1, 1001),
    "tied": _rng.integers(0, 4, 60) * 0.1,
    "close": 1000 + _rng.random(40) / 100,
    "closer than labels": 1 + _rng.random(40) * 1e-13,
    "exponents": _rng.lognormal(0, 12, 70),
    "constant": np.full(12, 5.0),
    "few": np.array([3.0, 1.0, 2.0, 8.0]),
}


def assert_same_rows(ours, theirs):
    assert list(ours) == list(theirs)
    for name, rows in ours.items():
        np.testing.assert_array_equal(rows + 1, theirs[name])


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("y", OUTCOMES.values(), ids=OUTCOMES)
def test_resamples_are_those_of_caret(y, sample_kind):
    seed_both(7, sample_kind)
    calls = {
        "createFolds(y)": lambda: R.create_folds(y),
        "createFolds(y, 3, returnTrain = TRUE)": lambda: R.create_folds(y, 3, return_train=True),
        "createMultiFolds(y, 3, 10)": lambda: R.create_multi_folds(y, 3, 10),
        "createDataPartition(y)": lambda: R.create_data_partition(y),
        "createDataPartition(y, 2, 0.7, groups = 3)": lambda: R.create_data_partition(y, 2, 0.7, groups=3),
        "createResample(y, 11)": lambda: R.create_resample(y, 11),
    }
    for code, call in calls.items():
        assert_same_rows(call(), r(f"y <- d$y; caret::{code}", d=pd.DataFrame({"y": y})))
        assert_same_stream()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("createFolds", R.create_folds),
        ("createDataPartition", R.create_data_partition),
        ("createResample", R.create_resample),
    ],
)
def test_arrays_in_place_of_lists(name, function):
    seed_both(2)
    y = OUTCOMES["signed"]
    expected = r(f"caret::{name}(as.vector(y), 4, list = FALSE)", y=y)
    np.testing.assert_array_equal(function(y, 4, list=False) + 1, expected)


def test_a_single_partition_indexes_a_table():
    table = pd.DataFrame({"y": OUTCOMES["whole"]})
    assert len(table.iloc[R.create_data_partition(table.y, p=0.8, list=False)]) == 800


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.create_folds([1.0, np.nan, 2.0]), "missing"),
        (lambda: R.create_folds([]), "two rows"),
        (lambda: R.create_folds([1, 2, 3], k=0), "k must"),
        (lambda: R.create_data_partition([1, 2, 3], p=75), "p must"),
        (lambda: R.create_data_partition([1, 2, 3], times=0), "times must"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
