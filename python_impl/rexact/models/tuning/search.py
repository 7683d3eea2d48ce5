"""Fitting and scoring every candidate on every resample."""

import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rexact.arithmetic import mean, sd
from rexact.errors import RexactError
from rexact.formula import Frame
from rexact.formula.evaluation import is_row_wise
from rexact.formula.tables import Table, take_rows
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.svm import SupportVectorMachine
from rexact.models.svm.extras import Extras, skip_extras
from rexact.models.svm.inputs import SvmInputs, inputs_of, matrix_of
from rexact.models.svm.options import CLASSIFIERS, REGRESSIONS, Options, checked_options
from rexact.models.svm.training import train
from rexact.models.tuning.control import TuneControl, training_rows
from rexact.models.tuning.result import Tuning
from rexact.parallel import run_all


class _HeldOut(NamedTuple):
    rows: Ints
    x: Doubles | None
    """Unless it is simply those rows of the whole matrix."""


class _Job(NamedTuple):
    inputs: SvmInputs
    options: Options
    training_rows: Ints
    held_out: _HeldOut


def search(
    frame: Frame,
    data: Any,
    ranges: Mapping[str, Any],
    fixed: Mapping[str, Any],
    control: TuneControl,
    extras: Extras,
) -> Tuning:
    """`data` is the table or the x that the frame was read from."""
    import pandas as pd

    grid = _grid(ranges, fixed)
    candidates = [checked_options(**fixed, **parameters)._replace(fitted=True) for parameters in grid]
    inputs_for = functools.cache(lambda scale, kind: _scorable(inputs_of(frame, Options(scale, kind))))
    tasks = [(inputs_for(options.scale, options.type), options) for options in candidates]
    rows = Table(data).size
    splits = training_rows(rows, control, extras.rng)
    resamples = [(chosen, _held_out(frame, data, chosen)) for chosen in _in_frame(splits, rows, frame)]
    jobs = [_Job(*task, *resample) for task in tasks for resample in resamples]

    found = run_all(_error, jobs, "tune")
    if extras.draws:
        for job in jobs:
            skip_extras(job.inputs.response.values[job.training_rows], job.inputs.type in CLASSIFIERS, extras)
    by_candidate = np.reshape(found, (len(grid), len(splits)))
    errors = [mean(row) for row in by_candidate]
    dispersions = [sd(row) if len(row) > 1 else np.nan for row in by_candidate]
    best = int(np.argmin(errors))
    performances = pd.DataFrame(grid).assign(error=errors, dispersion=dispersions)
    best_model = SupportVectorMachine(*tasks[best], extras)
    return Tuning(grid[best], errors[best], performances, best_model, splits, _sampling_text(control, rows))


def _scorable(inputs: SvmInputs) -> SvmInputs:
    if np.isnan(inputs.response.values).any():
        raise RexactError("To score one-classification, tune() needs a response of True and False.")
    return inputs


def _sampling_text(control: TuneControl, rows: int) -> str:
    folds = "leave-one-out" if control.cross == rows else f"{control.cross}-fold cross validation"
    return {"cross": folds, "fix": "fixed training/validation set", "bootstrap": "bootstrapping"}[
        control.sampling
    ]


def _grid(ranges: Mapping[str, Any], fixed: Mapping[str, Any]) -> list[dict[str, Any]]:
    """R's `expand.grid`, in which the first parameter varies fastest."""
    if not isinstance(ranges, Mapping):
        raise RexactError(f"ranges must be a dict from options to their values, not {type(ranges).__name__}.")
    choices = []
    for name, values in ranges.items():
        values = values.tolist() if hasattr(values, "tolist") else values
        is_one = isinstance(values, str | Mapping) or not isinstance(values, Iterable)
        choices.append([values] if is_one else list(values))
        if not choices[-1]:
            raise RexactError(f"The range of {name} is empty.")
        if name in fixed:
            raise RexactError(f"{name} has both a range and a fixed value.")
    return [dict(zip(ranges, chosen[::-1], strict=True)) for chosen in itertools.product(*choices[::-1])]


def _in_frame(splits: list[Ints], rows: int, frame: Frame) -> list[Ints]:
    """Incomplete rows are dealt to the resamples like any others, and then left out."""
    if frame.rows is None:
        return splits
    places = np.full(rows, -1)
    places[frame.rows] = np.arange(frame.size)
    return [chosen[chosen >= 0] for chosen in map(places.take, splits)]


def _held_out(frame: Frame, data: Any, training: Ints) -> _HeldOut:
    rows = np.flatnonzero(np.bincount(training, minlength=frame.size) == 0)
    if len(rows) == 0 or len(training) == 0:
        raise RexactError("There are too few rows: a resample has none to train on, or none to test on.")
    if frame.design.formula is None or all(map(is_row_wise, frame.design.expressions)):
        return _HeldOut(rows, None)
    # R predicts from these rows as new data, so a mean() in the formula is theirs alone.
    new = take_rows(data, rows if frame.rows is None else frame.rows[rows])
    return _HeldOut(rows, matrix_of(frame.design.frame(new)))


def _error(job: _Job) -> float:
    inputs, options, training, (rows, x) = job
    trained = train(inputs.take(training), options)
    truth, predicted = inputs.response.values[rows], trained.predict(inputs.x[rows] if x is None else x)
    if inputs.type in REGRESSIONS:
        return float(np.square(predicted - truth).sum()) / len(truth)
    return 1 - int(np.count_nonzero(predicted == truth)) / len(truth)
