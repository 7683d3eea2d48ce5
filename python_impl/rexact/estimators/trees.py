"""rpart and gbm as estimators. All four take missing values."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

import rexact
from rexact.errors import RexactError, check_choice
from rexact.estimators.base import Classifier, Predictors, Regressor, RexactEstimator, shares_of, stream_for
from rexact.kernels.arrays import Doubles
from rexact.stream import Rng


@dataclass(repr=False, eq=False, kw_only=True)
class _Tree(RexactEstimator):
    _takes_missing: ClassVar[bool] = True

    minsplit: int | None = None
    minbucket: int | None = None
    cp: float = 0.01
    maxsurrogate: int = 5
    usesurrogate: int = 2
    surrogatestyle: int = 0
    maxdepth: int = 30
    xval: int = 0  # R's 10 folds would not change a prediction
    random_state: int | Rng | None = None

    def _fit(self, x: Predictors, y: Any) -> Any:
        options = self._options()
        stream = stream_for(options.pop("random_state"))
        parms = {name: options.pop(name) for name in ("prior", "loss", "split") if name in options}
        return rexact.rpart(x, y, parms=self._by_level(parms), maxcompete=0, rng=stream, **options)

    def _by_level(self, parms: dict[str, Any]) -> dict[str, Any]:
        return parms

    @property
    def feature_importances_(self) -> Doubles:
        """Each predictor's share of the variable importance, which credits surrogates too."""
        tree = self._fitted()
        names = [variable.name for variable in tree.design.predictors]
        return shares_of(tree.variable_importance.reindex(names, fill_value=0).to_numpy())


@dataclass(repr=False, eq=False, kw_only=True)
class RPartRegressor(Regressor, _Tree):
    """`rpart(y ~ ., xval = 0, ...)` for a numeric y."""

    def predict(self, X: Any) -> Doubles:
        return np.asarray(self._fitted().predict(self._read(X)))


@dataclass(repr=False, eq=False, kw_only=True)
class RPartClassifier(Classifier, _Tree):
    """`rpart(factor(y) ~ ., xval = 0, parms = list(prior, loss, split), ...)`. Both follow `classes_`."""

    prior: Any = None
    loss: Any = None
    split: Literal["gini", "information"] = "gini"

    def _by_level(self, parms: dict[str, Any]) -> dict[str, Any]:
        order = self._level_of_class.argsort()
        # rpart itself refuses any other shape.
        if np.shape(self.prior) == order.shape:
            parms["prior"] = np.asarray(self.prior)[order]
        if np.shape(self.loss) == order.shape * 2:
            parms["loss"] = np.asarray(self.loss)[np.ix_(order, order)]
        return parms

    def predict(self, X: Any) -> NDArray[Any]:
        codes: Doubles = self._fitted().predict(self._read(X), "vector")
        return self._labels.take(codes.astype(np.int64))

    def predict_proba(self, X: Any) -> Doubles:
        probabilities: Doubles = self._fitted().predict(self._read(X), "prob")
        return probabilities[:, self._level_of_class]


@dataclass(repr=False, eq=False, kw_only=True)
class _Booster(RexactEstimator):
    _takes_missing: ClassVar[bool] = True

    n_trees: int = 100
    interaction_depth: int = 1
    n_minobsinnode: int = 10
    shrinkage: float = 0.1
    bag_fraction: float = 0.5
    random_state: int | Rng | None = None

    def _boost(self, x: Predictors, y: Any, distribution: str) -> Any:
        options: dict[str, Any] = self._options() | {"distribution": distribution}
        return rexact.gbm(x, y, rng=stream_for(options.pop("random_state")), **options)

    @property
    def feature_importances_(self) -> Doubles:
        """Each predictor's share of the relative influence."""
        return shares_of(self._fitted().relative_influence().to_numpy())


@dataclass(repr=False, eq=False, kw_only=True)
class GBMRegressor(Regressor, _Booster):
    """`set.seed(random_state); gbm(y ~ ., "gaussian", ...)`."""

    def _fit(self, x: Predictors, y: Any) -> Any:
        return self._boost(x, y, "gaussian")

    def predict(self, X: Any) -> Doubles:
        return np.asarray(self._fitted().predict(self._read(X)))


@dataclass(repr=False, eq=False, kw_only=True)
class GBMClassifier(Classifier, _Booster):
    """`set.seed(random_state); gbm(y ~ ., distribution, ...)`, where 1 stands for `classes_[1]`.

    The distribution is by default "bernoulli" for two classes, and "multinomial" for more.
    """

    distribution: Literal["bernoulli", "adaboost", "multinomial"] | None = None

    def _fit(self, x: Predictors, y: Any) -> Any:
        check_choice("distribution", self.distribution, (None, "bernoulli", "adaboost", "multinomial"))
        distribution = self.distribution or ("bernoulli" if len(self.classes_) == 2 else "multinomial")
        if distribution == "multinomial":
            return self._boost(x, y, distribution)
        if len(self.classes_) > 2:
            raise RexactError(f"{distribution!r} needs two classes, but y has {len(self.classes_)}.")
        return self._boost(x, y.codes == self._level_of_class[1], distribution)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(best)

    def predict_proba(self, X: Any) -> Doubles:
        shares: Doubles = self._fitted().predict(self._read(X), type="response")
        return shares[:, self._level_of_class] if shares.ndim > 1 else np.column_stack([1 - shares, shares])
