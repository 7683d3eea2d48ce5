"""randomForest as two estimators."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import rexact
from rexact.estimators.base import Classifier, Predictors, Regressor, RexactEstimator, shares_of, stream_for
from rexact.kernels.arrays import Doubles
from rexact.stream import Rng


@dataclass(repr=False, eq=False, kw_only=True)
class _Forest(RexactEstimator):
    ntree: int = 500
    mtry: float | None = None
    replace: bool = True
    sampsize: Any = None
    nodesize: int | None = None
    maxnodes: int | None = None
    importance: bool = False
    random_state: int | Rng | None = None

    def _fit(self, x: Predictors, y: Any) -> Any:
        options = self._options()
        stream = stream_for(options.pop("random_state"))
        forest = rexact.random_forest(x, y, rng=stream, **options)
        self._stream_after_fit = copy.deepcopy(stream)
        return forest

    def _predict(self, X: Any, kind: str) -> Any:
        # R breaks tied votes at random. Every call gets the draws of R's first prediction after the fit.
        return self._fitted().predict(self._read(X), kind, rng=copy.deepcopy(self._stream_after_fit))

    @property
    def feature_importances_(self) -> Doubles:
        """Each predictor's share of the fall in impurity."""
        return shares_of(self._fitted().importance(type=2).to_numpy()[:, 0])


@dataclass(repr=False, eq=False, kw_only=True)
class RandomForestRegressor(Regressor, _Forest):
    """`set.seed(random_state); randomForest(x, y, ...)` for a numeric y."""

    def predict(self, X: Any) -> Doubles:
        return np.asarray(self._predict(X, "response"))


@dataclass(repr=False, eq=False, kw_only=True)
class RandomForestClassifier(Classifier, _Forest):
    """`set.seed(random_state); randomForest(x, factor(y), ...)`."""

    classwt: Any = None
    cutoff: Any = None

    def predict(self, X: Any) -> NDArray[Any]:
        return self._decode(self._predict(X, "response"))

    def predict_proba(self, X: Any) -> Doubles:
        """The share of the trees that vote for each of `classes_`."""
        shares: Doubles = self._predict(X, "prob")
        return shares[:, self._level_of_class]
