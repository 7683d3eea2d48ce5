"""The estimators give R's numbers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import rexact as R
from oracle import r
from rexact.estimators import (
    SVC,
    SVR,
    AdaBoostClassifier,
    C50Classifier,
    GBMClassifier,
    GBMRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    RPartClassifier,
    RPartRegressor,
)

# R sorts these as apple, Berry, cherry. scikit-learn puts Berry first.
FRUITS = np.array(["apple", "Berry", "cherry"])


@pytest.fixture(params=["numbers", "factors"])
def data(request):
    """Training and new predictors, a numeric response and a response of three classes."""
    random = np.random.default_rng(3)
    x = pd.DataFrame(random.normal(size=(300, 3)), columns=list("abc"))
    y = x.a + x.b**2 + random.normal(size=300)
    if request.param == "factors":
        x["d"] = pd.Categorical.from_codes(random.integers(0, 4, 300), list("zyxw"))
        y += x.d.cat.codes % 2
    classes = FRUITS[np.digitize(y, [0.3, 1.8])]
    return {"x": x[:150], "new": x[150:], "y": y.to_numpy()[:150], "classes": classes[:150]}


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_forest_regressor(data, kind):
    expected = r(
        f"""set.seed(7, sample.kind = "{kind}")
        fit <- randomForest::randomForest(x, c(y), ntree = 30, mtry = 2, nodesize = 3)
        list(predicted = predict(fit, new), falls = c(fit$importance))""",
        **data,
    )
    seed = 7 if kind == "Rejection" else R.Rng(7, kind)
    fit = RandomForestRegressor(ntree=30, mtry=2, nodesize=3, random_state=seed).fit(data["x"], data["y"])
    np.testing.assert_allclose(fit.predict(data["new"]), expected["predicted"], rtol=1e-12)
    np.testing.assert_allclose(fit.feature_importances_, expected["falls"] / expected["falls"].sum())


def test_forest_classifier_breaks_tied_votes_as_r_does_every_time(data):
    expected = r(
        """set.seed(7, sample.kind = "Rejection")
        fit <- randomForest::randomForest(x, factor(classes), ntree = 4, classwt = c(1, 2, 1))
        list(classes = as.character(predict(fit, new)), shares = unclass(predict(fit, new, "prob")))""",
        **data,
    )
    fit = RandomForestClassifier(ntree=4, classwt={"Berry": 2, "apple": 1, "cherry": 1}, random_state=7)
    fit.fit(data["x"], data["classes"])
    assert ((expected["shares"] == 0.5).sum(axis=1) == 2).any()
    for _ in range(2):
        np.testing.assert_array_equal(fit.predict(data["new"]), expected["classes"])
    np.testing.assert_array_equal(fit.predict_proba(data["new"]), expected["shares"][:, [1, 0, 2]])


def test_a_forest_without_a_seed_draws_from_the_default_stream(data):
    R.set_seed(5, "Rejection")
    fits = (RandomForestRegressor(ntree=5, random_state=seed).fit(data["x"], data["y"]) for seed in (None, 5))
    np.testing.assert_array_equal(*(fit.predict(data["new"]) for fit in fits))


def test_svr(data):
    expected = r("predict(e1071::svm(y ~ ., cbind(x, y = c(y)), cost = 3, epsilon = 0.2), new)", **data)
    fit = SVR(cost=3, epsilon=0.2).fit(data["x"], data["y"])
    np.testing.assert_allclose(fit.predict(data["new"]), expected, rtol=1e-9)


def test_svc(data):
    expected = r(
        """fit <- e1071::svm(y ~ ., cbind(x, y = factor(classes)), class.weights = c(Berry = 2))
        as.character(predict(fit, new))""",
        **data,
    )
    fit = SVC(class_weights={"Berry": 2}).fit(data["x"], data["classes"])
    np.testing.assert_array_equal(fit.predict(data["new"]), expected)
    votes = fit.decision_function(data["new"]).round()
    has_winner = votes.max(axis=1) == 2
    assert has_winner.mean() > 0.9
    np.testing.assert_array_equal(fit.classes_[votes.argmax(axis=1)][has_winner], expected[has_winner])


def test_c50(data):
    expected = r(
        """fit <- C50::C5.0(x, factor(classes), trials = 5, control = C50::C5.0Control(minCases = 4))
        list(classes = as.character(predict(fit, new)), shares = predict(fit, new, type = "prob"))""",
        **data,
    )
    fit = C50Classifier(trials=5, min_cases=4).fit(data["x"], data["classes"])
    np.testing.assert_array_equal(fit.predict(data["new"]), expected["classes"])
    np.testing.assert_allclose(fit.predict_proba(data["new"]), expected["shares"][:, [1, 0, 2]], rtol=1e-9)


TREE = DecisionTreeClassifier(max_depth=2, random_state=0)


@pytest.mark.parametrize(
    ("learner", "options"),
    [("stump", {}), (SVC(cost=0.5), {"learner": "svm", "cost": 0.5}), (TREE, {"learner": TREE})],
    ids=["stump", "svm", "tree"],
)
def test_adaboost_equals_the_function(data, learner, options):
    y = data["y"] > 1
    expected = R.adaboost("y ~ .", data["x"].assign(y=y), rounds=6, **options).decision_values(data["new"])
    fit = AdaBoostClassifier(rounds=6, learner=learner).fit(data["x"], y)
    np.testing.assert_array_equal(fit.decision_function(data["new"]), expected)


def test_trees_with_priors_and_losses_in_the_order_of_classes(data):
    expected = r(
        """prior <- c(Berry = 0.5, apple = 0.125, cherry = 0.375)
        loss <- matrix(c(0, 1, 2, 3, 0, 1, 1, 4, 0), 3, dimnames = list(names(prior), names(prior)))
        in_r <- levels(factor(classes))
        parms <- list(prior = prior[in_r], loss = loss[in_r, in_r])
        tree <- rpart::rpart(factor(classes) ~ ., x, parms = parms, xval = 0)
        mean_tree <- rpart::rpart(as.vector(y) ~ ., x, cp = 0.001, xval = 0)
        list(shares = predict(tree, new)[, rownames(loss)], said = as.character(predict(tree, new, "class")),
             means = predict(mean_tree, new), gains = mean_tree$variable.importance[names(x)])""",
        **data,
    )
    tree = RPartClassifier(prior=[0.5, 0.125, 0.375], loss=[[0, 3, 1], [1, 0, 4], [2, 1, 0]])
    tree.fit(data["x"], data["classes"])
    np.testing.assert_array_equal(tree.predict_proba(data["new"]), expected["shares"])
    np.testing.assert_array_equal(tree.predict(data["new"]), expected["said"])
    tree = RPartRegressor(cp=0.001).fit(data["x"], data["y"])
    np.testing.assert_array_equal(tree.predict(data["new"]), expected["means"])
    np.testing.assert_allclose(tree.feature_importances_, expected["gains"] / expected["gains"].sum())


@pytest.mark.filterwarnings("ignore:.*multinomial")
def test_gradient_boosters(data):
    expected = r(
        """boosted <- function(response, distribution) {
          set.seed(7)
          fit <- gbm::gbm(response ~ ., distribution, cbind(x, response), n.trees = 20)
          drop(predict(fit, new, 20, "response"))
        }
        list(boosted(c(y), "gaussian"), boosted(as.numeric(classes == "apple"), "bernoulli"),
             boosted(factor(classes), "multinomial")[, c("Berry", "apple", "cherry")])""",
        **data,
    )
    x, new, options = data["x"], data["new"], {"n_trees": 20, "random_state": 7}
    two = np.where(data["classes"] == "apple", "apple", "Berry")
    np.testing.assert_array_equal(GBMRegressor(**options).fit(x, data["y"]).predict(new), expected[0])
    np.testing.assert_array_equal(GBMClassifier(**options).fit(x, two).predict_proba(new)[:, 1], expected[1])
    np.testing.assert_array_equal(
        GBMClassifier(**options).fit(x, data["classes"]).predict_proba(new), expected[2]
    )
