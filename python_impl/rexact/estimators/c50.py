"""C5.0 as an estimator."""

from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import NDArray

import rexact
from rexact.estimators.base import Classifier, Predictors
from rexact.kernels.arrays import Doubles


@dataclass(repr=False, eq=False, kw_only=True)
class C50Classifier(Classifier):
    """`C5.0(x, factor(y), trials, control = C5.0Control(...))`."""

    _takes_missing: ClassVar[bool] = True

    trials: int = 1
    cf: float = 0.25
    min_cases: float = 2
    no_global_pruning: bool = False
    early_stopping: bool = True

    def _fit(self, x: Predictors, y: Any) -> Any:
        # No ported option uses the seed. Giving one keeps the fit from drawing it.
        return rexact.c50(x, y, seed=0, **self._options())

    def predict(self, X: Any) -> NDArray[Any]:
        return self._decode(self._fitted().predict(self._read(X)))

    def predict_proba(self, X: Any) -> Doubles:
        probabilities: Doubles = self._fitted().predict(self._read(X), type="prob")
        return probabilities[:, self._level_of_class]
