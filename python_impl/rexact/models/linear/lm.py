"""R's `lm`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rexact.errors import RexactError, check_choice, warn
from rexact.formula import Frame, frame_of, given_pair
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.linear import least_squares
from rexact.keywords import checked_keywords
from rexact.models.linear import printing
from rexact.models.linear.fit import (
    LinearFit,
    Prediction,
    check_finite,
    count_weighted,
    linear_predictor,
    ratio,
    tail_of,
)
from rexact.qr import solved
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    import pandas as pd

_STEPS_BETWEEN_INTERRUPTS = 10**9


class FStatistic(NamedTuple):
    value: float
    numdf: int
    dendf: int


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
        return Prediction(fit, self._errors_of_prediction(newdata), self.sigma) if se_fit else fit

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


@checked_keywords(method="qr", model=True, qr=True, singular_ok=True, contrasts=None)
def lm(
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: NaAction | None = None,
    *,
    offset: Any = None,
    x: Any = None,
    y: Any = None,
) -> LinearModel:
    """Fit a linear model by least squares, as R's `lm` does.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ x + log(z)", and a DataFrame or a dict of columns.
    subset
        The rows to use: positions from 0, or a flag for each row.
    weights
        A weight of at least 0 for each row, or an expression in the data's columns, such as "1 / variance".
    na_action
        "omit" drops incomplete rows, and is the default with a formula. "fail" refuses them.
    offset
        A term with the fixed coefficient 1, given like `weights`. The formula may also hold `offset()`.
    x, y
        Predictors and a response, in place of a formula and data. The model has an intercept.

    Returns
    -------
    LinearModel
        With `coefficients`, `coefficient_table`, `residuals`, `fitted_values`, `r_squared`, `sigma`, `aic`,
        `predict()`, `confint()`, `vcov()` and `summary()`.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"dose": [1, 2, 3, 4], "growth": [2.1, 3.9, 6.2, 7.8]}
    >>> fit = R.lm("growth ~ dose", data)
    >>> fit.coefficients.round(2).to_dict()
    {'(Intercept)': 0.15, 'dose': 1.94}
    >>> fit.predict({"dose": [5]})
    array([9.85])
    """
    pair, missing = given_pair("lm", formula, data, x, y), checked_action(na_action)
    frame = frame_of(*pair, missing, True, subset, weights=weights, offset=offset, takes=("offset",))
    system, response = _system(frame), frame.response.values
    prior = None if weights is None else frame.case_weights()
    rows = frame.size if prior is None else count_weighted(prior)
    estimates, decomposition = solved(system, None if prior is None else np.sqrt(prior))
    fitted = linear_predictor(system, estimates, frame.offset)
    if decomposition.rank == rows:  # R's residuals are then exactly 0
        np.copyto(fitted, response, where=True if prior is None else prior > 0)
    has_offset_values = not isinstance(offset, str | None)
    return LinearModel(
        frame.design,
        rows,
        estimates,
        decomposition,
        has_offset_values,
        fitted,
        response - fitted,
        prior,
        frame.offset,
    )


def bagged_predictions(frame: Frame, samples: Ints, new: Frame, **options: Any) -> Doubles | None:
    """A row of predictions for each sample of the frame's rows. None if options call for `lm` itself."""
    if options:
        return None
    whole = _system(frame)
    width = len(whole) - 1
    estimates = np.empty((len(samples), width))
    system = np.empty((len(whole), samples.shape[1]))
    stride = _STEPS_BETWEEN_INTERRUPTS // (system.size * len(system)) + 1
    for start in range(0, len(samples), stride):
        batch = slice(start, start + stride)
        least_squares.fit_samples(whole, samples[batch], system, np.empty(width), estimates[batch])
    out = np.zeros((len(samples), new.size))
    least_squares.predict(new.model_columns(), estimates, out)
    return out


def _system(frame: Frame) -> Doubles:
    name, kind, response, *_ = frame.response
    if kind not in ("numeric", "logical"):
        raise RexactError(f"lm() needs a numeric response, and {name} is of kind {kind}.")
    check_finite(frame)
    system = frame.model_columns(spare=1)
    system[-1] = response if frame.offset is None else response - frame.offset
    return system
