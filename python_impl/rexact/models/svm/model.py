"""The fitted model that `svm` returns."""

import functools
import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.models.svm.inputs import Inputs, column_names
from rexact.models.svm.newdata import new_matrix
from rexact.models.svm.options import CLASSIFICATION, REGRESSION, Options
from rexact.models.svm.training import train

if TYPE_CHECKING:
    import pandas as pd


class SupportVectorMachine:
    """The attributes have the names of e1071's, in snake case. Positions count from 0."""

    def __init__(self, inputs: Inputs, options: Options) -> None:
        self._inputs, self._trained = inputs, train(inputs, options)
        if options.fitted:
            self._trained.check_not_empty()
        machine = self._trained.machine
        self.type = REGRESSION if inputs.response.is_numeric else CLASSIFICATION
        self.kernel, self.cost, self.epsilon = options.kernel, options.cost, options.epsilon
        _, self.gamma, self.coef0, self.degree = machine.kernel
        self.sv, self.index, self.coefs, self.rho = machine.vectors, machine.index, machine.coefs, machine.rho
        self.n_sv, self.tot_n_sv = machine.n_sv, len(machine.index)
        self.levels, self.labels = inputs.response.levels, self._trained.labels
        self.x_scale, self.y_scale = self._trained.x_scale, self._trained.y_scale

    def predict(self, newdata: Any = None, na_action: str = "omit") -> Any:
        """Numbers or classes for new data, or else for the training rows.

        As in e1071, a row with a missing value in any column, used or not, is left out of the result.
        `na_action="exclude"` keeps its place with a missing prediction, and "fail" raises an error.
        """
        if newdata is None:
            return self.fitted
        x, places = new_matrix(self._inputs.design, newdata, na_action)
        predicted = self._predict(x)
        if places is None:
            return predicted
        import pandas as pd

        return pd.api.extensions.take(predicted, places, allow_fill=True)

    def decision_values(self, newdata: Any = None, na_action: str = "omit") -> Doubles:
        """A column for each of `pairs`, positive for the pair's first class. Regression has one column."""
        x, places = (
            (self._inputs.x, None) if newdata is None else new_matrix(self._inputs.design, newdata, na_action)
        )
        decisions = self._trained.decision_values(x)
        if places is None:
            return decisions
        return np.vstack((decisions, np.full(len(self.rho), np.nan)))[places]

    @property
    def pairs(self) -> list[str]:
        """R's names for the columns of the decision values, such as "setosa/versicolor"."""
        classes = [] if self.labels is None else [self.levels[label] for label in self.labels]
        return ["/".join(pair) for pair in itertools.combinations(classes, 2)]

    @functools.cached_property
    def fitted(self) -> Any:
        return self._predict(self._inputs.x)

    @property
    def residuals(self) -> Doubles:
        if self.type != REGRESSION:
            raise AttributeError("Only a regression has residuals.")
        residuals: Doubles = self._inputs.response.values - self.fitted
        return residuals

    def coef(self) -> "pd.Series[float]":
        """The hyperplane of a linear kernel, in scaled units."""
        if self.kernel != "linear" or len(self.rho) != 1:
            raise RexactError("coef() needs a linear kernel, and regression or two classes.")
        import pandas as pd

        names = ["(Intercept)", *column_names(self._inputs.design)]
        return pd.Series(np.concatenate((-self.rho, self.coefs[:, 0] @ self.sv)), names)

    def __repr__(self) -> str:
        return (
            f"<svm: {self.type}, {self.kernel} kernel, cost {self.cost:g}, "
            f"{self.tot_n_sv} support vectors of {len(self._inputs.x)} rows>"
        )

    def _predict(self, x: Doubles) -> Any:
        predicted: Any = self._trained.predict(x)
        return predicted if self.labels is None else self._inputs.response.decode(predicted)
