"""AdaBoost as an estimator."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

import rexact
from rexact.errors import RexactError
from rexact.estimators.base import Classifier, Predictors
from rexact.estimators.svm import SVC, as_e1071_takes
from rexact.kernels.arrays import Doubles


@dataclass(repr=False, eq=False, kw_only=True)
class AdaBoostClassifier(Classifier):
    """`rexact.adaboost`. To set the options of the "svm" learner, give a `rexact.estimators.SVC` instead."""

    rounds: int = 50
    learner: Any = "stump"

    def _fit(self, x: Predictors, y: Any) -> Any:
        if len(self.classes_) > 2:
            raise RexactError(f"Only binary classification is supported. y has {len(self.classes_)} classes.")
        learner = SVC() if self.learner == "svm" else self.learner
        if not isinstance(learner, SVC):
            return rexact.adaboost(x, y, rounds=self.rounds, learner=learner)
        # A formula would leave out incomplete rows.
        options = learner.get_params() | {"na_action": "fail"}
        return rexact.adaboost(*as_e1071_takes(x, y), rounds=self.rounds, learner="svm", **options)

    def predict(self, X: Any) -> NDArray[Any]:
        return self._decode(self._fitted().predict(self._read(X)))

    def decision_function(self, X: Any) -> Doubles:
        """The votes for `classes_[1]` less those for `classes_[0]`."""
        scores: Doubles = self._fitted().decision_values(self._read(X))
        return scores if self._level_of_class[1] == 1 else -scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
