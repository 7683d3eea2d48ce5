"""scikit-learn's conventions, written once. An estimator adds its parameters, as a dataclass, and `_fit`."""

import dataclasses
import math
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from rexact.errors import RexactError
from rexact.formula import variable_of
from rexact.formula.tables import Table
from rexact.kernels.arrays import Doubles, Ints
from rexact.stream import Rng, stream_of
from rexact.vectors import doubles

# Columns by name if any is a factor, and otherwise a matrix.
Predictors = Doubles | dict[str, Any]


@dataclasses.dataclass(repr=False, eq=False)
class RexactEstimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the fitted rexact model, with all that R's object has."""

    _takes_missing: ClassVar[bool] = False

    def fit(self, X: Any, y: Any) -> Self:
        if self.__sklearn_is_fitted__():
            del self.model_  # it must not outlive a refit that fails
        if y is None:
            raise RexactError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        predictors = self._read(X, reset=True)
        self._has_factors = isinstance(predictors, dict)
        self.model_: Any = self._fit(predictors, self._response(y))
        return self

    def _fit(self, x: Predictors, y: Any) -> Any:
        raise NotImplementedError

    def _response(self, y: Any) -> Any:
        raise NotImplementedError

    def _options(self) -> dict[str, Any]:
        """What `get_params` gives, without its slow look at the signature."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_missing
        return tags

    def _fitted(self) -> Any:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _read(self, X: Any, reset: bool = False) -> Predictors:
        if not hasattr(X, "columns"):
            X = self._matrix(X)
        is_as_fitted = type(X) is np.ndarray and not reset and not hasattr(self, "feature_names_in_")
        if not (is_as_fitted and X.shape[1] == self.n_features_in_):
            validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(X, np.ndarray):
            return X
        table = Table(X)
        columns = {name: table.column_at(position) for position, name in enumerate(table.names)}
        if not reset and self._has_factors:
            return columns
        variables = [table.variable(name) for name in table.names]
        if all(variable.kind in ("numeric", "logical") for variable in variables):
            return self._matrix(np.array([variable.values for variable in variables]).T)
        # As with R's stringsAsFactors. Left as strings, a forest would take their levels for numbers.
        strings = [variable for variable in variables if reset and variable.kind == "character"]
        return columns | {v.name: pd.Categorical(columns[v.name], v.labels) for v in strings}

    def _matrix(self, X: Any) -> Doubles:
        # check_array takes as long as a small fit, so it sees only what needs converting or refusing.
        is_ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        # A fitted model that takes missing values deals with infinite ones itself.
        takes_any = self._takes_missing and self.__sklearn_is_fitted__()
        if not (is_ready and (takes_any or math.isfinite(np.einsum("ij->", X)))):
            finite = "allow-nan" if self._takes_missing else True
            X = check_array(X, estimator=self, input_name="X", ensure_all_finite=finite)
        return np.asarray(X, np.float64)


class Regressor(RegressorMixin, RexactEstimator):  # type: ignore[misc]
    def _response(self, y: Any) -> Any:
        column = _column(y)
        if len(column) == 1:
            raise RexactError(f"{type(self).__name__} needs more than 1 sample.")
        # Integers stay integers, because R takes their mean in another way.
        numbers = column if column.dtype.kind in "iuf" else doubles("y", column)
        if np.isnan(numbers).any():
            raise RexactError("y has missing values (NaN).")
        return numbers


class Classifier(ClassifierMixin, RexactEstimator):  # type: ignore[misc]
    """scikit-learn sorts `classes_`. The model keeps R's order of levels, on which its results depend."""

    def _response(self, y: Any) -> pd.Categorical:
        is_categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        column = y if is_categorical else _column(y)
        factor = variable_of("y", column).as_factor().without_unused_levels()
        if np.isnan(factor.values).any():
            raise RexactError("y has missing values (NaN).")
        if not is_categorical and any(isinstance(v, float) and not v.is_integer() for v in factor.labels):
            raise RexactError("Unknown label type: y is continuous. Classes must be labels or whole numbers.")
        codes, rows = factor.codes, np.empty(len(factor.levels), np.int64)
        rows[codes] = np.arange(len(codes))
        self._labels: NDArray[Any] = factor.labels if is_categorical else column[rows]
        if len(rows) < 2:
            raise RexactError(
                f"{type(self).__name__} needs at least two classes, but y has {len(rows)} class."
            )
        self._level_of_class: Ints = self._labels.argsort()
        self.classes_ = self._labels[self._level_of_class]
        dtype = (
            factor.categorical
            if is_categorical and not y.dtype.ordered
            else pd.CategoricalDtype(pd.Index(factor.labels))
        )
        return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)

    def _decode(self, predicted: pd.Categorical) -> NDArray[Any]:
        return self._labels.take(predicted.codes)


def stream_for(random_state: Any) -> Rng:
    if isinstance(random_state, int | np.integer):
        return Rng(int(random_state))
    if random_state is not None and not isinstance(random_state, Rng):
        raise RexactError(f"random_state must be a seed for R, a rexact.Rng or None, not {random_state!r}.")
    return stream_of(random_state)


def shares_of(importances: Doubles) -> Doubles:
    return importances / (importances.sum() or 1.0)


def _column(y: Any) -> NDArray[Any]:
    column = np.asarray(y)
    return column if column.ndim == 1 else np.asarray(column_or_1d(y, warn=True))
