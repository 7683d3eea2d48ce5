"""Fitting C5.0 to a user's data."""

from typing import Any

import numpy as np

from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.formula import Frame, Variable, check_subset_has_formula, frame_of, given_pair
from rexact.formula.rows import Missing
from rexact.formula.tables import Table
from rexact.formula.terms import terms_of
from rexact.kernels.c50.layout import NONE
from rexact.keywords import checked_keywords
from rexact.models.c50.boosting import boost
from rexact.models.c50.control import DEFAULT_CONTROL, UNPORTED_CONTROLS, C50Control, c50_control
from rexact.models.c50.inputs import encoding_of, training_data
from rexact.models.c50.model import C50Model
from rexact.models.c50.saved import saved_model
from rexact.models.c50.summary import Report, is_printed
from rexact.models.c50.weighting import cost_matrix, read_weights, weighting_of
from rexact.stream import Rng
from rexact.vectors import count_of

MAX_TRIALS = 100


@checked_keywords(rules=False, **UNPORTED_CONTROLS)
def c50(
    formula: Any = None,
    data: Any = None,
    trials: int = 1,
    *,
    x: Any = None,
    y: Any = None,
    weights: Any = None,
    costs: Any = None,
    subset: Any = None,
    na_action: Missing = "pass",
    control: C50Control | None = None,
    cf: float = 0.25,
    min_cases: float = 2,
    no_global_pruning: bool = False,
    early_stopping: bool = True,
    seed: int | None = None,
    rng: Rng | None = None,
) -> C50Model:
    """A classification tree, or several boosted ones: `C5.0` of R's C50 package.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ ." and a table. x and y may take these two places.
    trials
        The most trees to grow, up to 100.
    x, y
        The predictors and the classes, in place of a formula and data.
    weights
        A weight for each row, or the name of a column. Only their ratios matter. As in R, a weight that is
        zero, negative or missing counts as an average one.
    costs
        The cost of each error, with a row for the predicted class and a column for the true one: an array in
        the order of the levels, or a DataFrame whose columns name them. Costs below 1 count as 1.
    subset
        With a formula, the rows to use: positions from 0, or a flag for each row.
    na_action
        "pass" keeps the rows with a missing predictor, "omit" drops them and "fail" raises an error.
    control
        The result of `c50_control`, in place of the next five options.
    cf, min_cases, no_global_pruning, early_stopping, seed
        As in `c50_control`.
    rng
        The stream to draw the seed from, instead of the global one.

    Returns
    -------
    C50Model
        With `predict`, `summary`, `importance`, `size`, `trials` and `levels`.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"age": [21, 25, 28, None, 45, 52, 60, 67], "owns": ["no"] * 4 + ["yes"] * 4}
    >>> fit = R.c50("owns ~ age", data)
    >>> fit
    <c50 owns ~ age: 1 tree, 2 leaves>
    >>> fit.predict({"age": [23, 58]}).tolist()
    ['no', 'yes']
    """
    x, y = given_pair("c50", formula, data, x, y)
    if subset is False:  # in C5.0Control, the same name switches the grouping of levels
        raise NotPortedError("c50() does not support subset=False: it always groups a factor's levels.")
    subset = None if subset is True else subset
    check_subset_has_formula("c50", x, subset)
    check_choice("na_action", na_action, ("pass", "omit", "fail"))
    if count_of("trials", trials, 1) > MAX_TRIALS:
        raise RexactError(f"trials must be at most {MAX_TRIALS}, not {trials}.")
    frame = frame_of(x, y, na_action, subset=subset, weights=weights)
    if isinstance(x, str):
        _check_terms(x, y)
    _check_classes(frame.response)
    options = {
        "cf": cf,
        "min_cases": min_cases,
        "no_global_pruning": no_global_pruning,
        "early_stopping": early_stopping,
    }
    return _fit(frame, int(trials), costs, _control(control, options, seed, rng))


def _fit(frame: Frame, trials: int, given_costs: Any, control: C50Control) -> C50Model:
    encoding, costs = encoding_of(frame), cost_matrix(given_costs, frame.response)
    x, weights = encoding.matrix(frame), None if frame.weights is None else read_weights(frame.weights)
    has_missing = np.isnan(x).any(axis=0) if np.isnan(x.min()) else np.zeros(x.shape[1], np.bool_)
    labels = frame.response.values
    if (lacks_class := np.isnan(labels)).any():
        x, labels = x[~lacks_class], labels[~lacks_class]
        weights = None if weights is None else weights[~lacks_class]
    data = training_data(frame.design, encoding, x, labels.astype(np.uint32), has_missing)
    trees, sizes = zip(*boost(data, weighting_of(data.labels, weights, costs), trials, control), strict=True)
    if trials == 1:
        sizes = (np.count_nonzero(is_printed(trees[0].nodes) & (trees[0].nodes["column"] == NONE)),)
    report = Report(frame.design, encoding, saved_model(trees, data, costs), x, labels.astype(np.int64))
    return C50Model(np.array(sizes), report)


def _check_terms(formula: str, data: Any) -> None:
    terms = terms_of(formula, Table(data).names)
    if terms.unused or any(len(term) > 1 for term in terms.terms):
        raise NotPortedError(
            "c50() does not support interactions or removed terms. R's C5.0 ignores both, and uses every "
            "variable that the formula mentions: list the predictors, or drop the column."
        )


def _check_classes(response: Variable) -> None:
    if np.isnan(response.values).all():
        raise RexactError(f"c50() needs classes, and {response.name} is missing in every row.")
    if response.is_numeric:
        raise RexactError(f"c50() needs classes, and {response.name} is numeric. Make it a category.")
    if len(response.levels) < 2:
        raise RexactError(f"c50() needs at least two classes, and {response.name} has one.")


def _control(
    control: C50Control | None, options: dict[str, Any], seed: int | None, rng: Rng | None
) -> C50Control:
    if control is None:
        return c50_control(**options, seed=seed, rng=rng)
    if not isinstance(control, C50Control):
        raise RexactError(f"control must come from c50_control(), not be a {type(control).__name__}.")
    if changed := [name for name, value in options.items() if value != getattr(DEFAULT_CONTROL, name)]:
        raise RexactError(f"With control=, c50() takes no further options: {', '.join(changed)}.")
    return control
