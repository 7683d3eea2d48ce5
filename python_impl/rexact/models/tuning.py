"""e1071's `tune`: a grid search over the options of `svm`."""

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rexact.arithmetic import mean, sd
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError, check_choice, refuse_options
from rexact.formula import Frame, frame_of
from rexact.formula.evaluation import is_row_wise
from rexact.formula.rows import Missing
from rexact.formula.tables import Table, take_rows
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.svm import SupportVectorMachine, svm
from rexact.models.svm.extras import checked_extras, skip_extras
from rexact.models.svm.inputs import Inputs, inputs_of, matrix_of
from rexact.models.svm.options import Options, checked_options, positive
from rexact.models.svm.training import train
from rexact.parallel import run_all
from rexact.stream import Rng
from rexact.vectors import count_of

if TYPE_CHECKING:
    import pandas as pd

# The order in which `tune.svm` lays out its grid.
_SVM_RANGES = ("degree", "gamma", "coef0", "cost", "class_weights", "epsilon")


class TuneControl(NamedTuple):
    sampling: str
    cross: int
    fix: float
    nboot: int
    boot_size: float


class Tuning(NamedTuple):
    best_parameters: dict[str, Any]
    best_performance: float
    performances: "pd.DataFrame"
    """A row for each candidate: its parameters, `error` and `dispersion`."""
    best_model: SupportVectorMachine
    train_ind: list[Ints]

    def __repr__(self) -> str:
        return (
            f"<tune: best of {len(self.performances)} is {self.best_parameters}, "
            f"error {self.best_performance:.7g}>"
        )


class _HeldOut(NamedTuple):
    rows: Ints
    x: Doubles | None
    """Unless it is simply those rows of the whole matrix."""


class _Job(NamedTuple):
    inputs: Inputs
    options: Options
    training_rows: Ints
    held_out: _HeldOut


def tune_control(
    *,
    sampling: str = "cross",
    cross: int = 10,
    fix: float = 2 / 3,
    nboot: int = 10,
    boot_size: float = 9 / 10,
    **unported: Any,
) -> TuneControl:
    """e1071's `tune.control`: `cross` folds, one `fix` share to train on, or `nboot` bootstrap samples."""
    refuse_options("tune_control", unported)
    sampling = "bootstrap" if sampling == "boot" else sampling
    check_choice("sampling", sampling, ("cross", "fix", "bootstrap"))
    if positive("fix", fix) >= 1:
        raise RexactError(f"fix must be below 1, not {fix!r}.")
    counts = count_of("cross", cross, 2), count_of("nboot", nboot, 1)
    return TuneControl(sampling, counts[0], fix, counts[1], positive("boot_size", boot_size))


def tune(
    method: Callable[..., Any] | str,
    train_x: Any,
    train_y: Any = None,
    *,
    data: Any = None,
    na_action: Missing = "omit",
    ranges: Mapping[str, Any] | None = None,
    tunecontrol: TuneControl | None = None,
    rng: Rng | None = None,
    **fixed: Any,
) -> Tuning:
    """Try every combination in `ranges` on the same resamples of a formula and data, or of x and y.

    The error is the share of wrong classes or the mean squared error. Other keywords go to `svm`.
    """
    import pandas as pd

    if method not in (svm, "svm"):
        raise NotPortedError(f"tune() supports only svm, not {getattr(method, '__name__', method)}.")
    if (train_y is None) == (data is None):
        raise RexactError("tune() needs a formula and data, or x and y.")
    if "subset" in fixed:
        raise NotPortedError("tune() does not support subset.")
    check_choice("na_action", na_action, ("omit", "fail"))
    data_or_y = train_y if data is None else data
    extras = checked_extras(fixed.pop("probability", False), fixed.pop("cross", 0), rng)
    grid = _grid({} if ranges is None else ranges, fixed)
    candidates = [checked_options(**fixed, **parameters)._replace(fitted=True) for parameters in grid]
    frame = frame_of(train_x, data_or_y, na_action if isinstance(train_x, str) else "fail")
    inputs_for = functools.cache(lambda scale, kind: inputs_of(frame, Options(scale, kind)))
    tasks = [(inputs_for(options.scale, options.type), options) for options in candidates]
    rows = Table(data_or_y if isinstance(train_x, str) else train_x).size
    splits = _training_rows(rows, tunecontrol or tune_control(), rng)
    complete = _in_frame(splits, rows, frame)
    resamples = [(chosen, _held_out(frame, data_or_y, chosen)) for chosen in complete]
    jobs = [_Job(*task, *resample) for task in tasks for resample in resamples]

    found = run_all(_error, jobs, "tune")
    if extras.draws:
        for job in jobs:
            skip_extras(job.inputs.take(job.training_rows), extras)
    by_candidate = np.reshape(found, (len(grid), len(splits)))
    errors = [mean(row) for row in by_candidate]
    dispersions = [sd(row) if len(row) > 1 else np.nan for row in by_candidate]
    best = int(np.argmin(errors))
    performances = pd.DataFrame(grid).assign(error=errors, dispersion=dispersions)
    return Tuning(grid[best], errors[best], performances, SupportVectorMachine(*tasks[best], extras), splits)


