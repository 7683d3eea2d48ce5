"""What the fits of `lm` and `glm` share: coefficients, their errors, and the linear predictor."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Design, Frame
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear import least_squares
from rexact.qr import Decomposition

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class LinearFit(ABC):
    design: Design
    nobs: int
    """The rows of positive weight."""
    _estimates: Doubles
    _decomposition: Decomposition
    _has_offset_values: bool
    """Whether part of the offset came as values, which new data cannot supply."""

    @property
    @abstractmethod
    def dispersion(self) -> float: ...

    @property
    @abstractmethod
    def log_lik(self) -> float: ...

    @property
    @abstractmethod
    def _parameters(self) -> int:
        """As AIC counts them."""

    @property
    def _statistic(self) -> str:
        return "t"

    @property
    def rank(self) -> int:
        return self._decomposition.rank

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    def aic(self) -> float:
        return 2 * self._parameters - 2 * self.log_lik

    @property
    def bic(self) -> float:
        return math.log(self.nobs) * self._parameters - 2 * self.log_lik

    @property
    def coefficients(self) -> "pd.Series[float]":
        """NaN for an aliased column."""
        import pandas as pd

        return pd.Series(self._estimates, list(self.design.layout().names), copy=True)

    @property
    def coefficient_table(self) -> "pd.DataFrame":
        """R's `coef(summary(fit))`, which leaves out aliased columns."""
        from scipy.special import ndtr, stdtr

        estimates, name = self.coefficients[self._decomposition.kept], self._statistic
        statistics = estimates / self._standard_errors
        tails = stdtr(self.df_residual, -abs(statistics)) if name == "t" else ndtr(-abs(statistics))
        table = estimates.to_frame("Estimate")
        table["Std. Error"] = self._standard_errors
        table[f"{name} value"] = statistics
        table[f"Pr(>|{name}|)"] = 2 * tails
        return table

    def vcov(self) -> "pd.DataFrame":
        """The covariances of the coefficients, with NaN for aliased ones."""
        import pandas as pd

        names, kept = list(self.design.layout().names), self._decomposition.kept
        covariances = np.full((len(names), len(names)), np.nan)
        covariances[np.ix_(kept, kept)] = self.dispersion * (self._inverse @ self._inverse.T)
        return pd.DataFrame(covariances, names, names)

    @cached_property
    def _inverse(self) -> Doubles:
        return self._decomposition.inverse()

    @property
    def _standard_errors(self) -> Doubles:
        errors: Doubles = math.sqrt(self.dispersion) * np.linalg.norm(self._inverse, axis=1)
        return errors

    def _intervals(self, level: float, quantile: float) -> "pd.DataFrame":
        import pandas as pd

        margins = np.full(len(self._estimates), np.nan)
        margins[self._decomposition.kept] = quantile * self._standard_errors
        lower, upper = (f"{50 + 50 * side * level:.10g} %" for side in (-1, 1))
        return pd.DataFrame({lower: self.coefficients - margins, upper: self.coefficients + margins})

    def _linear_predictor(self, newdata: Any) -> Doubles:
        if self._has_offset_values:
            raise RexactError(
                "The offset was given as values, so it is not known for new data. "
                "Fit with offset() in the formula, or with an expression such as offset='log(years)'."
            )
        block = self.design.block_in(newdata)
        if block is not None and self.rank == len(self._estimates):
            with np.errstate(all="ignore"):
                totals: Doubles = block @ self._estimates[1:]
                totals += self._estimates[0]
                if math.isfinite(totals.sum()):
                    return totals
        frame = self.design.frame(newdata, "pass")
        return linear_predictor(frame.model_columns(), self._estimates, frame.offset)

    def _errors_of_prediction(self, newdata: Any) -> Doubles:
        if newdata is None:
            raise RexactError("Standard errors and intervals need newdata, which may be the training data.")
        columns = self.design.frame(newdata, "pass").model_columns()[self._decomposition.kept]
        errors: Doubles = math.sqrt(self.dispersion) * np.linalg.norm(self._inverse.T @ columns, axis=0)
        return errors


def linear_predictor(columns: Doubles, coefficients: Doubles, offset: Doubles | None) -> Doubles:
    totals = np.zeros(columns.shape[1]) if offset is None else offset.copy()
    least_squares.add_predictions(columns, coefficients, totals)
    return totals


def check_finite(frame: Frame) -> None:
    for name, values in ((frame.response.name, frame.response.values), ("The offset", frame.offset)):
        if values is not None and np.count_nonzero(np.isinf(values)):
            raise RexactError(f"{name} has infinite values.")


def count_weighted(weights: Doubles) -> int:
    count = int(np.count_nonzero(weights))
    if not count:
        raise RexactError("Every row has a weight of 0.")
    return count


def tail_of(level: float) -> float:
    """The probability on each side of an interval."""
    if not 0 < level < 1:
        raise RexactError(f"level must be between 0 and 1, not {level!r}.")
    return (1 - level) / 2


def ratio(numerator: float, denominator: float) -> float:
    """As R divides: by zero it gives inf or NaN."""
    return numerator / denominator if denominator else numerator * math.inf
