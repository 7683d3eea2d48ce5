import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import rexact as R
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

# Each estimator, a parameter, and two values of it, the better one last.
SEARCHES = [
    (RandomForestClassifier(ntree=51, random_state=1), "maxnodes", [2, 40]),
    (RandomForestRegressor(ntree=50, random_state=1), "maxnodes", [2, 40]),
    (SVC(), "gamma", [1e3, 0.2]),
    (SVR(), "cost", [1e-3, 1]),
    (C50Classifier(), "min_cases", [200, 2]),
    (RPartClassifier(), "cp", [1, 0.01]),
    (RPartRegressor(), "cp", [1, 0.01]),
    # The checks' data are too small for gbm's default limits.
    (GBMClassifier(n_minobsinnode=1, bag_fraction=0.9, random_state=1), "n_trees", [1, 100]),
    (GBMRegressor(n_minobsinnode=1, bag_fraction=0.9, random_state=1), "n_trees", [1, 100]),
    (AdaBoostClassifier(), "rounds", [1, 50]),
    (AdaBoostClassifier(rounds=3, learner=SVC()), "learner__gamma", [1e3, 0.2]),
]
# One response of 0 and 1 serves classifiers and regressors alike.
pytestmark = pytest.mark.filterwarnings("ignore:The response has five or fewer")
every_estimator = pytest.mark.parametrize("estimator", [search[0] for search in SEARCHES], ids=repr)


@pytest.fixture
def table():
    """Columns of numbers, strings and categories, and a response of 0 and 1."""
    random = np.random.default_rng(0)
    x = pd.DataFrame(
        {
            "size": random.normal(size=120),
            "shop name": random.choice(["north", "South", "west"], 120),
            "grade": pd.Categorical(random.choice(["low", "high"], 120), ["low", "high"]),
        }
    )
    return x, (x["size"] + (x["shop name"] == "South") + (x.grade == "low") > 0.8).astype(int)


@every_estimator
@pytest.mark.filterwarnings("ignore::rexact.errors.RexactWarning")
def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None)
    # That check runs only where SCIPY_ARRAY_API was set before scipy was imported.
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= {
        "check_array_api_input"
    }
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize(("estimator", "name", "values"), SEARCHES, ids=repr)
def test_a_grid_search_over_a_pipeline_finds_the_better_value(estimator, name, values):
    x, _ = make_classification(300, 4, n_informative=4, n_redundant=0, random_state=0)
    y = (StandardScaler().fit_transform(x).sum(axis=1) > 0).astype(int)
    pipeline = make_pipeline(StandardScaler(), estimator)
    key = f"{pipeline.steps[-1][0]}__{name}"
    scoring = "roc_auc" if is_classifier(estimator) else "r2"
    search = GridSearchCV(pipeline, {key: values}, cv=3, scoring=scoring, error_score="raise").fit(x, y)
    assert search.best_params_ == {key: values[-1]}
    assert search.best_score_ > 0.5


@every_estimator
def test_strings_are_factors_and_survive_pickling(estimator, table):
    x, y = table
    as_factors = x.assign(**{"shop name": pd.Categorical(x["shop name"], ["north", "South", "west"])})
    expected = clone(estimator).fit(as_factors, y).predict(as_factors)
    fit = pickle.loads(pickle.dumps(clone(estimator).fit(x, y)))
    some = (x["shop name"] != "north").to_numpy()
    np.testing.assert_array_equal(fit.predict(x[some]), expected[some])


@every_estimator
def test_polars_frames_equal_pandas_frames(estimator, table):
    x, y = table
    other = pl.DataFrame(x.to_dict("list"), schema_overrides={"grade": pl.Enum(["low", "high"])})
    expected = clone(estimator).fit(x, y).predict(x)
    np.testing.assert_array_equal(clone(estimator).fit(other, y).predict(other), expected)


@every_estimator
def test_gaps_and_new_levels_beside_factors_are_errors(estimator, table):
    x, y = table
    gappy = x.assign(size=x["size"].where(x.index != 3))
    fit = clone(estimator).fit(x, y)
    if get_tags(estimator).input_tags.allow_nan:
        assert len(clone(estimator).fit(gappy, y).predict(gappy)) == len(x)
    else:
        with pytest.raises(R.RexactError, match="missing"):
            clone(estimator).fit(gappy, y)
        with pytest.raises(R.RexactError, match="missing"):
            fit.predict(gappy)
    if not isinstance(estimator, GBMClassifier | GBMRegressor):  # for gbm, a new level is a gap
        with pytest.raises(R.RexactError, match="middle"):
            fit.predict(x.assign(grade="middle"))


@every_estimator
def test_the_default_stream_is_left_alone(estimator, table):
    R.set_seed(1)
    clone(estimator).fit(*table).predict(table[0])
    assert R.runif(1) == R.runif(1, rng=R.Rng(1, R.stream.default_rng.sample_kind))


@pytest.mark.parametrize("estimator", [s[0] for s in SEARCHES if is_classifier(s[0])], ids=repr)
def test_scores_follow_the_sorted_classes_whatever_the_order_of_levels(estimator, table):
    x, y = table
    labels = pd.Categorical(np.where(y, "a", "b"), ["b", "unused", "a"])
    fit = clone(estimator).fit(x, labels)
    scores = fit.predict_proba(x)[:, 1] - 0.5 if hasattr(fit, "predict_proba") else fit.decision_function(x)
    assert fit.classes_.tolist() == ["a", "b"]
    np.testing.assert_array_equal(fit.predict(x), np.where(scores > 0, "b", "a"))
    assert fit.score(x, labels) > 0.9


def test_a_numpy_generator_is_not_a_seed_for_r(table):
    with pytest.raises(R.RexactError, match="random_state must be"):
        RandomForestClassifier(random_state=np.random.RandomState(0)).fit(*table)


def test_the_ordinary_path_does_not_import_scikit_learn():
    script = "import sys, rexact; rexact.adaboost([[0], [1]], [0, 1]); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
