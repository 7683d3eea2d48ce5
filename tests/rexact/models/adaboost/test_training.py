import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import rexact as R

every_learner = pytest.mark.parametrize(
    "learner",
    ["stump", "svm", DecisionTreeClassifier(max_depth=2, random_state=0)],
    ids=["stump", "svm", "tree"],
)
X, Y = np.arange(8.0).reshape(4, 2), [0, 1, 0, 1]


@every_learner
def test_a_perfect_first_learner_ends_the_boosting(learner):
    x, y = [[0], [1], [5], [6]], list("aabb")
    fit = R.adaboost(x, y, learner=learner)
    assert (fit.stopped, fit.weighted_errors.tolist(), fit.votes.tolist()) == ("perfect", [0], [1])
    assert fit.predict(x).tolist() == y


def test_a_later_perfect_learner_outvotes_the_others(hastie):
    x, y = hastie[0][:40], hastie[1][:40]
    fit = R.adaboost(x, y, rounds=200, learner=DecisionTreeClassifier(max_depth=4, random_state=0))
    assert fit.stopped == "perfect"
    assert 0 < fit.votes[:-1].sum() < fit.votes[-1] < np.inf
    assert fit.train_errors[-1] == 0


@pytest.mark.parametrize("y", ["abb", "aabbbbb", "aaabbbbbbbb"])
def test_a_learner_no_better_than_chance_is_dropped(y):
    fit = R.adaboost(np.ones((len(y), 1)), list(y))
    assert (fit.stopped, len(fit.votes)) == ("no better than chance", 1)
    assert "no better than chance" in repr(fit)


def test_a_first_learner_no_better_than_chance_is_an_error():
    with pytest.raises(R.RexactError, match="first stump is no better than chance"):
        R.adaboost([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def test_weights_neither_overflow_nor_vanish():
    x = np.random.default_rng(0).normal(size=(30, 2))
    fit = R.adaboost(x, x.sum(axis=1) > 0, rounds=10_000)
    assert (fit.stopped, len(fit.votes)) == (None, 10_000)
    assert ((fit.weighted_errors > 0) & (fit.weighted_errors < 0.5)).all()
    # Unnormalised weights would be exp(-|score|).
    assert 750 < np.abs(fit.decision_values(x)).max() < np.inf
    assert fit.train_errors[-1] == 0


@every_learner
@pytest.mark.parametrize("labels", [(False, True), (3, 7), (0.25, 0.5), ("no", "yes")], ids=str)
def test_labels_may_be_any_two_values(hastie, learner, labels):
    x, y, x_test, y_test = (part[:100] for part in hastie)
    plain = R.adaboost(x, y, rounds=5, learner=learner)

    def relabel(signs):
        return np.where(signs > 0, labels[1], labels[0])

    fit = R.adaboost(x, relabel(y), rounds=5, learner=learner)
    np.testing.assert_array_equal(fit.predict(x_test), relabel(plain.predict(x_test)), strict=True)
    np.testing.assert_array_equal(fit.error_rates(x_test, relabel(y_test)), plain.error_rates(x_test, y_test))


@every_learner
def test_a_fit_repeats_its_training_errors_after_pickling(mixed, learner):
    train, _ = mixed
    fit = pickle.loads(pickle.dumps(R.adaboost("y ~ .", train, rounds=8, learner=learner)))
    np.testing.assert_array_equal(fit.error_rates(train), fit.train_errors)
    assert isinstance(fit.predict(train), pd.Categorical)
    assert np.mean(fit.predict(train) != train.y) == fit.train_errors[-1]
    assert len(fit.predict(train[:0])) == 0


def test_a_formula_omits_incomplete_rows_and_equals_x_and_y(mixed):
    train, _ = mixed
    gappy = train.assign(size=train["size"].where(train.index >= 10))
    fit = R.adaboost(x=train[10:].drop(columns="y"), y=train.y[10:])
    np.testing.assert_array_equal(R.adaboost("y ~ .", gappy).votes, fit.votes)


def test_unused_classes_are_ignored():
    y = pd.Categorical(list("aacc"), list("abc"))
    assert R.adaboost(X, y).predict(X).tolist() == list("aacc")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [0, 1, 2, 0]}, "two classes, but y has 3"),
        ({"y": [1, 1, 1, 1]}, "two classes, but y has 1"),
        ({"y": [0, 1]}, "4 rows, but y has 2"),
        ({"y": [0, 1, 0, None]}, "missing"),
        ({"x": X[:, :0]}, "at least one predictor"),
        ({"x": X * np.nan}, "missing"),
        ({"x": X + np.inf}, "infinite"),
        ({"rounds": 0}, "rounds"),
        ({"learner": "tree"}, "learner must be"),
        ({"learner": LinearRegression()}, "learner must be"),
        ({"learner": DecisionTreeClassifier}, "learner must be"),
        ({"learner": KNeighborsClassifier()}, "no sample_weight"),
        ({"learner": "svm", "cost": -1}, "cost"),
        ({"learner": "svm", "epsilon": 1}, "does not support epsilon"),
        ({"learner": DecisionTreeClassifier(), "cost": 1}, "does not support cost"),
        ({"gamma": 1}, "does not support gamma"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(R.RexactError, match=message):
        R.adaboost(**{"x": X, "y": Y, **arguments})


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, None, "needs y"),
        (X, [0, 1], "4 rows, but y has 2"),
        (X, [0, 1, 2, 0], "one of the classes"),
        (X, [0, 1, None, 0], "one of the classes"),
        (X[:, :1], Y, "need 2 columns"),
        (X * np.nan, Y, "missing"),
    ],
)
def test_bad_new_data_are_named(x, y, message):
    with pytest.raises(R.RexactError, match=message):
        R.adaboost(X, Y).error_rates(x, y)


def test_the_summary_and_the_plot_show_the_rounds(hastie):
    x, y, x_test, y_test = hastie
    fit = R.adaboost(x, y, rounds=20)
    last_round = [20, fit.weighted_errors[-1], fit.votes[-1], fit.train_errors[-1]]
    assert list(map(float, fit.summary().splitlines()[-1].split())) == pytest.approx(last_round, rel=1e-3)
    curves = [line.get_ydata() for line in fit.plot(x_test, y_test, Figure().subplots()).lines]
    np.testing.assert_array_equal(curves, [fit.train_errors, fit.error_rates(x_test, y_test)])


def test_a_misspelt_option_gets_the_right_name():
    with pytest.raises(R.RexactError, match="Did you mean rounds"):
        R.adaboost(X, Y, round=3)
