"""R's `lm`."""

from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Frame, frame_of, given_pair
from rexact.formula.reading import without_storage_flags
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.linear import least_squares
from rexact.keywords import checked_keywords
from rexact.models.linear.fit import (
    check_finite,
    count_weighted,
    linear_predictor,
)
from rexact.models.linear.lm_fit import LinearModel
from rexact.qr import solved

_STEPS_BETWEEN_INTERRUPTS = 10**9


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
    x, y = without_storage_flags("lm", x, y, keeps_y=False)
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
