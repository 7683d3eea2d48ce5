"""The fitted model that `svm` returns."""

import functools
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.models.svm.extras import Extras, extra_results
from rexact.models.svm.inputs import SvmInputs, column_names
from rexact.models.svm.newdata import new_matrix
from rexact.models.svm.options import REGRESSIONS, TYPES, Options
from rexact.models.svm.probability import class_probabilities
from rexact.models.svm.summary import summary
from rexact.models.svm.training import train
from rexact.summaries import Summary

if TYPE_CHECKING:
    import pandas as pd


class SupportVectorMachine:
    """The attributes have the names of e1071's, in snake case. Positions count from 0."""

    # With probability=True
    prob_a: Doubles | None = None
    prob_b: Doubles | None = None
    sigma: float | None = None
    # With cross
    accuracies: Doubles | None = None
    tot_accuracy: float | None = None
    mse: Doubles | None = None
    tot_mse: float | None = None
    scorrcoeff: float | None = None

    def __init__(self, inputs: SvmInputs, options: Options, extras: Extras) -> None:
        self._inputs, self._trained = inputs, train(inputs, options)
        function = self._trained.function
        self.type = TYPES[inputs.type]
        self.kernel, self.cost, self.nu, self.epsilon = (
            options.kernel,
            options.cost,
            options.nu,
            options.epsilon,
        )
        _, self.gamma, self.coef0, self.degree, _ = function.kernel
        self.sv, self.index, self.coefs, self.rho = (
            function.vectors,
            function.index,
            function.coefs,
            function.rho,
        )
        self.n_sv, self.tot_n_sv = function.n_sv, len(function.index)
        self.labels = self._trained.labels
        self.levels = () if self.labels is None else inputs.response.levels
        self.x_scale, self.y_scale = self._trained.x_scale, self._trained.y_scale
        if extras.draws:
            vars(self).update(extra_results(self._trained, extras))

    @checked_keywords()
    def predict(
        self,
        newdata: Any = None,
        *,
        decision_values: bool = False,
        probability: bool = False,
        na_action: str = "omit",
    ) -> Any:
        """Predict for new rows.

        Parameters
        ----------
        newdata
            A table or a matrix with the predictors. By default, the training rows.
        decision_values
            Must be False. R attaches them to its result; here the method `decision_values` gives them.
        probability
            Whether a row gets its most probable class, which need not be the one with most votes.
        na_action
            For a row with a missing value in any column, used or not: "omit" leaves it out of the result, as
            e1071 does, "exclude" keeps its place with a missing prediction, and "fail" raises an error.

        Returns
        -------
        Numbers or classes. For one-classification, whether each row is like the training rows.
        """
        if decision_values:
            raise RexactError(
                "predict() gives only predictions. Call fit.decision_values(newdata) for these."
            )
        by_probability = probability and self.labels is not None
        return self._apply(self._most_probable if by_probability else self._predict, newdata, na_action)

    def decision_values(self, newdata: Any = None, *, na_action: str = "omit") -> Doubles:
        """A column for each of `pairs`, positive for the pair's first class. Other types have one."""
        decisions: Doubles = self._apply(self._trained.decision_values, newdata, na_action)
        return decisions

    def probabilities(self, newdata: Any = None, *, na_action: str = "omit") -> "pd.DataFrame":
        """A column for each class, in order of first appearance in the training rows."""
        import pandas as pd

        return pd.DataFrame(self._apply(self._probabilities, newdata, na_action), columns=self._class_names)

    @property
    def pairs(self) -> list[str]:
        """R's names for the columns of the decision values, such as "setosa/versicolor"."""
        return ["/".join(pair) for pair in itertools.combinations(self._class_names, 2)]

    @functools.cached_property
    def fitted(self) -> Any:
        return self.predict()

    @property
    def residuals(self) -> Doubles:
        if self._inputs.type not in REGRESSIONS:
            raise AttributeError("Only a regression has residuals.")
        residuals: Doubles = self._inputs.response.values - self.fitted
        return residuals

    def coef(self) -> "pd.Series[float]":
        """The hyperplane of a linear kernel, in scaled units."""
        if self.kernel != "linear" or len(self.rho) != 1:
            raise RexactError("coef() needs a linear kernel, and at most two classes.")
        import pandas as pd

        names = ["(Intercept)", *column_names(self._inputs.design)]
        return pd.Series(np.concatenate((-self.rho, self.coefs[:, 0] @ self.sv)), names)

    def summary(self) -> Summary:
        """The parameters, the support vectors of each class, and the scores of `cross`."""
        return summary(self)

    def __repr__(self) -> str:
        setting = f"cost {self.cost:g}" if self.type.startswith(("C", "eps")) else f"nu {self.nu:g}"
        return (
            f"<svm: {self.type}, {self.kernel} kernel, {setting}, "
            f"{self.tot_n_sv} support vectors of {len(self._inputs.x)} rows>"
        )

    @property
    def _class_names(self) -> list[str]:
        return [] if self.labels is None else [self.levels[label] for label in self.labels]

    def _apply(self, method: Callable[[Doubles], Any], newdata: Any, na_action: str) -> Any:
        self._trained.check_not_empty()
        if newdata is None:
            return method(self._inputs.x)
        x, places = new_matrix(self._inputs.design, newdata, na_action)
        if places is None:
            return method(x)
        import pandas as pd

        return pd.api.extensions.take(method(x), places, allow_fill=True)

    def _predict(self, x: Doubles) -> Any:
        predicted: Any = self._trained.predict(x)
        return predicted if self.labels is None else self._inputs.response.decode(predicted)

    def _probabilities(self, x: Doubles) -> Doubles:
        if self.prob_a is None or self.prob_b is None:
            raise RexactError("Probabilities need a classifier that was fitted with probability=True.")
        lines = np.column_stack((self.prob_a, self.prob_b))
        return class_probabilities(self._trained.decision_values(x), lines, len(self.n_sv))

    def _most_probable(self, x: Doubles) -> Any:
        return self._inputs.response.decode(np.asarray(self.labels)[self._probabilities(x).argmax(axis=1)])
