"""The parts of a fit that draw random numbers: `probability` and `cross`."""

from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.models.svm.classes import class_costs
from rexact.models.svm.inputs import Inputs
from rexact.models.svm.options import Options
from rexact.models.svm.probability import laplace_scale, sigmoids, skip_draws
from rexact.models.svm.training import Trained
from rexact.models.svm.validation import Fold, cross_scores, draw_folds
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


def extra_results(inputs: Inputs, options: Options, trained: Trained, extras: Extras) -> dict[str, Any]:
    """By the names of the model's attributes. Every fold keeps the scaling and class weights of the whole."""
    inputs, response = _as_solved(inputs, trained), inputs.response
    weights = None if response.is_numeric else class_costs(response, options._replace(cost=1.0))
    options = options._replace(
        class_weights=None if weights is None else dict(zip(response.levels, weights, strict=True))
    )
    results: dict[str, Any] = {}
    if extras.probability and trained.labels is None:
        results["sigma"] = laplace_scale(inputs, options, extras.rng)
    elif extras.probability:
        results["prob_a"], results["prob_b"] = sigmoids(inputs, options, extras.rng).T
    if extras.cross:
        folds = _cross_folds(inputs, extras)
        unit = 1.0 if trained.y_scale is None else float(trained.y_scale.scale[0])
        results |= cross_scores(inputs, options, folds, unit)
    return results


def skip_extras(inputs: Inputs, extras: Extras) -> None:
    """Make the draws of `extra_results`, for a fit whose results nobody reads."""
    if extras.probability:
        skip_draws(inputs, extras.rng)
    if extras.cross:
        _cross_folds(inputs, extras)


def _cross_folds(inputs: Inputs, extras: Extras) -> list[Fold]:
    if extras.cross > len(inputs.x):
        raise RexactError(f"cross is {extras.cross}, but there are only {len(inputs.x)} rows.")
    folds = draw_folds(len(inputs.x), extras.cross, extras.rng)
    if extras.probability:
        # libsvm gives every fold a probability model of its own, and never uses it.
        for fold in folds:
            skip_draws(inputs.take(fold.training), extras.rng)
    return folds


def _as_solved(inputs: Inputs, trained: Trained) -> Inputs:
    x, response = inputs.x if trained.x_scale is None else trained.x_scale.apply(inputs.x), inputs.response
    if trained.y_scale is not None:
        response = response.with_values(trained.y_scale.apply(response.values.reshape(-1, 1)).ravel())
    return Inputs(inputs.design, x, np.zeros(x.shape[1], bool), response)
