import math

import numpy as np
import pytest
from sklearn.svm import SVC

import rexact as R
from oracle import r


def plain_loop(classifier, problem, rounds):
    """Each round's weighted error, vote, training error and test error, and the final test scores."""
    x, y, x_test, y_test = problem
    weights = np.full(len(y), 1 / len(y))
    score, test_score, history = 0, 0, []
    for _ in range(rounds):
        said = classifier.fit(x, y, sample_weight=weights * len(y)).predict(x)
        error = R.sum(weights[said != y])
        vote = 0.5 * math.log((1 - error) / error)
        weights = weights / np.where(said != y, 2 * error, 2 * (1 - error))
        weights /= R.sum(weights)
        score, test_score = score + vote * said, test_score + vote * classifier.predict(x_test)
        history.append((error, vote, np.mean(np.sign(score) != y), np.mean(np.sign(test_score) != y_test)))
    return np.array(history), test_score


def assert_equals_plain_loop(fit, classifier, problem, rounds):
    history, test_score = plain_loop(classifier, problem, rounds)
    ours = fit.weighted_errors, fit.votes, fit.train_errors, fit.error_rates(*problem[2:])
    np.testing.assert_array_equal(np.column_stack(ours), history)
    np.testing.assert_array_equal(fit.decision_values(problem[2]), test_score)


@pytest.mark.parametrize(
    ("options", "classifier", "rounds"),
    [
        ({"shrinking": False}, SVC(gamma=0.1, shrinking=False), 60),
        ({"cost": 0.5, "gamma": 0.05}, SVC(C=0.5, gamma=0.05), 20),
        ({"class_weights": {1: 2}}, SVC(gamma=0.1, class_weight={1: 2}), 10),
        (
            {"kernel": "polynomial", "degree": 2, "cost": 0.1},
            SVC(kernel="poly", degree=2, gamma=0.1, C=0.1),
            10,
        ),
    ],
)
def test_every_round_equals_a_plain_loop_over_svc(hastie, options, classifier, rounds):
    fit = R.adaboost(*hastie[:2], rounds=rounds, learner="svm", scale=False, **options)
    assert_equals_plain_loop(fit, classifier, hastie, rounds)


def test_svc_itself_can_be_the_learner(hastie):
    learner = SVC(gamma=0.1)
    fit = R.adaboost(*hastie[:2], rounds=10, learner=learner)
    assert not hasattr(learner, "support_")
    assert_equals_plain_loop(fit, learner, hastie, 10)


def test_the_first_round_is_e1071s_svm(mixed):
    train, test = mixed
    # e1071 lists first the class that appears first, and boosting lists the first level first.
    train = train.sort_values("y")
    expected = r("as.character(predict(e1071::svm(y ~ ., train), test))", train=train, test=test)
    assert R.adaboost("y ~ .", train, rounds=1, learner="svm").predict(test).tolist() == expected.tolist()


@pytest.mark.parametrize("shrinking", [False, True])
def test_a_bounded_cache_changes_nothing(hastie, shrinking):
    x, y, x_test, _ = hastie
    whole, bounded = (
        R.adaboost(x, y, rounds=20, learner="svm", shrinking=shrinking, cachesize=size)
        for size in (400, 0.02)
    )
    np.testing.assert_array_equal(bounded.votes, whole.votes)
    np.testing.assert_array_equal(bounded.decision_values(x_test), whole.decision_values(x_test))


def test_many_new_rows_are_predicted_like_a_few(hastie):
    x, y, x_test, _ = hastie
    fit = R.adaboost(x[:100], y[:100], rounds=200, learner="svm", cost=0.5)
    assert len(fit.votes) == 200
    many = fit.decision_values(np.tile(x_test, (25, 1)))
    np.testing.assert_array_equal(many, np.tile(fit.decision_values(x_test), 25))
