"""R's `glm`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rexact.errors import RexactError, warn
from rexact.formula import frame_of, given_pair
from rexact.formula.reading import Feature, without_storage_flags
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear.reweighting import EPSILON
from rexact.keywords import checked_keywords, known_keywords
from rexact.models.linear.families import Family, family_of
from rexact.models.linear.fit import check_finite, count_weighted
from rexact.models.linear.glm_fit import GeneralisedLinearModel
from rexact.models.linear.scoring import Scored, Scoring, ScoringLimits
from rexact.vectors import count_of, doubles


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
    x, y = without_storage_flags("glm", x, y, keeps_y=True)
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


def _control_of(epsilon: float, maxit: int, control: Mapping[str, Any] | None) -> ScoringLimits:
    if control is not None:
        given = known_keywords("glm", control, ScoringLimits._fields, {"trace": False})
        epsilon, maxit = given.get("epsilon", epsilon), given.get("maxit", maxit)
    if not (isinstance(epsilon, int | float) and epsilon > 0):
        raise RexactError(f"epsilon must be a number above 0, not {epsilon!r}.")
    return ScoringLimits(epsilon, count_of("maxit", maxit, 1))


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
