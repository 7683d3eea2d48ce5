import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from forest_cases import COLUMN_KINDS, RESPONSE_KINDS, assert_same_forest, problem
from oracle import assert_same_stream, r, seed_both

pytestmark = pytest.mark.filterwarnings("ignore::rexact.RexactWarning")  # test_display.py tests them

MIXED = ["continuous", "rounded", "few_levels", "binary", "many_levels", "constant"]


@pytest.mark.parametrize("response", ["continuous", "integer"])
@pytest.mark.parametrize("kind", COLUMN_KINDS)
def test_every_kind_of_predictor(kind, response):
    assert_same_forest(problem(1, 150, [kind, "rounded", kind], response), mtry=2)


@pytest.mark.parametrize("response", RESPONSE_KINDS)
@pytest.mark.parametrize("rows", [9, 200])
def test_every_kind_of_response(response, rows):
    assert_same_forest(problem(2, rows, MIXED, response), mtry=4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"importance": False},
        {"mtry": 2.5},
        {"mtry": 3.5},
        {"mtry": 0},
        {"mtry": 99},
        {"replace": False},
        {"replace": False, "sampsize": 120},
        {"sampsize": 30},
        {"sampsize": 1},
        {"nodesize": 1},
        {"nodesize": 500},
        {"maxnodes": 1},
        {"maxnodes": 7},
        {"n_perm": 3},
        {"weights": np.arange(120) % 7 / 3 + 0.1},
        {"weights": np.arange(120) % 7 / 3 + 0.1, "replace": False},
    ],
    ids=lambda options: ",".join(options),
)
def test_options(options):
    assert_same_forest(problem(3, 120, MIXED), **options)


def test_many_rows():
    assert_same_forest(problem(4, 5000, ["continuous", "finely_rounded", "most_levels"]), ntree=2, mtry=2)


def test_more_than_64_predictors():
    assert_same_forest(problem(5, 60, ["rounded"] * 70))


def test_trees_in_several_batches(monkeypatch):
    monkeypatch.setattr("rexact.models.forest.growing._BATCH_WORK", 5000)
    assert_same_forest(problem(6, 80, MIXED), ntree=10)


def test_one_sided_splits_are_kept():
    data = problem(7, 200, ["counts", "continuous", "few_levels"], "steps")
    assert_same_forest(data, ntree=30, mtry=2)
    # Such a split can lie outside the range of its predictor.
    R.set_seed(1)
    fit = R.random_forest("y ~ counts0 + shifted", data.assign(shifted=data["continuous1"] + 50), mtry=2)
    trees = [fit.get_tree(k) for k in range(50)]
    assert any(((tree["split var"] == 2) & (tree["split point"] < 40)).any() for tree in trees)


def test_mtcars_with_the_defaults():
    seed_both(1)
    expected = r("""
        fit <- randomForest::randomForest(mpg ~ ., mtcars, importance = TRUE)
        list(rsq = fit$rsq, mse = fit$mse[500], sd = fit$importanceSD, used = randomForest::varUsed(fit),
             leaves = randomForest::treesize(fit), tree = randomForest::getTree(fit, 7),
             importance = as.data.frame(randomForest::importance(fit)))
    """)
    fit = R.random_forest("mpg ~ .", r("mtcars"), importance=True)
    assert_same_stream()
    assert fit.oob_error == expected["mse"]
    assert_allclose(fit.rsq, expected["rsq"], rtol=1e-13)
    assert_array_equal(fit.importance_sd["%IncMSE"], expected["sd"])
    assert_array_equal(fit.var_used(), expected["used"])
    assert_array_equal(fit.treesize(), expected["leaves"])
    assert fit.importance().columns.tolist() == expected["importance"].columns.tolist()
    assert fit.importance().index.tolist() == expected["importance"].index.tolist()
    assert_allclose(fit.importance(), expected["importance"], rtol=1e-12)
    tree = expected["tree"].copy()
    tree[tree[:, 4] != -1, 5] = np.nan
    assert_array_equal(fit.get_tree(6), tree)
