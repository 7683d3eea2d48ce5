import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import assert_same_stream, r, seed_both

DATA = mixed_frame(150)
NEW = mixed_frame(20, seed=2).dropna()


def bagged_in_r(fit, sample="sample(nrow(data), 60)"):
    return r(
        f"""rowMeans(sapply(1:8, function(i) {{
          rows <- data[sort({sample}), ]
          predict({fit}, new)
        }}))""",
        data=DATA,
        new=NEW,
    )


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("formula", ["y ~ x + n.obs", "y ~ x + o + l", "y ~ x + m"])
@pytest.mark.parametrize(
    ("learner", "options", "fit"),
    [
        ("lm", {}, "lm({}, rows)"),
        ("svm", {"cost": 3}, "e1071::svm({}, rows, cost = 3)"),
    ],
)
def test_learners_that_draw_nothing(learner, options, fit, formula, sample_kind):
    seed_both(4, sample_kind)
    actual = R.bagging(getattr(R, learner), formula, DATA, NEW, times=8, size=60, **options)
    assert_allclose(actual, bagged_in_r(fit.format(formula)), rtol=1e-9)
    assert_same_stream()


def test_a_cross_validated_svm_draws_between_the_samples():
    seed_both(5)
    expected = bagged_in_r("e1071::svm(y ~ x, rows, cross = 3)")
    assert_allclose(R.bagging(R.svm, "y ~ x", DATA, NEW, times=8, size=60, cross=3), expected, rtol=1e-9)
    assert_same_stream()


def test_a_forest_draws_between_the_samples():
    seed_both(5)
    expected = bagged_in_r("randomForest::randomForest(y ~ x + a, rows, ntree = 5)")
    actual = R.bagging(R.random_forest, "y ~ x + a", DATA, NEW, times=8, size=60, ntree=5, rng=R.Rng(5))
    assert_allclose(actual, expected, rtol=1e-9)


@pytest.mark.parametrize(
    "formula", ["y ~ log(x) * n.obs", "y ~ x + I(2 * x)", "y ~ I(x - mean(x)) + 0", "scale(y) ~ poly(x, 2)"]
)
def test_bootstrap_samples(formula):
    seed_both(6)
    expected = bagged_in_r(f"lm({formula}, rows)", "sample(nrow(data), replace = TRUE)")
    assert_allclose(R.bagging(R.lm, formula, DATA, NEW, times=8), expected, rtol=1e-9)
    assert_same_stream()


def test_any_learner_and_a_dict_of_columns():
    def learner(formula, rows):
        return R.lm(formula, rows, subset=R.sample(60, 30))

    seed_both(7)
    actual = R.bagging(learner, "y ~ x", {"y": list(DATA.y), "x": DATA.x}, NEW, times=8, size=60)
    assert_allclose(actual, bagged_in_r("lm(y ~ x, rows, subset = sample(60, 30))"), rtol=1e-9)
    assert_same_stream()


@pytest.mark.parametrize("formula", ["y ~ x + n.obs", "y ~ x + b"])
def test_threads_change_nothing(formula):
    results = []
    for threads in (1, 3, None):
        R.set_threads(threads)
        results.append(R.bagging(R.svm, formula, DATA, NEW, times=100, size=40, rng=R.Rng(1)))
    assert_array_equal(results[0], results[1])


def test_a_missing_predictor_gives_a_missing_mean():
    assert_array_equal(np.isnan(R.bagging(R.lm, "y ~ x", DATA, {"x": [1, None]}, times=2)), [False, True])


@pytest.mark.parametrize(
    ("learner", "formula", "options", "message"),
    [
        ("lm", "y ~ x", {"times": 0}, "times must be"),
        ("lm", "y ~ x", {"times": 2, "size": 151}, "151 from 150"),
        ("lm", "y ~ x", {"times": 2, "contrasts": 1}, "does not support contrasts"),
        ("svm", "a ~ x", {"times": 2}, "prediction to be averaged must hold numbers"),
    ],
)
def test_bad_input(learner, formula, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.bagging(getattr(R, learner), formula, DATA, NEW, **options)


def test_trees_draw_their_folds_from_the_given_stream_between_the_samples():
    seed_both(6)
    expected = bagged_in_r("rpart::rpart(y ~ ., rows)")
    assert_array_equal(R.bagging(R.rpart, "y ~ .", DATA, NEW, times=8, size=60, rng=R.Rng(6)), expected)
