"""The fit that `glm` returns."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rexact.errors import check_choice
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear.reweighting import BINOMIAL, POISSON
from rexact.keywords import checked_keywords
from rexact.models.linear import printing
from rexact.models.linear.families import Family, Observations
from rexact.models.linear.fit import LinearFit, tail_of
from rexact.models.linear.scoring import Scoring, ScoringLimits
from rexact.summaries import Summary, formatted, summary_of

if TYPE_CHECKING:
    import pandas as pd


class GlmPrediction(NamedTuple):
    """R's `predict(fit, se.fit = TRUE)`."""

    fit: Doubles
    se_fit: Doubles
    residual_scale: float


@dataclass(frozen=True, repr=False, eq=False)
class GeneralisedLinearModel(LinearFit):
    """A fit, with the parts of R's glm object and the numbers of its `summary`."""

    family: Family
    fitted_values: Doubles
    linear_predictors: Doubles
    deviance: float
    iter: int
    converged: bool
    boundary: bool
    _root_weights: Doubles
    _observed: Observations
    _offset: Doubles | None
    _control: ScoringLimits

    def __repr__(self) -> str:
        fit = f"{self.family.family} ({self.family.link}), {len(self.y)} rows, deviance {self.deviance:.4g}"
        return f"<glm {self.design.formula or 'y ~ x'}: {fit}>"

    @property
    def y(self) -> Doubles:
        return self._observed.y

    @property
    def prior_weights(self) -> Doubles:
        return self._observed.weights

    @property
    def weights(self) -> Doubles:
        """The working weights that entered the last solve."""
        return np.square(self._root_weights)

    @property
    def residuals(self) -> Doubles:
        """R's `fit$residuals`, which are the working residuals. R's `residuals(fit)` is `fit.resid()`."""
        return (self.y - self.fitted_values) / self.family.means_and_slopes(self.linear_predictors)[1]

    def resid(self, type: Literal["deviance", "pearson", "working", "response"] = "deviance") -> Doubles:
        """R's `resid(fit, type)`."""
        check_choice("type", type, ("deviance", "pearson", "working", "response"))
        gaps = self.y - self.fitted_values
        if type == "deviance":
            shares = self.family.deviances(self._observed, self.fitted_values).clip(0)
            return np.copysign(np.sqrt(shares), gaps) * (self.df_residual > 0)
        if type == "pearson":
            return gaps * np.sqrt(self.prior_weights / self.family.variance(self.fitted_values))
        return self.residuals if type == "working" else gaps

    @cached_property
    def dispersion(self) -> float:
        if self.family.has_fixed_dispersion:
            return 1.0
        squares = np.square(self._root_weights * self.residuals)[self._root_weights > 0]
        return float(squares.sum()) / self.df_residual if self.df_residual > 0 else math.nan

    @property
    def df_null(self) -> int:
        return self.nobs - self.design.intercept

    @cached_property
    def null_deviance(self) -> float:
        size = len(self.y)
        if not self.design.intercept:
            mu, _ = self.family.means_and_slopes(np.zeros(size) if self._offset is None else self._offset)
        elif self._offset is None:
            mu = np.full(size, np.average(self.y, weights=self.prior_weights))
        else:
            scoring = Scoring(np.ones((2, size)), self._observed, self._offset, self.family)
            return scoring.from_predictor(self.family.linkfun(self.fitted_values), self._control).deviance
        return float(self.family.deviances(self._observed, mu).sum())

    @cached_property
    def log_lik(self) -> float:
        return self.family.log_lik(self._observed, self.fitted_values, self.deviance)

    @property
    def bic(self) -> float:
        """Unlike those of `lm`, the rows of weight 0 count."""
        return math.log(len(self.y)) * self._parameters - 2 * self.log_lik

    def confint_default(self, level: float = 0.95) -> "pd.DataFrame":
        """Wald intervals: R's `confint.default`. R's `confint` profiles the likelihood, and is not ported."""
        from scipy.special import ndtri

        return self._intervals(level, -float(ndtri(tail_of(level))))

    @checked_keywords(dispersion=None, terms=None)
    def predict(
        self, newdata: Any = None, type: Literal["link", "response"] = "link", se_fit: bool = False
    ) -> Any:
        """The linear predictor or the mean, with NaN for incomplete rows. `se_fit` adds standard errors."""
        check_choice("type", type, ("link", "response"))
        eta = self.linear_predictors.copy() if newdata is None else self._linear_predictor(newdata)
        fit, slope = (eta, np.ones(1)) if type == "link" else self.family.means_and_slopes(eta)
        if not se_fit:
            return fit
        return GlmPrediction(
            fit, self._errors_of_prediction(newdata) * abs(slope), math.sqrt(self.dispersion)
        )

    def summary(self) -> Summary:
        """What R prints for `summary(fit)`."""
        name, link = self.family
        null, residual = formatted([self.null_deviance, self.deviance], 5)
        width = max(len(null), len(residual))
        return summary_of(
            f"Call:\nglm(formula = {self.design.formula or 'y ~ x'}, family = {name}(link = {link!r}))",
            printing.coefficient_block(self),
            f"(Dispersion parameter for {name} family taken to be {formatted([self.dispersion])[0]})",
            f"    Null deviance: {null:>{width}}  on {self.df_null}  degrees of freedom\n"
            f"Residual deviance: {residual:>{width}}  on {self.df_residual}  degrees of freedom\n"
            f"AIC: {formatted([self.aic], 5)[0]}",
            f"Number of Fisher Scoring iterations: {self.iter}",
        )

    @property
    def _parameters(self) -> int:
        return self.rank + (self.family.distribution not in (BINOMIAL, POISSON))

    @property
    def _statistic(self) -> str:
        return "z" if self.family.has_fixed_dispersion else "t"
