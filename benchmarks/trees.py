"""rpart and gbm, fit and predict, through every interface, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn import ensemble, tree

import rexact as R
from benchmarks.matches import Contender, Match, in_python, in_r
from benchmarks.models import SIZES, estimator_on, grid
from benchmarks.problems import Problem
from benchmarks.timing import Row
from rexact import estimators


def _beside_r(data: Problem, learner: Callable[..., Any], call: str, target: float) -> list[Match]:
    """R has only the formula, so that is the rival of both interfaces."""
    x, new = data.predictors("factors")
    rivals = [in_r("R", call, "suppressMessages(predict(model, new))", d=data.data, new=data.new)]
    formula = in_python("formula", partial(learner, "y ~ .", data.data), data.new)
    return [
        Match(ours, rivals, target, 1)
        for ours in (formula, in_python("x and y", partial(learner, x, data.y), new))
    ]


def _peer(estimator: Any, data: Problem) -> Contender:
    """scikit-learn gets a factor's codes, in the kind of container that we get: with factors, a DataFrame."""
    x, new = data.predictors("codes")
    if isinstance(data.predictors("factors")[0], pd.DataFrame):
        x, new = (pd.DataFrame(codes, columns=data.new.columns) for codes in (x, new))
    return in_python("scikit-learn", partial(estimator.fit, x, data.y), new)


def _cross_validated_tree(*data: Any) -> Any:
    """Reading the cp table grows the folds, which R always does."""
    fit = R.rpart(*data)
    _ = fit.cptable
    return fit


def _rpart_matches(data: Problem, classes: bool) -> list[Match]:
    # scikit-learn gets rpart's limits, so that it stops at a tree of about the same size.
    impurity = 0.5 if classes else float(np.var(data.y))
    kind = tree.DecisionTreeClassifier if classes else tree.DecisionTreeRegressor
    peer = kind(min_samples_split=20, min_samples_leaf=7, min_impurity_decrease=0.01 * impurity)
    ours = estimators.RPartClassifier() if classes else estimators.RPartRegressor()
    rival = _peer(peer, data)
    return [
        *_beside_r(data, _cross_validated_tree, "rpart::rpart(y ~ ., d)", 4),
        Match(estimator_on("estimator", ours, data, "factors"), [rival], 1, 1),
    ]


def _gbm_matches(data: Problem, classes: bool) -> list[Match]:
    trees = 25 if len(data.data) == SIZES[-1] else 100
    if classes:
        data = data._replace(data=data.data.assign(y=data.y.codes.astype(float)))
    distribution: Literal["bernoulli", "gaussian"] = "bernoulli" if classes else "gaussian"
    learner = partial(R.gbm, distribution=distribution, n_trees=trees, interaction_depth=3)
    call = f"gbm::gbm(y ~ ., '{distribution}', d, n.trees = {trees}, interaction.depth = 3)"
    kind = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    peer = kind(n_estimators=trees, max_leaf_nodes=4, min_samples_leaf=10, subsample=0.5)
    ours = (estimators.GBMClassifier if classes else estimators.GBMRegressor)(
        n_trees=trees, interaction_depth=3
    )
    rival = _peer(peer, data)
    return [
        *_beside_r(data, learner, call, 5),
        Match(estimator_on("estimator", ours, data, "factors"), [rival], 1, 1),
    ]


def rpart() -> Iterator[Row]:
    """rpart on one thread: beside R with the default 10 folds, and beside scikit-learn without folds."""
    return grid(_rpart_matches, (False, True))


def gbm() -> Iterator[Row]:
    """gbm on one thread: 100 trees of 3 splits, and 25 on 50,000 rows."""
    return grid(_gbm_matches, (False, True))
