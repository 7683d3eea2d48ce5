"""Every candidate's predictions for the rows that each resample holds out."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rexact.caret.learner import Learner
from rexact.caret.methods.base import Candidate, FitRows
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError, warn
from rexact.formula.tables import take_rows
from rexact.kernels.arrays import Doubles, Ints
from rexact.parallel import run_all
from rexact.stream import Rng

_SEEDS = 1_000_000


class HeldOut(NamedTuple):
    resample: str
    candidate: Candidate
    rows: Ints
    predicted: Doubles
    """NaN if the fit failed."""
    probabilities: Doubles
    """A column for each class, or none without `class_probs`."""
    failure: RexactError | None


class _Job(NamedTuple):
    resample: str
    training_rows: Ints
    served: list[Candidate]
    seed: int


def evaluate(learner: Learner, grid: list[Candidate], rng: Rng) -> list[HeldOut]:
    """In caret's order. Every fit has a seed of its own, and `rng` is left seeded for the final one."""
    inputs, index, groups = learner.inputs, learner.control.index, learner.method.fits(grid)
    *seeds, last_seed = _seeds(learner.control.seeds, len(index), len(groups), rng)
    fits = [(name, rows, served) for name, rows in index.items() for served in groups]
    jobs = [_Job(*fit, seed) for fit, seed in zip(fits, seeds, strict=True)]
    outcome = inputs.outcome
    # A Categorical keeps every class in every resample.
    y = inputs.y if outcome.is_numeric else pd.Categorical.from_codes(outcome.codes, pd.Index(outcome.levels))
    rows = FitRows(inputs.for_resampling(), y)
    shared = None if learner.steps or inputs.has_strings else learner.method.read(*rows, learner.options)
    batches = run_all(lambda job: _run(learner, rows, shared, job, rng.seeded(job.seed)), jobs, "train")
    _report([batch[0] for batch in batches])
    rng.set_seed(last_seed)
    return [held_out for batch in batches for held_out in batch]


def _seeds(given: list[list[int]] | None, resamples: int, fits: int, rng: Rng) -> list[int]:
    if given is None:
        return list((sample(_SEEDS, resamples * fits + 1, rng=rng) + 1).tolist())
    if len(given) != resamples + 1 or any(len(seeds) < fits for seeds in given[:-1]):
        raise RexactError(
            f"seeds must have {resamples} lists of at least {fits} seeds, and then one more seed."
        )
    return [*(seed for seeds in given[:-1] for seed in seeds[:fits]), given[-1][0]]


def _run(
    learner: Learner, data: FitRows, shared: tuple[Any, Any] | None, job: _Job, rng: Rng
) -> list[HeldOut]:
    rows = np.flatnonzero(np.bincount(job.training_rows, minlength=len(data.y)) == 0)
    classes = len(learner.inputs.outcome.levels) if learner.control.class_probs else 0
    predictions, failure = [np.full(len(rows), np.nan)] * len(job.served), None
    probabilities = [np.full((len(rows), classes), np.nan)] * len(job.served)
    try:
        training, x = _split(learner, data, shared, learner.balanced(job.training_rows, rng), rows)
        model = learner.method.fit(training, job.served[0], rng, learner.options)
        if len(rows):
            x = learner.method.held_out_x(x, model)
            predictions = learner.predict(model, x, job.served, "raw", rng)
            if classes:
                probabilities = learner.predict(model, x, job.served, "prob", rng)
    except NotPortedError:
        raise
    except RexactError as error:
        failure = error
    return [
        HeldOut(job.resample, candidate, rows, predicted, shares, failure)
        for candidate, predicted, shares in zip(job.served, predictions, probabilities, strict=True)
    ]


def _split(
    learner: Learner, data: FitRows, shared: tuple[Any, Any] | None, training_rows: Ints, held_out: Ints
) -> tuple[Any, Any]:
    """What the model fits, and the x that it then predicts."""
    if shared is not None:
        return shared[0].take(training_rows), take_rows(shared[1], held_out)
    training, transform = learner.read(data.take(training_rows))
    x = take_rows(data.x, held_out)
    return training, x if transform is None else transform.columns_in(x)


def _report(fits: list[HeldOut]) -> None:
    """As in R, a fit that fails, say for want of a rare class, only leaves its scores missing."""
    failed = [fit for fit in fits if fit.failure is not None]
    if len(failed) == len(fits):
        raise RexactError(f"Every fit failed. {failed[0].failure}") from failed[0].failure
    if failed:
        first = f"{failed[0].resample}: {failed[0].failure}"
        warn(f"{len(failed)} of {len(fits)} fits failed and have no scores. {first}")
