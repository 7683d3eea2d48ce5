"""R's `caret::train`: score each candidate by resampling, and fit the best to all rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from rexact.caret import tables
from rexact.caret.control import TrainControl, train_control
from rexact.caret.evaluation import evaluate
from rexact.caret.grids import candidates_of
from rexact.caret.inputs import inputs_of
from rexact.caret.learner import Learner
from rexact.caret.methods import METHODS, Candidate, Method
from rexact.caret.preprocessing import steps_of
from rexact.caret.scores import LOSSES, metrics_for
from rexact.caret.selection import chosen
from rexact.caret.trained import Trained
from rexact.draws import runif, sample
from rexact.errors import NotPortedError, RexactError, check_choice, warn
from rexact.formula import Variable, given_pair
from rexact.formula.rows import Missing
from rexact.keywords import checked_keywords
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of


@checked_keywords(weights=None, contrasts=None)
def train(
    formula: Any = None,
    data: Any = None,
    method: Literal["rf", "C5.0", "gbm", "rpart", "treebag", "lm", "glm", "knn", "lda"] = "rf",
    *,
    x: Any = None,
    y: Any = None,
    pre_process: str | Sequence[str] | None = None,
    metric: str | None = None,
    maximize: bool | None = None,
    tr_control: TrainControl | None = None,
    tune_grid: Any = None,
    tune_length: int | None = None,
    subset: Any = None,
    na_action: Missing = "fail",
    rng: Rng | None = None,
    **options: Any,
) -> Trained:
    """Tune a model by resampling, as caret's `train` does, with the same folds, seeds and scores.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ ." and its data, or else x and y. A formula expands factors to indicators.
    method
        The model, by caret's name.
    x, y
        The predictors and the outcome, in place of a formula. Classes mean classification.
    pre_process
        Steps of `rexact.pre_process`, such as ["center", "scale"], learnt afresh in each resample.
    metric
        The score to choose by: "Accuracy" or "Kappa"; "ROC", "Sens" or "Spec" under twoClassSummary;
        "RMSE", "Rsquared" or "MAE". The first of each is the default.
    maximize
        Whether a larger score is better. By default it is, but for RMSE and MAE.
    tr_control
        From `train_control`. The default is 25 bootstrap samples.
    tune_grid
        The candidates: every combination of a dict's values, or a DataFrame's rows.
    tune_length
        Without a grid, the number of values to try for each parameter: 3.
    subset
        The rows to use, by position from 0 or by flag.
    na_action
        For incomplete rows: "fail", "omit", or "pass" them to a model or a step that takes them.
    rng
        A stream to draw from, in place of the global one.
    **options
        Go to every fit, such as `ntree` for a forest or `family` for glm.

    Returns
    -------
    Trained
        With `results`, `best_tune`, `resample`, `pred`, `final_model`, `predict`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> data = {"x": [*range(20), *range(100, 120)], "y": ["low"] * 20 + ["high"] * 20}
    >>> fit = R.train("y ~ x", data, "knn", pre_process="scale", tr_control=R.train_control("cv", 4))
    >>> fit.best_tune, fit.predict({"x": [3, 111]}).tolist()
    ({'k': 9}, ['low', 'high'])
    """
    check_choice("na_action", na_action, ("fail", "omit", "pass"))
    control, stream = train_control() if tr_control is None else tr_control, stream_of(rng)
    if not isinstance(control, TrainControl):
        raise RexactError(f"tr_control must come from train_control(), not be a {type(control).__name__}.")
    if method not in METHODS:
        raise NotPortedError(f"train() supports the methods {', '.join(METHODS)}, not {method!r}.")
    entry, steps = METHODS[method], () if pre_process is None else steps_of(pre_process)
    first, second = given_pair("train", formula, data, x, y)
    if (
        na_action == "fail"
        and not isinstance(first, str)
        and (entry.takes_missing or "medianImpute" in steps)
    ):
        na_action = "pass"  # R applies na.action to a formula alone
    inputs = inputs_of(first, second, na_action, subset)
    _check_method(method, entry, inputs.outcome, options)
    control = _suited(control, inputs.outcome)
    metrics = metrics_for(inputs.outcome, control.summary_function)
    metric = _metric(metric, metrics, inputs.outcome)
    maximize = metric not in LOSSES if maximize is None else maximize

    control = control.with_resamples(inputs.outcome, stream)
    learner = Learner(inputs, entry, options, control, steps)
    grid = candidates_of(
        _default_grid(learner, tune_length, stream) if tune_grid is None else tune_grid, entry
    )
    if control.method == "none":
        _skip_resampling(grid, learner, stream)
        best, results, resample, pred = grid[0], pd.DataFrame(columns=[*metrics, *grid[0]]), None, None
    else:
        held_out = evaluate(learner, grid, stream)
        grid.sort(key=entry.position)
        rows, scores = tables.summarise(grid, held_out, learner)
        best, results = chosen(grid, rows, metric, maximize, learner), pd.DataFrame(rows)
        resample = tables.resample_table(best, scores, control.return_resamp)
        pred = tables.prediction_table(best, held_out, learner)
    model, transform = learner.final_fit(best, stream)
    return Trained(
        method, metric, maximize, control, results, best, resample, pred, model, transform, learner
    )


def _check_method(name: str, method: Method, outcome: Variable, options: dict[str, Any]) -> None:
    if not (method.regresses if outcome.is_numeric else method.classifies):
        needed = "classes" if outcome.is_numeric else "numbers"
        raise RexactError(f"The method {name!r} predicts {needed}, which {outcome.name} does not hold.")
    for option in options:
        if option.replace("_", ".") in method.parameters:
            raise RexactError(f"{option} is tuned, so it belongs in tune_grid.")


def _suited(control: TrainControl, outcome: Variable) -> TrainControl:
    if control.summary_function == "twoClassSummary" and len(outcome.levels) != 2:
        raise RexactError(f"twoClassSummary needs two classes, and {outcome.name} has {len(outcome.levels)}.")
    if outcome.is_numeric and control.sampling:
        raise RexactError(f"sampling balances classes, and {outcome.name} holds numbers.")
    if outcome.is_numeric and control.class_probs:
        warn(f"{outcome.name} holds numbers, so there are no class probabilities.")
        return replace(control, class_probs=False)
    return control


def _metric(given: str | None, metrics: tuple[str, ...], outcome: Variable) -> str:
    if given is None:
        return metrics[0]
    if given not in metrics and given in metrics_for(outcome, "defaultSummary"):
        warn(f"The metric {given} is not among the scores. As in R, {metrics[0]} is used.")
        return metrics[0]
    if given == "ROC" and given not in metrics:
        raise RexactError("The metric ROC needs class_probs=True and summary_function='twoClassSummary'.")
    check_choice("For this outcome, metric", given, metrics)
    return given


def _default_grid(learner: Learner, length: int | None, rng: Rng) -> dict[str, Any]:
    usual = 1 if learner.control.method == "none" else 3
    length = usual if length is None else count_of("tune_length", length, 1)
    if learner.control.search == "random":
        return learner.method.random_grid(learner.inputs, length, rng)
    return learner.method.default_grid(learner.inputs, length, rng)


def _skip_resampling(grid: list[Candidate], learner: Learner, rng: Rng) -> None:
    """caret still tries its measures on ten made-up predictions, and those draws move the stream."""
    if len(grid) > 1:
        raise RexactError(f"Without resampling, the grid must have one candidate, not {len(grid)}.")
    outcome, control = learner.inputs.outcome, learner.control
    size = len(outcome.values)
    few = min(10, size)
    for _ in ("predicted", "observed"):
        sample(size if outcome.is_numeric else few, few, rng=rng)
    if control.class_probs:
        runif(few * len(outcome.levels), rng=rng)
    sample(size, few, rng=rng)
    if control.seeds is not None:
        rng.set_seed(control.seeds[-1][0])
