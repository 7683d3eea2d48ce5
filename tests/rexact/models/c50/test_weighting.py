import numpy as np
import pandas as pd
import pytest

import rexact as R
from c50_cases import assert_same_as_r, generated, with_missing


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("missing", [False, True])
@pytest.mark.parametrize("given", ["weights", "costs", "weights costs"])
@pytest.mark.parametrize("trials", [1, 7])
def test_weights_and_costs(classes, missing, given, trials):
    rng = np.random.default_rng(classes + trials)
    data = generated(classes * trials, 300, classes)
    options = {"weights": rng.uniform(0.1, 4, 300), "costs": rng.uniform(0.5, 6, (classes, classes))}
    chosen = {name: options[name] for name in given.split()}
    assert_same_as_r(with_missing(data, trials) if missing else data, trials, **chosen)


@pytest.mark.parametrize("costs", [None, np.array([[0, 3.0], [1, 0]])])
def test_tiny_and_unusable_weights(costs):
    weights = np.random.default_rng(1).exponential(size=300) ** 4
    weights[:30] = [0, -1, np.nan] * 10
    assert_same_as_r(generated(1, 300), 5, weights, costs)


def test_costs_lower_the_weight_at_which_rows_are_trimmed():
    data = generated(1, 4100, 2, ["smooth", "tied", "factor"])
    assert_same_as_r(data, 10, costs=np.array([[0, 3.0], [1, 0]]))


DATA = generated(5, 200, 3, ["smooth", "tied", "factor"])
COSTS = pd.DataFrame([[0, 5, 1], [1, 0, 2], [7, 1, 0]], DATA.y.cat.categories, DATA.y.cat.categories)


def test_the_columns_of_a_table_of_costs_name_both_axes():
    expected = R.c50("y ~ .", DATA, costs=COSTS.to_numpy().tolist()).summary()
    assert expected != R.c50("y ~ .", DATA).summary()
    turned = COSTS.iloc[[2, 0, 1], [2, 0, 1]]
    assert R.c50("y ~ .", DATA, costs=turned).summary() == expected
    with pytest.warns(UserWarning, match="order of its columns"):
        assert R.c50("y ~ .", DATA, costs=turned.set_axis(COSTS.index)).summary() == expected


def test_only_costs_above_1_rule_out_probabilities():
    with pytest.raises(R.RexactError, match="no probabilities"):
        R.c50("y ~ .", DATA, costs=COSTS).predict(DATA, "prob")
    assert_same_as_r(DATA, costs=COSTS.to_numpy() / 10)


def test_weights_too_far_apart_to_be_exact_are_warned_of():
    with pytest.warns(R.RexactWarning, match="12 orders of magnitude"):
        R.c50("y ~ .", generated(1, 300), weights=np.logspace(-13, 0, 300))


def test_weights_may_name_a_column_and_follow_the_subset():
    data, rows = DATA.assign(w=np.arange(200) % 5 + 1), np.arange(50, 170)
    fit = R.c50("y ~ x0 + x1 + x2", data, weights="w", subset=rows)
    assert fit.summary() == R.c50("y ~ .", DATA.iloc[rows], weights=data.w[rows]).summary()
