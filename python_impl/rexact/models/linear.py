"""R's `lm`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, check_choice, refuse_options
from rexact.formula import Design, Frame, frame_of, given_pair
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.kernels.linear import least_squares

if TYPE_CHECKING:
    import pandas as pd

_PANEL = 16
_STEPS_BETWEEN_INTERRUPTS = 10**9


class FStatistic(NamedTuple):
    value: float
    numdf: int
    dendf: int


@dataclass(frozen=True, repr=False, eq=False)
class LinearModel:
    """A fit, with the numbers of R's `summary`."""

    design: Design
    fitted_values: Doubles
    residuals: Doubles
    _estimates: Doubles
    _diagonal: Doubles
    _upper: Doubles
    """Above its diagonal, the triangle of the QR decomposition, transposed."""

    def __repr__(self) -> str:
        rows = len(self.residuals)
        return f"<lm {self.design.formula or 'y ~ x'}: {rows} rows, R-squared {self.r_squared:.4g}>"

    @property
    def coefficients(self) -> "pd.Series[float]":
        """NaN for an aliased column."""
        import pandas as pd

        return pd.Series(self._estimates, list(self.design.layout().names), copy=True)

    @property
    def coefficient_table(self) -> "pd.DataFrame":
        """R's `coef(summary(fit))`, which leaves out aliased columns."""
        from scipy.special import stdtr

        estimates = self.coefficients[self._kept]
        t = estimates / self._standard_errors
        table = estimates.to_frame("Estimate")
        table["Std. Error"] = self._standard_errors
        table["t value"] = t
        table["Pr(>|t|)"] = 2 * stdtr(self.df_residual, -abs(t))
        return table

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self._diagonal))

    @property
    def df_residual(self) -> int:
        return len(self.residuals) - self.rank

    @cached_property
    def deviance(self) -> float:
        """The residual sum of squares."""
        return float(np.square(self.residuals).sum())

    @property
    def sigma(self) -> float:
        return math.sqrt(_ratio(self.deviance, self.df_residual))

    @property
    def r_squared(self) -> float:
        return _ratio(self._explained, self._explained + self.deviance) if self._model_df else 0.0

    @property
    def adj_r_squared(self) -> float:
        inflation = _ratio(len(self.residuals) - self.design.intercept, self.df_residual)
        return 1 - (1 - self.r_squared) * inflation if self._model_df else 0.0

    @property
    def fstatistic(self) -> FStatistic:
        """Its value is NaN for a model without predictors."""
        value = _ratio(self._explained / self._model_df, self.sigma**2) if self._model_df else math.nan
        return FStatistic(value, self._model_df, self.df_residual)

    @property
    def log_lik(self) -> float:
        rows = len(self.residuals)
        return -rows / 2 * (math.log(2 * math.pi * self.deviance / rows) + 1) if self.deviance else math.inf

    @property
    def aic(self) -> float:
        return 2 * (self.rank + 1) - 2 * self.log_lik

    @property
    def bic(self) -> float:
        return math.log(len(self.residuals)) * (self.rank + 1) - 2 * self.log_lik

    def confint(self, level: float = 0.95) -> "pd.DataFrame":
        import pandas as pd

        margins = np.full(len(self._estimates), np.nan)
        margins[self._kept] = self._t_quantile(level) * self._standard_errors
        lower, upper = (f"{50 + 50 * side * level:.10g} %" for side in (-1, 1))
        return pd.DataFrame({lower: self.coefficients - margins, upper: self.coefficients + margins})

    def predict(self, newdata: Any = None, **unported: Any) -> Doubles:
        """NaN for a row with a missing predictor. Without new data, the fitted values."""
        refuse_options("predict", unported)
        if newdata is None:
            return self.fitted_values.copy()
        return _predictions(self._estimates[None], self.design.frame(newdata, "pass")).ravel()

    def predict_interval(
        self, newdata: Any, interval: str = "confidence", level: float = 0.95
    ) -> "pd.DataFrame":
        """R's `predict(fit, newdata, interval, level)`, with its columns fit, lwr and upr."""
        import pandas as pd

        check_choice("interval", interval, ("confidence", "prediction"))
        x = self.design.frame(newdata, "pass").model_matrix()[:, self._kept]
        variances = np.square(x @ self._inverse).sum(axis=1) + (interval == "prediction")
        fit = x @ self._estimates[self._kept]
        margins = self._t_quantile(level) * self.sigma * np.sqrt(variances)
        return pd.DataFrame({"fit": fit, "lwr": fit - margins, "upr": fit + margins})

    @property
    def _kept(self) -> Flags:
        return self._diagonal.astype(bool)

    @property
    def _model_df(self) -> int:
        return self.rank - self.design.intercept

    @cached_property
    def _explained(self) -> float:
        centre = self.fitted_values.mean() if self.design.intercept else 0.0
        return float(np.square(self.fitted_values - centre).sum())

    @cached_property
    def _inverse(self) -> Doubles:
        above = np.triu(self._upper[self._kept].T, 1)
        return np.asarray(np.linalg.inv(above + np.diag(self._diagonal[self._kept])), np.float64)

    @property
    def _standard_errors(self) -> Doubles:
        errors: Doubles = self.sigma * np.linalg.norm(self._inverse, axis=1)
        return errors

    def _t_quantile(self, level: float) -> float:
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise RexactError(f"level must be between 0 and 1, not {level!r}.")
        return -float(stdtrit(self.df_residual, (1 - level) / 2))


