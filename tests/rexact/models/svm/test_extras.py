import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rexact as R
from oracle import assert_same_stream, r, seed_both


@pytest.mark.parametrize("rows", [9, 130])
@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (2, {}),
        (4, {"kernel": "linear"}),
        (3, {"class_weights": "inverse", "cost": 40}),
        (2, {"type": "nu-c", "nu": 0.2}),
    ],
)
def test_class_probabilities_and_accuracies(problem, in_r, rows, classes, options):
    data = problem(rows, classes)
    seed_both(rows)
    fit = R.svm("y ~ .", data, probability=True, cross=4, **options)
    expected = r(
        f"""fit <- e1071::svm(y ~ ., d, probability = TRUE, cross = 4{in_r(options)})
        predicted <- predict(fit, d, probability = TRUE)
        chances <- attr(predicted, "probabilities")
        list(prob_a = fit$probA, prob_b = fit$probB, accuracies = fit$accuracies,
             tot_accuracy = fit$tot.accuracy, classes = as.vector(predicted), chances = chances,
             names = colnames(chances))""",
        d=data,
    )
    assert_same_stream()
    for name in ("prob_a", "prob_b", "accuracies", "tot_accuracy"):
        assert_allclose(getattr(fit, name), expected[name], rtol=1e-10, atol=1e-14)
    assert_allclose(fit.probabilities(data), expected["chances"], rtol=1e-10)
    assert list(fit.probabilities(data)) == list(expected["names"])
    assert list(fit.predict(data, probability=True)) == list(expected["classes"])


@pytest.mark.parametrize(
    "options",
    [
        {"cross": 7},
        {"cross": 3, "probability": True, "scale": False},
        {"cross": 3, "probability": True, "type": "nu-r"},
    ],
    ids=str,
)
def test_regression_errors(problem, in_r, options):
    data = problem(600)
    seed_both(2)
    fit = R.svm("y ~ .", data, **options)
    code = f"with(e1071::svm(y ~ ., d{in_r(options)}), c(MSE, tot.MSE, scorrcoeff, sigma))"
    sigma = [fit.sigma] if "probability" in options else []
    assert_allclose([*fit.mse, fit.tot_mse, fit.scorrcoeff, *sigma], r(code, d=data), rtol=1e-11)
    assert_same_stream()


@pytest.mark.parametrize(("classes", "options"), [(0, {"type": "one", "cross": 7}), (12, {"cross": 30})])
def test_accuracies_of_one_class_and_of_folds_that_lack_classes(problem, in_r, classes, options):
    data = problem(30, classes)
    if classes:
        data["y"] = pd.Categorical([f"c{int(row**0.75)}" for row in range(30)])
    seed_both(4)
    fit = R.svm("y ~ .", data, **options)
    expected = r(f"with(e1071::svm(y ~ ., d{in_r(options)}), c(accuracies, tot.accuracy))", d=data)
    assert_allclose([*fit.accuracies, fit.tot_accuracy], expected, rtol=1e-14)


def test_folds_solved_in_several_batches_give_the_same_scores(problem, monkeypatch):
    whole = R.svm("y ~ .", problem(60, 3), cross=7, rng=R.Rng(1)).accuracies
    monkeypatch.setattr("rexact.models.svm.validation._BATCH_SIZE", 400)
    assert list(R.svm("y ~ .", problem(60, 3), cross=7, rng=R.Rng(1)).accuracies) == list(whole)


def test_a_stream_of_ones_own(problem):
    seed_both(1)
    fits = [R.svm("y ~ .", problem(50, 2), probability=True, rng=R.Rng(seed)) for seed in (4, 4, 5)]
    assert_same_stream()
    assert fits[0].prob_a == fits[1].prob_a != fits[2].prob_a
    assert np.allclose(fits[0].probabilities().sum(axis=1), 1)


def test_probabilities_must_be_asked_for_when_fitting(problem):
    with pytest.raises(R.RexactError, match="probability=True"):
        R.svm("y ~ .", problem(30, 2)).predict(probability=True)


def test_probabilities_of_many_tiny_classes(problem):
    data = problem(30).assign(y=pd.Categorical([f"c{int(row**0.7)}" for row in range(30)]))
    seed_both(3)
    fit = R.svm("y ~ .", data, probability=True)
    expected = r("with(e1071::svm(y ~ ., d, probability = TRUE), c(probA, probB))", d=data)
    assert_same_stream()
    assert_allclose([*fit.prob_a, *fit.prob_b], expected, rtol=1e-10, atol=1e-14)
