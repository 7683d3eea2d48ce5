"""e1071's two ways to ask for a search."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.formula import frame_of
from rexact.formula.rows import Missing
from rexact.keywords import checked_keywords
from rexact.models.svm import svm
from rexact.models.svm.extras import checked_extras
from rexact.models.svm.options import CACHE_MB, Options, changed_options
from rexact.models.tuning.control import TuneControl, tune_control
from rexact.models.tuning.result import Tuning
from rexact.models.tuning.search import search
from rexact.stream import Rng

Range = float | Iterable[float] | None

# The order in which `tune.svm` lays out its grid.
_SVM_RANGES = ("degree", "gamma", "coef0", "cost", "nu", "class_weights", "epsilon")
_UNPORTED = {"validation_x": None, "validation_y": None, "predict_func": None, "subset": None}


@checked_keywords(**_UNPORTED)
def tune(
    method: Callable[..., Any] | str,
    train_x: Any,
    train_y: Any = None,
    *,
    data: Any = None,
    ranges: Mapping[str, Any] | None = None,
    tunecontrol: TuneControl | None = None,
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
    na_action: Missing = "omit",
    rng: Rng | None = None,
) -> Tuning:
    """Try every combination of some options of `svm` on the same resamples: e1071's `tune`.

    The error is the share of wrong classes, or the mean squared error. The fits run on all cores.

    Parameters
    ----------
    method
        `rexact.svm`, or "svm".
    train_x, train_y
        The predictors and the response, or a formula and its data.
    data
        The data of a formula, if not given as `train_y`.
    ranges
        The values to try, by the name of the option. The first option varies fastest.
    tunecontrol
        The result of `tune_control`. By default, 10-fold cross-validation.
    scale, type, kernel, degree, gamma, coef0, cost, nu, class_weights, cachesize, tolerance, epsilon
        As in `svm`, for every candidate.
    shrinking, cross, probability, fitted, decision_values, na_action
        Likewise.
    rng
        The stream to draw from, instead of the global one.

    Returns
    -------
    Tuning
        With `best_parameters`, `best_performance`, `best_model`, `performances`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> x = R.runif(40)
    >>> R.tune(R.svm, "y ~ x", {"x": x, "y": x**2}, ranges={"cost": [0.01, 10]}).best_parameters
    {'cost': 10}
    """
    if method not in (svm, "svm"):
        raise NotPortedError(f"tune() supports only svm, not {getattr(method, '__name__', method)}.")
    return _tune(train_x, train_y, {} if ranges is None else ranges, locals())


@checked_keywords(**_UNPORTED)
def tune_svm(
    x: Any,
    y: Any = None,
    *,
    data: Any = None,
    degree: Range = None,
    gamma: Range = None,
    coef0: Range = None,
    cost: Range = None,
    nu: Range = None,
    class_weights: Any = None,
    epsilon: Range = None,
    tunecontrol: TuneControl | None = None,
    scale: bool | Sequence[bool] = True,
    type: str | None = None,
    kernel: str = "radial",
    cachesize: float = CACHE_MB,
    tolerance: float = 0.001,
    shrinking: bool = True,
    cross: int = 0,
    probability: bool = False,
    fitted: bool = True,
    decision_values: bool = False,
    na_action: Missing = "omit",
    rng: Rng | None = None,
) -> Tuning:
    """`tune`, with each range as an option of its own: e1071's `tune.svm`.

    Parameters
    ----------
    x, y
        The predictors and the response, or a formula and its data.
    data
        The data of a formula, if not given as `y`.
    degree, gamma, coef0, cost, nu, class_weights, epsilon
        For each, a value or several to try. None leaves it at the default of `svm`.
    tunecontrol
        The result of `tune_control`. By default, 10-fold cross-validation.
    scale, type, kernel, cachesize, tolerance, shrinking, cross, probability, fitted, decision_values
        As in `svm`, for every candidate.
    na_action
        Likewise.
    rng
        The stream to draw from, instead of the global one.

    Returns
    -------
    Tuning
        With `best_parameters`, `best_performance`, `best_model`, `performances`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> x = R.runif(40)
    >>> R.tune_svm("y ~ x", {"x": x, "y": x**2}, gamma=[0.5, 500], cost=[1, 10]).best_parameters
    {'gamma': 0.5, 'cost': 10}
    """
    arguments = dict(locals())
    ranges = {name: arguments[name] for name in _SVM_RANGES if arguments[name] is not None}
    return _tune(x, y, ranges, arguments | {name: Options._field_defaults[name] for name in _SVM_RANGES})


def _tune(x: Any, y: Any, ranges: Mapping[str, Any], arguments: Mapping[str, Any]) -> Tuning:
    data, na_action = arguments["data"], arguments["na_action"]
    if (y is None) == (data is None):
        raise RexactError("tune() needs a formula and data, or x and y.")
    check_choice("na_action", na_action, ("omit", "fail"))
    y = y if data is None else data
    extras = checked_extras(arguments["probability"], arguments["cross"], arguments["rng"])
    frame = frame_of(x, y, na_action if isinstance(x, str) else "fail")
    control = arguments["tunecontrol"] or tune_control()
    return search(frame, y if isinstance(x, str) else x, ranges, changed_options(arguments), control, extras)
