"""e1071's svm as two estimators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import rexact
from rexact.errors import RexactError
from rexact.estimators.base import Classifier, Predictors, Regressor, RexactEstimator
from rexact.kernels.arrays import Doubles
from rexact.models.svm.solver import CACHE_MB

_RESPONSE = ".response"


@dataclass(repr=False, eq=False, kw_only=True)
class _Machine(RexactEstimator):
    kernel: str = "radial"
    cost: float = 1.0
    gamma: float | None = None
    degree: int = 3
    coef0: float = 0.0
    scale: Any = True
    tolerance: float = 0.001
    shrinking: bool = True
    cachesize: float = CACHE_MB

    def _fit(self, x: Predictors, y: Any) -> Any:
        return rexact.svm(*as_e1071_takes(x, y), na_action="fail", **self._options())

    def _predict(self, X: Any) -> Any:
        return self._fitted().predict(self._read(X), na_action="fail")


def as_e1071_takes(x: Predictors, y: Any) -> tuple[Any, Any]:
    """Factors need a formula."""
    if not isinstance(x, dict):
        return x, y
    if _RESPONSE in x:
        raise RexactError(f"No column of X may be named {_RESPONSE}.")
    return f"{_RESPONSE} ~ .", {**x, _RESPONSE: y}


@dataclass(repr=False, eq=False, kw_only=True)
class SVR(Regressor, _Machine):
    """`svm(x, y, ...)` for a numeric y. Unlike scikit-learn's SVR, it scales x and y."""

    epsilon: float = 0.1

    def predict(self, X: Any) -> Doubles:
        return np.asarray(self._predict(X))


@dataclass(repr=False, eq=False, kw_only=True)
class SVC(Classifier, _Machine):
    """`svm(x, factor(y), ...)`. Unlike scikit-learn's SVC, it scales x."""

    class_weights: Any = None

    def predict(self, X: Any) -> NDArray[Any]:
        return self._decode(self._predict(X))

    def decision_function(self, X: Any) -> Doubles:
        """With two classes, R's decision value, signed so that it is positive for `classes_[1]`.

        With more, each class's votes, plus less than a third of a vote that grows with its decision values.
        """
        model = self._fitted()
        decisions: Doubles = model.decision_values(self._read(X), na_action="fail")
        # A row for each of libsvm's classes, which marks its place in classes_.
        places = (model.labels[:, None] == self._level_of_class).astype(np.float64)
        first, second = (places[side] for side in np.triu_indices(len(places), 1))
        margins: Doubles = decisions @ (first - second)
        if len(places) == 2:
            return margins[:, 1]
        votes: Doubles = (decisions > 0) @ first + (decisions <= 0) @ second
        votes += margins / (3 * (np.abs(margins) + 1))
        return votes
