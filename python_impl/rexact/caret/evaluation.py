"""Every candidate's predictions for the rows that each resample holds out."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rexact.caret.inputs import Inputs
from rexact.caret.methods import Candidate, Method
from rexact.caret.resamples import Resamples
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError
from rexact.formula.tables import take_rows
from rexact.kernels.arrays import Doubles, Ints
from rexact.parallel import run_all
from rexact.stream import Rng

_SEEDS = 1_000_000


class Learner(NamedTuple):
    inputs: Inputs
    method: Method
    options: dict[str, Any]


class HeldOut(NamedTuple):
    resample: str
    candidate: Candidate
    rows: Ints
    predicted: Doubles
    """NaN if the fit failed."""
    failure: RexactError | None


class _Job(NamedTuple):
    resample: str
    training_rows: Ints
    served: list[Candidate]
    seed: int


def evaluate(learner: Learner, grid: list[Candidate], index: Resamples, rng: Rng) -> list[HeldOut]:
    """In caret's order. Every fit has a seed of its own, and `rng` is left seeded for the final one."""
    fits = [(name, rows, served) for name, rows in index.items() for served in learner.method.fits(grid)]
    *seeds, last_seed = (sample(_SEEDS, len(fits) + 1, rng=rng) + 1).tolist()
    jobs = [_Job(*fit, seed) for fit, seed in zip(fits, seeds, strict=True)]
    outcome = learner.inputs.outcome
    # A Categorical keeps every class in every resample.
    y = (
        learner.inputs.y
        if outcome.is_numeric
        else pd.Categorical.from_codes(outcome.codes, pd.Index(outcome.levels))
    )
    x = learner.inputs.for_resampling()
    batches = run_all(lambda job: _run(learner, x, y, job, rng.seeded(job.seed)), jobs, "train")
    _report([batch[0] for batch in batches])
    rng.set_seed(last_seed)
    return [held_out for batch in batches for held_out in batch]


def _run(learner: Learner, x: Any, y: Any, job: _Job, rng: Rng) -> list[HeldOut]:
    method = learner.method
    rows = np.flatnonzero(np.bincount(job.training_rows, minlength=len(y)) == 0)
    predictions, failure = [np.full(len(rows), np.nan)] * len(job.served), None
    try:
        training = take_rows(x, job.training_rows), y[job.training_rows]
        model = method.fit(*training, job.served[0], rng, learner.options)
        if len(rows):
            predictions = method.held_out(model, take_rows(x, rows), job.served, rng)
    except NotPortedError:
        raise
    except RexactError as error:
        failure = error
    return [
        HeldOut(job.resample, candidate, rows, np.asarray(predicted, np.float64), failure)
        for candidate, predicted in zip(job.served, predictions, strict=True)
    ]


def _report(fits: list[HeldOut]) -> None:
    """As in R, a fit that fails, say for want of a rare class, only leaves its scores missing."""
    failed = [fit for fit in fits if fit.failure is not None]
    if len(failed) == len(fits):
        raise RexactError(f"Every fit failed. {failed[0].failure}") from failed[0].failure
    if failed:
        first = f"{failed[0].resample}: {failed[0].failure}"
        warnings.warn(f"{len(failed)} of {len(fits)} fits failed and have no scores. {first}", stacklevel=5)
