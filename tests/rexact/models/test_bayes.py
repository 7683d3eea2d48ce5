import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only


def assert_as_r(formula, data, new, laplace=0, threshold=0.001, eps=0):
    seed_both(1)
    expected = r(
        f"""fit <- e1071::naiveBayes({formula}, data, {laplace})
        list(apriori = c(fit$apriori), tables = lapply(fit$tables, unclass),
             class = as.character(predict(fit, new, "class", {threshold}, {eps})),
             raw = predict(fit, new, "raw", {threshold}, {eps}))""",
        data=data,
        new=new,
    )
    fit = pickle.loads(pickle.dumps(R.naive_bayes(formula, data, laplace)))
    assert_array_equal(fit.apriori, expected["apriori"])
    assert list(fit.tables) == list(expected["tables"])
    for name, table in fit.tables.items():
        assert_array_equal(table, expected["tables"][name])
    assert list(map(str, fit.predict(new, "class", threshold, eps))) == list(expected["class"])
    assert_allclose(fit.predict(new, "raw", threshold, eps), expected["raw"], rtol=1e-10, atol=1e-300)
    with exact_paths_only():
        assert list(map(str, fit.predict(new, "class", threshold, eps))) == list(expected["class"])
    assert_same_stream()


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("Species ~ .", "iris"),
        ("Class ~ .", 'get(data("HouseVotes84", package = "mlbench", envir = environment()))'),
        ("type ~ .", "MASS::fgl"),
        ("low ~ age + lwt + smoke", "transform(MASS::birthwt, low = factor(low), smoke = smoke > 0)"),
    ],
)
def test_real_data(formula, code):
    data = r(code).replace("NA_character_", np.nan)
    assert_as_r(formula, data[::2], data[1::2])


@pytest.mark.parametrize("options", [{}, {"laplace": 1.5}, {"threshold": 0.05, "eps": 0.1}])
@pytest.mark.parametrize("formula", ["b ~ .", "a ~ x + m + b", "o ~ a + b + l"])
def test_every_kind_of_column_and_empty_classes(formula, options):
    assert_as_r(formula, mixed_frame(60), mixed_frame(200, seed=2), **options)


def test_tails_constants_and_unseen_levels():
    data = pd.DataFrame(
        {"y": list("aaabbb"), "x": [-1, 0, 1, 2, 2, 2.0], "g": pd.Categorical(list("uuvvvu"))}
    )
    x = np.r_[np.linspace(34, 40, 97), np.linspace(2, 2.05, 101), np.inf, np.nan]
    assert_as_r("y ~ .", data, pd.DataFrame({"x": x, "g": pd.Categorical(list("uvwu") * 50)}))


def test_ties_between_small_tables():
    rng = np.random.default_rng(1)
    for _ in range(15):
        data = pd.DataFrame(rng.choice(list("pq"), (12, 6))).add_prefix("x").assign(y=list("abc") * 4)
        assert_as_r("y ~ .", data, pd.DataFrame(rng.choice(list("pq"), (40, 6))).add_prefix("x"), laplace=1)


def test_x_and_y_and_the_summary():
    iris = r("iris")
    x = iris.drop(columns="Species").to_numpy()
    fit = R.naive_bayes("Species ~ .", iris)
    assert_array_equal(R.naive_bayes(x, iris.Species).predict(x, "raw"), fit.predict(iris, "raw"))
    expected = " ".join(r("capture.output(e1071::naiveBayes(Species ~ ., iris))")).split()
    assert set(fit.summary().split()) - set(expected) == {"mean", "sd"}


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("b ~ x * l", {}, "no interactions"),
        ("b ~ poly(x, 2)", {}, "one column for each"),
        ("b ~ x", {"laplace": -1}, "at least 0"),
        ("b ~ m", {"na_action": "fail"}, "m has missing values"),
    ],
)
def test_bad_input(formula, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.naive_bayes(formula, mixed_frame(), **options)