def tune_svm(x: Any, y: Any = None, **options: Any) -> Tuning:
    """e1071's `tune.svm`: degree, gamma, coef0, cost, class_weights and epsilon each take a range."""
    ranges = {name: values for name in _SVM_RANGES if (values := options.pop(name, None)) is not None}
    return tune(svm, x, y, ranges=ranges, **options)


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


def _training_rows(rows: int, control: TuneControl, rng: Rng | None) -> list[Ints]:
    if not isinstance(control, TuneControl):
        raise RexactError(f"tunecontrol must come from tune_control(), not be a {type(control).__name__}.")
    if control.sampling == "cross" and control.cross > rows:
        raise RexactError(f"{control.cross} folds need as many rows, but there are {rows}.")
    # R draws this permutation even for the bootstrap, which does not use it.
    shuffled = sample(rows, rng=rng)
    if control.sampling == "fix":
        return [shuffled[: int(rows * control.fix)]]
    if control.sampling == "bootstrap":
        return [sample(rows, int(rows * control.boot_size), True, rng=rng) for _ in range(control.nboot)]
    ends = 1 + np.arange(1, control.cross) * ((rows - 1) / control.cross)
    folds = np.searchsorted(ends, np.arange(1, rows + 1))
    return [shuffled[folds != fold] for fold in range(control.cross)]


def _in_frame(splits: list[Ints], rows: int, frame: Frame) -> list[Ints]:
    """Incomplete rows are dealt to the resamples like any others, and then left out."""
    if frame.rows is None:
        return splits
    places = np.full(rows, -1)
    places[frame.rows] = np.arange(frame.size)
    return [chosen[chosen >= 0] for chosen in map(places.take, splits)]


def _held_out(frame: Frame, data: Any, training_rows: Ints) -> _HeldOut:
    rows = np.flatnonzero(np.bincount(training_rows, minlength=frame.size) == 0)
    if len(rows) == 0 or len(training_rows) == 0:
        raise RexactError("There are too few rows: a resample has none to train on, or none to test on.")
    if frame.design.formula is None or all(map(is_row_wise, frame.design.expressions)):
        return _HeldOut(rows, None)
    # R predicts from these rows as new data, so a mean() in the formula is theirs alone.
    new = take_rows(data, rows if frame.rows is None else frame.rows[rows])
    return _HeldOut(rows, matrix_of(frame.design.frame(new)))


def _error(job: _Job) -> float:
    inputs, options, training_rows, (rows, x) = job
    trained = train(inputs.take(training_rows), options)
    truth, predicted = inputs.response.values[rows], trained.predict(inputs.x[rows] if x is None else x)
    if inputs.response.is_numeric:
        return float(np.square(predicted - truth).sum()) / len(truth)
    return 1 - int(np.count_nonzero(predicted == truth)) / len(truth)
