"""R's `glm`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rexact.errors import RexactError, check_choice, warn
from rexact.formula import frame_of, given_pair
from rexact.formula.reading import Feature
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear.reweighting import BINOMIAL, EPSILON, POISSON
from rexact.keywords import checked_keywords, known_keywords
from rexact.models.linear import printing
from rexact.models.linear.families import Family, Observations, family_of
from rexact.models.linear.fit import LinearFit, Prediction, check_finite, count_weighted, tail_of
from rexact.models.linear.scoring import Control, Scored, Scoring
from rexact.summaries import Summary, formatted, summary_of
from rexact.vectors import count_of, doubles

if TYPE_CHECKING:
    import pandas as pd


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
    _control: Control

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
        """The linear predictor or the mean, with NaN for incomplete rows. `se_fit` gives a `Prediction`."""
        check_choice("type", type, ("link", "response"))
        eta = self.linear_predictors.copy() if newdata is None else self._linear_predictor(newdata)
        fit, slope = (eta, np.ones(1)) if type == "link" else self.family.means_and_slopes(eta)
        if not se_fit:
            return fit
        return Prediction(fit, self._errors_of_prediction(newdata) * abs(slope), math.sqrt(self.dispersion))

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


@checked_keywords(
    etastart=None, mustart=None, model=True, method="glm.fit", singular_ok=True, contrasts=None, trace=False
)
def glm(
    formula: Any = None,
    data: Any = None,
    family: str = "gaussian",
    weights: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    start: Any = None,
    *,
    link: str | None = None,
    offset: Any = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
    control: Mapping[str, Any] | None = None,
    x: Any = None,
    y: Any = None,
) -> GeneralisedLinearModel:
    """Fit a generalised linear model, taking the steps that R's `glm` takes.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ x + log(z)", and a DataFrame or a dict of columns. A binomial response is a
        factor whose first level is failure, a proportion, or `cbind(successes, failures)`.
    family
        "gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial" or "quasipoisson",
        or R's call as text: "binomial(link = 'probit')".
    weights
        A prior weight of at least 0 for each row, or an expression in the data's columns.
    subset
        The rows to use: positions from 0, or a flag for each row.
    na_action
        "omit" drops incomplete rows, and is the default with a formula. "fail" refuses them.
    start
        Coefficients to start from. By default the fit starts from means near the response.
    link
        "identity", "log", "logit", "probit", "cloglog", "cauchit", "inverse", "sqrt" or "1/mu^2".
        The default is the family's canonical link.
    offset
        A term with the fixed coefficient 1, given like `weights`. The formula may also hold `offset()`.
    epsilon, maxit
        The fit ends when the deviance changes by less than the share `epsilon`, or after `maxit` steps.
    control
        A dict of `epsilon` and `maxit`, which takes the place of those two, as R's `glm.control` does.
    x, y
        Predictors and a response, in place of a formula and data. The model has an intercept.

    Returns
    -------
    GeneralisedLinearModel
        With `coefficients`, `coefficient_table`, `fitted_values`, `deviance`, `null_deviance`, `aic`,
        `dispersion`, `converged`, `predict()`, `resid()`, `vcov()` and `summary()`.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"dose": [1, 2, 3, 4], "dead": [1, 4, 9, 13], "alive": [19, 16, 11, 7]}
    >>> fit = R.glm("cbind(dead, alive) ~ dose", data, family="binomial")
    >>> fit.coefficients.round(3).to_dict()
    {'(Intercept)': -3.681, 'dose': 1.108}
    >>> fit.predict({"dose": [5]}, type="response").round(3)
    array([0.865])
    """
    chosen, limits = family_of(family, link), _control_of(epsilon, maxit, control)
    pair, missing = given_pair("glm", formula, data, x, y), checked_action(na_action)
    features: tuple[Feature, ...] = ("offset", "matrix response")
    frame = frame_of(*pair, missing, True, subset, weights=weights, offset=offset, takes=features)
    check_finite(frame)
    observed = chosen.observations(frame.response, frame.case_weights())
    rows, system = count_weighted(observed.weights), frame.model_columns(spare=1)
    scoring = Scoring(
        system, observed, np.zeros(frame.size) if frame.offset is None else frame.offset, chosen
    )
    if start is None:
        scored = scoring.from_predictor(chosen.linkfun(chosen.starting_means(observed)), limits)
    else:
        scored = scoring.from_coefficients(_start_of(start, frame.design.layout().names), limits)
    _warn_of_trouble(scored, chosen)
    return GeneralisedLinearModel(
        *(frame.design, rows, scored.estimates, scored.decomposition, not isinstance(offset, str | None)),
        family=chosen,
        fitted_values=scored.last.mu,
        linear_predictors=scored.last.eta,
        deviance=scored.deviance,
        iter=scored.iterations if len(scored.estimates) else 0,
        converged=scored.converged,
        boundary=scored.boundary,
        _root_weights=scored.last.root_weights,
        _observed=observed,
        _offset=frame.offset,
        _control=limits,
    )


def _control_of(epsilon: float, maxit: int, control: Mapping[str, Any] | None) -> Control:
    if control is not None:
        given = known_keywords("glm", control, Control._fields, {"trace": False})
        epsilon, maxit = given.get("epsilon", epsilon), given.get("maxit", maxit)
    if not (isinstance(epsilon, int | float) and epsilon > 0):
        raise RexactError(f"epsilon must be a number above 0, not {epsilon!r}.")
    return Control(epsilon, count_of("maxit", maxit, 1))


def _start_of(start: Any, names: tuple[str, ...]) -> Doubles:
    values = doubles("start", start).ravel()
    if len(values) != len(names) or not np.isfinite(values).all():
        raise RexactError(
            f"start needs a finite value for each of the {len(names)} columns {list(names[:20])}."
        )
    return values


def _warn_of_trouble(scored: Scored, family: Family) -> None:
    mu, edge = scored.last.mu, 10 * EPSILON
    if not scored.converged:
        warn(f"The fit did not converge in {scored.iterations} iterations.")
    if scored.boundary:
        warn("The fit stopped at a boundary value.")
    if family.family == "binomial" and (mu.min() < edge or mu.max() > 1 - edge):
        warn("Fitted probabilities numerically 0 or 1 occurred: the predictors may separate the classes.")
    if family.family == "poisson" and mu.min() < edge:
        warn("Fitted rates numerically 0 occurred.")
