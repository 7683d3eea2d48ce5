"""R's `caret::train`: score each candidate by resampling, and fit the best to all rows."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rexact.caret import tables
from rexact.caret.control import TrainControl, train_control
from rexact.caret.evaluation import HeldOut, Learner, evaluate
from rexact.caret.grids import candidates_of
from rexact.caret.inputs import inputs_of
from rexact.caret.methods import METHODS, Candidate, Method
from rexact.caret.scores import LOSSES, metrics_for
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError, check_choice, refuse_options
from rexact.formula import Variable, given_pair
from rexact.formula.rows import Missing
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of


@dataclass(frozen=True, repr=False, eq=False)
class Trained:
    method: str
    metric: str
    control: TrainControl
    """Its `index` has the training rows of each resample."""
    results: pd.DataFrame
    """A row for each candidate, simplest first."""
    best_tune: Candidate
    resample: pd.DataFrame | None
    """Each resample's scores: the winner's or, with return_resamp="all", every candidate's."""
    final_model: Any
    _learner: Learner

    def __repr__(self) -> str:
        best = ", ".join(f"{name} {value}" for name, value in self.best_tune.items())
        return f"<train {self.method}: {best}, by {self.metric} over {len(self.control.index)} resamples>"

    def predict(
        self,
        newdata: Any = None,
        type: str = "raw",
        *,
        na_action: Missing = "omit",
        rng: Rng | None = None,
        **unported: Any,
    ) -> Any:
        """The final model's predictions or, for "prob", a DataFrame with a column for each class."""
        refuse_options("predict", unported)
        inputs, method, _ = self._learner
        check_choice("type", type, ("raw",) if inputs.outcome.is_numeric else ("raw", "prob"))
        check_choice("na_action", na_action, ("omit", "fail"))
        x = inputs.x if newdata is None else inputs.predictors_in(newdata, na_action)
        predicted = method.predict(self.final_model, x, type, stream_of(rng))
        return predicted if type == "raw" else pd.DataFrame(predicted, columns=list(inputs.outcome.levels))


def train(
    formula: Any = None,
    data: Any = None,
    method: str = "rf",
    *,
    x: Any = None,
    y: Any = None,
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
    """On a formula and data, or on x and y. Further options, such as `ntree`, go to every fit."""
    refuse_options("train", {name: None for name in ("pre_process", "weights") if name in options})
    check_choice("na_action", na_action, ("fail", "omit"))
    control, stream = train_control() if tr_control is None else tr_control, stream_of(rng)
    if not isinstance(control, TrainControl):
        raise RexactError(f"tr_control must come from train_control(), not be a {type(control).__name__}.")
    inputs = inputs_of(*given_pair("train", formula, data, x, y), na_action, subset)
    learner = Learner(inputs, _method(method, inputs.outcome, options), options)
    metric = metrics_for(inputs.outcome)[0] if metric is None else metric
    check_choice("For this outcome, metric", metric, metrics_for(inputs.outcome))

    control = control.with_resamples(inputs.outcome, stream)
    if tune_grid is None:
        tune_grid = _default_grid(learner, control, tune_length, stream)
    grid = candidates_of(tune_grid, learner.method)
    if control.method == "none":
        _skip_resampling(grid, inputs.outcome, stream)
        results, best, resample = (
            pd.DataFrame(columns=[*metrics_for(inputs.outcome), *grid[0]]),
            grid[0],
            None,
        )
    else:
        predictions = evaluate(learner, grid, control.index, stream)
        grid.sort(key=lambda candidate: tuple(candidate.values()))
        results, scores = _summarise(grid, predictions, inputs.outcome, control)
        best = grid[_best_row(results[metric], metric not in LOSSES if maximize is None else maximize)]
        resample = _resample_table(best, scores, control.return_resamp)
    model = learner.method.fit(inputs.x, inputs.y, best, stream, options)
    return Trained(method, metric, control, results, best, resample, model, learner)


def _method(name: str, outcome: Variable, options: dict[str, Any]) -> Method:
    if name not in METHODS:
        raise NotPortedError(f"train() supports the methods {', '.join(METHODS)}, not {name!r}.")
    method = METHODS[name]
    if not (method.regresses if outcome.is_numeric else method.classifies):
        needed = "classes" if outcome.is_numeric else "numbers"
        raise RexactError(f"The method {name!r} predicts {needed}, which {outcome.name} does not hold.")
    for parameter in options.keys() & method.parameters:
        raise RexactError(f"{parameter} is tuned, so it belongs in tune_grid.")
    return method


def _default_grid(learner: Learner, control: TrainControl, length: int | None, rng: Rng) -> dict[str, Any]:
    usual = 1 if control.method == "none" else 3
    length = usual if length is None else count_of("tune_length", length, 1)
    if control.search == "random":
        return learner.method.random_grid(learner.inputs.columns, length, rng)
    return learner.method.default_grid(learner.inputs.columns, learner.inputs.outcome, length)


def _skip_resampling(grid: list[Candidate], outcome: Variable, rng: Rng) -> None:
    """caret still tries its measures on ten made-up predictions, and those draws move the stream."""
    if len(grid) > 1:
        raise RexactError(f"Without resampling, the grid must have one candidate, not {len(grid)}.")
    size = len(outcome.values)
    few = min(10, size)
    for population in (size, size, size) if outcome.is_numeric else (few, few, size):
        sample(population, few, rng=rng)


def _summarise(
    grid: list[Candidate], predictions: list[HeldOut], outcome: Variable, control: TrainControl
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """The results, and the scores of each resample where those have a meaning."""
    if control.method == "LOOCV":
        return pd.DataFrame([tables.pooled_results(one, predictions, outcome) for one in grid]), []
    scores = tables.resample_scores(predictions, outcome)
    return pd.DataFrame([tables.mean_results(one, scores, outcome) for one in grid]), scores


def _best_row(values: "pd.Series[float]", maximize: bool) -> int:
    if values.isna().all():
        raise RexactError(
            f"No candidate has a value of {values.name}: the held-out rows are too few or alike."
        )
    return int(values.argmax() if maximize else values.argmin())


def _resample_table(best: Candidate, scores: list[dict[str, Any]], wanted: str) -> pd.DataFrame | None:
    if not scores or wanted == "none":
        return None
    return pd.DataFrame(scores) if wanted == "all" else tables.winner_scores(best, scores)
