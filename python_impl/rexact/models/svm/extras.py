"""The parts of a fit that draw random numbers: `probability` and `cross`."""

from typing import Any, NamedTuple

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles
from rexact.kernels.svm.workspace import ONE_CLASSIFICATION
from rexact.models.svm.probability import laplace_scale, sigmoids, skip_draws
from rexact.models.svm.training import FittedParts
from rexact.models.svm.validation import Partition, cross_scores, draw_partition
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, flag


class Extras(NamedTuple):
    probability: bool
    cross: int
    rng: Rng

    @property
    def draws(self) -> bool:
        return self.probability or self.cross > 0


def checked_extras(probability: Any, cross: Any, rng: Rng | None) -> Extras:
    if count_of("cross", cross) == 1:
        raise RexactError("cross must be 0, or at least 2 folds.")
    return Extras(flag("probability", probability), int(cross), stream_of(rng))


def extra_results(trained: FittedParts, extras: Extras) -> dict[str, Any]:
    """By the names of the model's attributes."""
    task, results = trained.task, dict[str, Any]()
    if extras.probability and task.settings.task == ONE_CLASSIFICATION:
        raise RexactError("one-classification has no probabilities, as in R. Use its decision values.")
    if extras.probability and task.classifies:
        results["prob_a"], results["prob_b"] = sigmoids(task, trained.problems, extras.rng).T
    elif extras.probability:
        results["sigma"] = laplace_scale(task, extras.rng)
    if extras.cross:
        unit = 1.0 if trained.y_scale is None else float(trained.y_scale.scale[0])
        results |= cross_scores(task, _cross_partition(task.cases.y, task.classifies, extras), unit)
    return results


def skip_extras(y: Doubles, classifies: bool, extras: Extras) -> None:
    """Make the draws of `extra_results`, for a fit whose results nobody reads."""
    if extras.probability:
        skip_draws(y, classifies, extras.rng)
    if extras.cross:
        _cross_partition(y, classifies, extras)


def _cross_partition(y: Doubles, classifies: bool, extras: Extras) -> Partition:
    if extras.cross > len(y):
        raise RexactError(f"cross is {extras.cross}, but there are only {len(y)} rows.")
    partition = draw_partition(len(y), extras.cross, extras.rng)
    if extras.probability:
        # libsvm gives every fold a probability model of its own, and never uses it.
        for rows in partition.training_rows():
            skip_draws(y[rows], classifies, extras.rng)
    return partition
