import numpy as np
import pandas as pd
import pytest

import rexact as R
from c50_cases import KINDS, assert_same_as_r, generated, with_missing
from oracle import r
from rexact.models.c50.builder import Builder


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("classes", "trials"), [(2, 1), (3, 6)])
def test_each_kind_of_predictor_with_missing_values(kind, classes, trials):
    assert_same_as_r(with_missing(generated(trials, 300, classes, [kind] * 4), trials, (0.05, 0.4)), trials)


@pytest.mark.parametrize("seed", range(8))
def test_weights_drift_through_pruning_and_boosting(seed):
    assert_same_as_r(with_missing(generated(seed, 500, 2 + seed % 2), seed), 8, cf=[0.25, 0.7][seed // 4])


@pytest.mark.parametrize(
    ("name", "response"),
    [("PimaIndiansDiabetes2", "diabetes"), ("HouseVotes84", "Class"), ("Soybean", "Class")],
)
def test_real_data(name, response):
    data = r(f"get(data({name}, package = 'mlbench', envir = environment()))").reset_index(drop=True)
    assert_same_as_r(data.drop(columns=response).assign(y=data[response]), 5)


def test_rows_without_a_class_are_dropped():
    data = with_missing(generated(1, 300), 1)
    assert_same_as_r(data.assign(y=data.y.mask(data.index % 7 == 0)), 3)


def test_values_that_are_missing_only_in_new_data():
    data = generated(2, 300, 3)
    new = with_missing(data, 2)
    expected = r("predict(C50::C5.0(y ~ ., d, trials = 4), new, type = 'prob')", d=data, new=new)
    np.testing.assert_array_equal(R.c50("y ~ .", data, 4).predict(new, "prob"), expected)


def test_a_column_without_values_and_strings_with_one():
    data = generated(3, 100, kinds=["smooth", "factor"])
    assert_same_as_r(data.assign(x2=np.nan, x3=pd.Series(["only", None] * 50)), 3)


def test_light_rows_skip_a_large_test_of_many_branches():
    assert_same_as_r(with_missing(generated(1, 2500, 4, ["many", "many", "smooth", "many"]), 1, [0.65]), 2)


@pytest.mark.parametrize("levels", [9, 10])
def test_ten_branches_are_many(levels):
    rng = np.random.default_rng(levels)
    codes = rng.integers(0, [12, levels], (6000, 2))
    # Each level has a class of its own, so that none is grouped with another.
    y = np.where(rng.random(6000) < 0.6, codes[:, 0], codes[:, 1])
    columns = {"a": codes[:, 0], "b": codes[:, 1], "y": y}
    data = pd.DataFrame(
        {name: pd.Categorical([f"l{code}" for code in column]) for name, column in columns.items()}
    )
    assert_same_as_r(with_missing(data, 1, [0.55]), 2)


def test_a_tree_that_outgrows_its_room_starts_again_from_the_same_weights(monkeypatch):
    allocate, rooms = Builder._allocate_trees, []

    def allocate_little_at_first(builder, room):
        rooms.append(room if rooms else 12)
        allocate(builder, rooms[-1])

    monkeypatch.setattr(Builder, "_allocate_trees", allocate_little_at_first)
    assert_same_as_r(with_missing(generated(1, 500, 3, ["smooth", "tied", "factor"]), 1, [0.3]))
    assert len(rooms) > 2


def test_rows_are_trimmed_on_large_data():
    assert_same_as_r(with_missing(generated(1, 4100, 2, ["smooth", "tied", "factor"]), 1, [0.05]), 12)


def test_incomplete_rows_can_be_omitted():
    data = with_missing(generated(4, 200, kinds=["smooth", "tied", "factor"]), 4, [0.1])
    assert R.c50("y ~ .", data, na_action="omit").summary() == R.c50("y ~ .", data.dropna()).summary()