def lm(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    **unported: Any,
) -> LinearModel:
    """R's `lm`, from a formula and data, or from x and y."""
    refuse_options("lm", unported)
    frame = frame_of(*given_pair("lm", formula, data, x, y), drop_unused=True, subset=subset)
    system = _system(frame)
    width = len(system) - 1
    diagonal, estimates = np.empty(width), np.empty(width)
    rank = 0
    for start in range(0, width, _PANEL):
        rank = least_squares.triangulate(system, diagonal, start, min(start + _PANEL, width), rank)
    least_squares.solve(system, diagonal, rank, estimates)
    residuals, upper = system[-1].copy(), system[:-1, :rank].copy()
    return LinearModel(frame.design, frame.response.values - residuals, residuals, estimates, diagonal, upper)


def bagged_predictions(frame: Frame, samples: Ints, new: Frame, **unported: Any) -> Doubles:
    """A row of predictions for each sample of the frame's rows."""
    refuse_options("lm", unported)
    whole = _system(frame)
    width = len(whole) - 1
    estimates = np.empty((len(samples), width))
    system = np.empty((len(whole), samples.shape[1]))
    stride = _STEPS_BETWEEN_INTERRUPTS // (system.size * len(system)) + 1
    for start in range(0, len(samples), stride):
        batch = slice(start, start + stride)
        least_squares.fit_samples(whole, samples[batch], system, np.empty(width), estimates[batch])
    return _predictions(estimates, new)


def _predictions(estimates: Doubles, new: Frame) -> Doubles:
    out = np.zeros((len(estimates), new.size))
    least_squares.predict(new.model_matrix(order="F").T, estimates, out)
    return out


def _system(frame: Frame) -> Doubles:
    name, kind, response, *_ = frame.response
    if kind not in ("numeric", "logical"):
        raise RexactError(f"lm() needs a numeric response, and {name} is of kind {kind}.")
    if np.count_nonzero(np.isinf(response)):
        raise RexactError(f"{name} has infinite values.")
    return np.ascontiguousarray(np.concatenate((frame.model_matrix(order="F").T, response[None])))


def _ratio(numerator: float, denominator: float) -> float:
    """As R divides: by zero it gives inf or NaN."""
    return numerator / denominator if denominator else numerator * math.inf
