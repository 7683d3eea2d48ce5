import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from forest_cases import COLUMN_KINDS, assert_same_forest, problem
from oracle import assert_same_stream, r, seed_both

MIXED = ["continuous", "rounded", "few_levels", "binary", "many_levels", "constant"]
# R weighs a class of f rows in n by f / n * n / f, which is not always 1.
CLASS_SIZES = {
    "two": [64, 64],
    "two_unevenly_weighed": [105, 49],
    "three": [32, 32, 64],
    "three_unevenly_weighed": [105, 20, 29],
    "four": [32] * 4,
    "six": [16] * 4 + [32] * 2,
}


@pytest.mark.parametrize("name", CLASS_SIZES)
def test_the_class_sizes_are_weighed_as_named(name):
    sizes = np.array(CLASS_SIZES[name])
    assert (sizes / sizes.sum() * sizes.sum() != sizes).any() == name.endswith("weighed")


@pytest.mark.parametrize("name", CLASS_SIZES)
@pytest.mark.parametrize("kind", COLUMN_KINDS)
def test_every_kind_of_predictor(kind, name):
    sizes = CLASS_SIZES[name]
    assert_same_forest(problem(1, sum(sizes), [kind, "rounded", kind], sizes), ntree=6, mtry=2)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"importance": False, "norm_votes": False},
        {"mtry": 6},
        {"replace": False},
        {"sampsize": 3},
        {"sampsize": [10, 20, 5.5]},
        {"sampsize": [30, 20, 5], "replace": False},
        {"sampsize": [20, 30], "strata": np.arange(120) % 2},
        {"nodesize": 10},
        {"nodesize": 500},
        {"maxnodes": 2},
        {"maxnodes": 9},
        {"classwt": [0.1, 0.7, 2.3]},
        {"classwt": [1e-7, 1, 1]},
        {"cutoff": [0.2, 0.4, 0.4]},
        {"weights": np.arange(120) % 7 / 3 + 0.1},
        {"weights": np.arange(120) % 7 / 3 + 0.1, "replace": False},
    ],
    ids=lambda options: ",".join(options),
)
def test_options(options):
    assert_same_forest(problem(2, 120, MIXED, [30, 40, 50]), **options)


@pytest.mark.parametrize("sizes", [[2048, 2048], [3000, 1004], [1000, 1000, 2000]], ids=str)
def test_many_rows(sizes):
    assert_same_forest(problem(3, sum(sizes), ["continuous", "finely_rounded", "counts"], sizes), ntree=2)


@pytest.mark.parametrize("classes", [16, 64])
def test_classes_too_many_to_pack_in_large_nodes(classes):
    assert_same_forest(
        problem(4, 512, ["rounded", "binary", "few_levels"], [512 // classes] * classes), mtry=2
    )


def test_trees_with_no_split_are_grown_again():
    assert_same_forest(problem(5, 40, ["rounded", *["constant"] * 8], [20, 20]), mtry=1)


def test_splits_with_an_empty_side_repeat_up_to_the_limit_on_nodes():
    data = problem(0, 707, ["most_levels"], [290, 417])
    assert_same_forest(data, 0, ntree=2)
    assert R.random_forest("y ~ .", data, ntree=1, rng=R.Rng(0)).treesize() == 708


def test_the_vote_of_an_unlabelled_leaf_goes_to_the_row_before():
    data = problem(381, 700, ["most_levels", "few_levels"], [290, 410])
    options = {"ntree": 40, "mtry": 2, "classwt": [1, 0.7], "cutoff": [0.3, 0.6], "importance": False}
    assert_same_forest(data, 381, **options)
    fit = R.random_forest("y ~ .", data, keep_inbag=True, rng=R.Rng(381), **options)
    assert (fit.oob_times != (fit.inbag == 0).sum(axis=1)).any()


def test_iris_with_the_defaults():
    seed_both(1)
    expected = r("""
        fit <- randomForest::randomForest(Species ~ ., iris, importance = TRUE)
        measure <- function(...) as.data.frame(randomForest::importance(fit, ...))
        list(confusion = as.data.frame(fit$confusion), error = fit$err.rate[500, 1], all = measure(),
             accuracy = measure(type = 1), gini = measure(type = 2), sd = as.data.frame(fit$importanceSD),
             raw = measure(type = 1, class = "virginica", scale = FALSE),
             tree = randomForest::getTree(fit, 3))
    """)
    fit = R.random_forest("Species ~ .", r("iris"), importance=True)
    assert_same_stream()
    assert fit.oob_error == expected["error"]
    assert_array_equal(fit.get_tree(2), expected["tree"])
    tables = {
        "confusion": fit.confusion,
        "all": fit.importance(),
        "accuracy": fit.importance(type=1),
        "gini": fit.importance(type=2),
        "sd": fit.importance_sd,
        "raw": fit.importance(type=1, class_="virginica", scale=False),
    }
    for name, table in tables.items():
        pd.testing.assert_frame_equal(table, expected[name], check_dtype=False, check_exact=True)


def test_tied_votes_use_hidden_draws_that_an_ordinary_draw_discards():
    data = problem(6, 200, ["continuous"] * 5, [100, 100]).assign(y=pd.Categorical(["a", "b"] * 100))
    seed_both(3)
    expected = r(
        """
        fit <- randomForest::randomForest(y ~ ., data, ntree = 2)
        guess <- function(...) as.character(predict(fit, data, ...))
        list(guess(), guess(), runif(1), guess(cutoff = c(0.3, 0.6)),
             unclass(predict(fit, data, type = "vote", norm.votes = FALSE)), guess())
        """,
        data=data,
    )
    fit = R.random_forest("y ~ .", data, ntree=2)
    actual = [fit.predict(data), fit.predict(data), R.runif(1), fit.predict(data, cutoff=[0.3, 0.6])]
    actual += [fit.predict(data, type="vote", norm_votes=False), fit.predict(data)]
    assert (actual[0] != actual[1]).any()
    for ours, theirs in zip(actual, expected, strict=True):
        assert_array_equal(np.asarray(ours), theirs)
    assert_same_stream()
