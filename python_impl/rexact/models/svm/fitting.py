"""Fitting a support vector machine to a user's data."""

from collections.abc import Mapping, Sequence
from typing import Any

from rexact.errors import check_choice
from rexact.formula import given_pair
from rexact.formula.rows import Missing
from rexact.keywords import checked_keywords
from rexact.models.svm.extras import checked_extras
from rexact.models.svm.inputs import inputs_of, training_frame
from rexact.models.svm.model import SupportVectorMachine
from rexact.models.svm.options import CACHE_MB, changed_options, checked_options
from rexact.stream import Rng


@checked_keywords()
def svm(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    scale: bool | Sequence[bool] = True,
    type: str | None = None,
    kernel: str = "radial",
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 0.0,
    cost: float = 1.0,
    nu: float = 0.5,
    class_weights: Mapping[Any, float] | str | None = None,
    cachesize: float = CACHE_MB,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
    shrinking: bool = True,
    cross: int = 0,
    probability: bool = False,
    fitted: bool = True,
    decision_values: bool = False,
    subset: Any = None,
    na_action: Missing = "omit",
    rng: Rng | None = None,
) -> SupportVectorMachine:
    """A support vector machine for classification, regression or novelty detection: e1071's `svm`.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ ." and a table. x and y may take these two places. "~ ." has no response.
    x, y
        A matrix or table of numbers and the response, if there is one, in place of a formula and data.
    scale
        Whether to give the numeric predictors, and a numeric response, mean 0 and variance 1. One flag, or
        one for each column of x or term of the formula.
    type
        "C-classification", "nu-classification", "one-classification", "eps-regression" or "nu-regression".
        By default the first for a Categorical response, the third for none, and otherwise the fourth.
    kernel
        "linear", "polynomial", "radial" or "sigmoid". As for `type`, a prefix is enough.
    degree
        Of the polynomial kernel, (gamma * u @ v + coef0) ** degree.
    gamma
        The factor in every kernel but the linear one. By default, one over the number of columns.
    coef0
        The constant in the polynomial and sigmoid kernels.
    cost
        The penalty on errors, for C-classification and both regressions. A higher one fits more closely.
    nu
        For the nu types and one-classification: the least share of rows that become support vectors, and
        the greatest that may be errors. Above 0 and at most 1.
    class_weights
        For C-classification: a factor on `cost` for some classes, or "inverse" for one over their sizes.
    cachesize
        The MB of kernel values that each running fit may keep. It changes no result.
    tolerance
        How near the optimum the solver stops.
    epsilon
        For eps-regression: the size of error, in scaled units, that costs nothing.
    shrinking
        Whether the solver sets aside the rows that seem settled.
    cross
        The number of folds for an estimate of accuracy or squared error, or 0 for none.
    probability
        Whether to learn class probabilities, or a regression's `sigma`, by five-fold cross-validation.
    fitted
        False allows a model without support vectors. Fitted values are computed on first use in any case.
    decision_values
        No effect, as in R: every fit has them.
    subset
        The rows to use: positions from 0, or a flag for each row.
    na_action
        "omit" drops the rows with missing values, and "fail" raises an error.
    rng
        The stream for `cross` and `probability`, which alone draw, instead of the global one.

    Returns
    -------
    SupportVectorMachine
        With `predict`, `decision_values`, `probabilities` and `summary`, and e1071's parts in snake case.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"size": [1, 2, 3, 6, 7, 8], "kind": ["small"] * 3 + ["large"] * 3}
    >>> fit = R.svm("kind ~ size", data, type="C", kernel="linear", cost=10)
    >>> fit
    <svm: C-classification, linear kernel, cost 10, 2 support vectors of 6 rows>
    >>> fit.predict({"size": [4, 5]}).tolist()
    ['small', 'large']
    >>> R.svm("~ size", data, nu=0.1, gamma=0.1).predict({"size": [5, 30]}).tolist()
    [True, False]
    """
    options, extras = checked_options(**changed_options(locals())), checked_extras(probability, cross, rng)
    check_choice("na_action", na_action, ("omit", "fail"))
    x_alone = data is None and y is None and (formula is None) != (x is None) and not isinstance(formula, str)
    x, y = (x if formula is None else formula, None) if x_alone else given_pair("svm", formula, data, x, y)
    frame, options = training_frame(x, y, options, na_action, subset)
    return SupportVectorMachine(inputs_of(frame, options), options, extras)
