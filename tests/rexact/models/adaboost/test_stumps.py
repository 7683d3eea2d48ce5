import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier

import rexact as R
from oracle import r
from tree_cases import awkward_frame

BOOST_RPART = """
control <- rpart::rpart.control(maxdepth = 1, minsplit = 2, cp = -1, xval = 0, maxsurrogate = 0)
w <- rep(1 / nrow(train), nrow(train))
score <- 0
errors <- votes <- test_errors <- numeric(rounds)
for (round in seq_len(rounds)) {
  stump <- rpart::rpart(as.formula(formula), train, weights = w, control = control)
  missed <- predict(stump, train, type = "class") != train$y
  errors[round] <- error <- sum(w[missed])
  votes[round] <- 0.5 * log((1 - error) / error)
  w <- w / ifelse(missed, 2 * error, 2 * (1 - error))
  w <- w / sum(w)
  score <- score + votes[round] * c(-1, 1)[predict(stump, test, type = "class")]
  test_errors[round] <- mean((score > 0) != (test$y == "yes"))
}
list(errors = errors, votes = votes, test_errors = test_errors, score = score)
"""


def test_every_round_has_the_errors_of_scikit_learn(hastie):
    x, y, x_test, y_test = hastie
    fit = R.adaboost(x, y, rounds=200)
    peer = AdaBoostClassifier(n_estimators=200, random_state=0).fit(x, y)

    np.testing.assert_allclose(fit.weighted_errors, peer.estimator_errors_, rtol=1e-9)
    np.testing.assert_allclose(2 * fit.votes, peer.estimator_weights_, rtol=1e-9)
    assert fit.train_errors.tolist() == [np.mean(said != y) for said in peer.staged_predict(x)]
    test_errors = [np.mean(said != y_test) for said in peer.staged_predict(x_test)]
    assert fit.error_rates(x_test, y_test).tolist() == test_errors
    np.testing.assert_array_equal(fit.predict(x_test), peer.predict(x_test))


@pytest.mark.parametrize("formula", ["y ~ .", "y ~ level + count", "y ~ grade + flag + I(size^2)"])
def test_every_round_agrees_with_rpart(mixed, formula):
    train, test = mixed
    fit = R.adaboost(formula, train, rounds=30)
    expected = r(BOOST_RPART, formula=formula, train=train, test=test, rounds=30)

    np.testing.assert_allclose(fit.votes, expected["votes"], rtol=1e-9)
    np.testing.assert_allclose(fit.error_rates(test), expected["test_errors"], rtol=1e-12)
    np.testing.assert_allclose(fit.decision_values(test), expected["score"], rtol=1e-9)


def test_the_best_subset_of_many_levels_is_found():
    codes = np.random.default_rng(0).integers(0, 300, 5000)
    x, y = pd.DataFrame({"level": pd.Categorical(codes)}), codes % 3 == 0
    assert R.adaboost(x, y).train_errors.tolist() == [0]


def test_a_value_on_the_midpoint_goes_up_as_in_rpart():
    fit = R.adaboost([[1], [3]], ["low", "high"])
    assert fit.predict([[1.999], [2]]).tolist() == ["low", "high"]


@pytest.mark.parametrize("seed", range(8))
def test_tied_splits_fall_as_in_rpart(seed):
    data = awkward_frame(np.random.default_rng(seed), 60, classes=2)
    data["y"] = data.y.cat.rename_categories(["no", "yes"])
    train, test = data[:30], data[30:]
    fit = R.adaboost("y ~ .", train, rounds=25)
    expected = r(BOOST_RPART, formula="y ~ .", train=train, test=test, rounds=len(fit.votes))
    np.testing.assert_array_equal(fit.weighted_errors, expected["errors"])
    np.testing.assert_allclose(fit.decision_values(test), expected["score"], rtol=1e-12)


def test_tied_splits_go_to_the_first_column():
    fit = R.adaboost([[0, 0], [1, 1]], [0, 1])
    assert fit.predict([[0, 1], [1, 0]]).tolist() == [0, 1]


def test_constant_predictors_give_the_commoner_class():
    fit = R.adaboost(np.ones((5, 2)), list("abbab"))
    assert fit.predict([[0, 0], [2, 2]]).tolist() == ["b", "b"]


def test_interactions_are_refused_as_in_rpart(mixed):
    with pytest.raises(R.RexactError, match="interactions"):
        R.adaboost("y ~ size * count", mixed[0])
