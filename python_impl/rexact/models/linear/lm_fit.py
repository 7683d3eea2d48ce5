"""The fit that `lm` returns."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rexact.errors import check_choice, warn
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.models.linear import printing
from rexact.models.linear.fit import (
    LinearFit,
    ratio,
    tail_of,
)
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    import pandas as pd


class FStatistic(NamedTuple):
    value: float
    numdf: int
    dendf: int


class Prediction(NamedTuple):
    """R's `predict(fit, se.fit = TRUE)`."""

    fit: Any
    se_fit: Doubles
    df: int
    residual_scale: float


@dataclass(frozen=True, repr=False, eq=False)
class LinearModel(LinearFit):
    """A fit, with the numbers of R's `summary`."""

    fitted_values: Doubles
    residuals: Doubles
    weights: Doubles | None
    _offset: Doubles | None

    def __repr__(self) -> str:
        rows = len(self.residuals)
        return f"<lm {self.design.formula or 'y ~ x'}: {rows} rows, R-squared {self.r_squared:.4g}>"

    @cached_property
    def deviance(self) -> float:
        """The weighted residual sum of squares."""
        return self._weighted_squares(self.residuals)

    @property
    def dispersion(self) -> float:
        return ratio(self.deviance, self.df_residual)

    @property
    def sigma(self) -> float:
        return math.sqrt(self.dispersion)

    @property
    def r_squared(self) -> float:
        return ratio(self._explained, self._explained + self.deviance) if self._model_df else 0.0

    @property
    def adj_r_squared(self) -> float:
        inflation = ratio(self.nobs - self.design.intercept, self.df_residual)
        return 1 - (1 - self.r_squared) * inflation if self._model_df else 0.0

    @property
    def fstatistic(self) -> FStatistic:
        """Its value is NaN for a model without predictors."""
        value = ratio(self._explained / self._model_df, self.dispersion) if self._model_df else math.nan
        return FStatistic(value, self._model_df, self.df_residual)

    @property
    def log_lik(self) -> float:
        if not self.deviance:
            return math.inf
        of_weights = 0.0 if self.weights is None else float(np.log(self.weights[self.weights > 0]).sum())
        return (of_weights - self.nobs * (math.log(2 * math.pi * self.deviance / self.nobs) + 1)) / 2

    def confint(self, level: float = 0.95) -> "pd.DataFrame":
        return self._intervals(level, self._t_quantile(level))

    @checked_keywords(type="response", scale=None, df=math.inf, terms=None, weights=1)
    def predict(
        self,
        newdata: Any = None,
        se_fit: bool = False,
        *,
        interval: Literal["none", "confidence", "prediction"] = "none",
        level: float = 0.95,
    ) -> Any:
        """An array with NaN for each incomplete row. Without new data, the fitted values.

        `se_fit` gives a `Prediction`. An `interval` gives the frame of `predict_interval` for the array.
        """
        fit: Any
        if interval != "none":
            fit = self.predict_interval(newdata, interval, level)
        else:
            fit = self.fitted_values.copy() if newdata is None else self._linear_predictor(newdata)
        if not se_fit:
            return fit
        return Prediction(fit, self._errors_of_prediction(newdata), self.df_residual, self.sigma)

    def predict_interval(
        self, newdata: Any, interval: str = "confidence", level: float = 0.95
    ) -> "pd.DataFrame":
        """R's `predict(fit, newdata, interval, level)`, with its columns fit, lwr and upr."""
        import pandas as pd

        check_choice("interval", interval, ("confidence", "prediction"))
        errors = self._errors_of_prediction(newdata)
        if interval == "prediction":
            errors = np.hypot(errors, self.sigma)
            if self.weights is not None:
                warn("The fit is weighted, and its prediction intervals are those of rows of weight 1.")
        fit, margins = self._linear_predictor(newdata), self._t_quantile(level) * errors
        return pd.DataFrame({"fit": fit, "lwr": fit - margins, "upr": fit + margins})

    def summary(self) -> Summary:
        """What R prints for `summary(fit)`."""
        from scipy.special import fdtrc

        lines = [
            f"Residual standard error: {printing.number(self.sigma)} on {self.df_residual} degrees of freedom"
        ]
        if self._model_df:
            value, numdf, dendf = self.fstatistic
            (p_value,) = printing.p_values(np.array([fdtrc(numdf, dendf, value)]), 4)
            lines += [
                f"Multiple R-squared:  {self.r_squared:.4g},\tAdjusted R-squared:  {self.adj_r_squared:.4g}",
                f"F-statistic: {value:.4g} on {numdf} and {dendf} DF,  p-value: {p_value}",
            ]
        call = f"Call:\nlm(formula = {self.design.formula or 'y ~ x'})"
        return summary_of(call, self._residual_block(), printing.coefficient_block(self), "\n".join(lines))

    def _residual_block(self) -> str:
        is_weighted = self.weights is not None and np.ptp(self.weights) > 0
        residuals = self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)
        quartiles = printing.zapped(np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]))
        columns = {
            name: [text] for name, text in zip(("Min", "1Q", "Median", "3Q", "Max"), quartiles, strict=True)
        }
        return f"{'Weighted ' * int(is_weighted)}Residuals:\n{table(columns)}"

    @property
    def _parameters(self) -> int:
        return self.rank + 1

    @property
    def _model_df(self) -> int:
        return self.rank - self.design.intercept

    @cached_property
    def _explained(self) -> float:
        fitted = self.fitted_values if self._offset is None else self.fitted_values - self._offset
        centre = np.average(fitted, weights=self.weights) if self.design.intercept else 0.0
        return self._weighted_squares(fitted - centre)

    def _weighted_squares(self, values: Doubles) -> float:
        squares = np.square(values)
        return float((squares if self.weights is None else self.weights * squares).sum())

    def _t_quantile(self, level: float) -> float:
        from scipy.special import stdtrit

        return -float(stdtrit(self.df_residual, tail_of(level)))
