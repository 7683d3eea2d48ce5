"""Fisher scoring with the start, the step halving and the stopping rule of R's `glm.fit`."""

import math
from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles
from rexact.kernels.linear import least_squares, reweighting
from rexact.kernels.linear.reweighting import Iterate
from rexact.models.linear.families import Family, Observations
from rexact.qr import Decomposition, solved

_NO_START = "Give starting values with start=."


class ScoringLimits(NamedTuple):
    epsilon: float
    maxit: int


class Scored(NamedTuple):
    estimates: Doubles
    decomposition: Decomposition
    last: Iterate
    """Its weights are those that entered the last solve, one step behind its means."""
    deviance: float
    iterations: int
    converged: bool
    boundary: bool


class Scoring:
    """`system` holds the model's columns, and a spare one for the working response."""

    def __init__(self, system: Doubles, observed: Observations, offset: Doubles, family: Family) -> None:
        self._system, self._observed, self._offset, self._family = system, observed, offset, family
        self._distribution, self._link = family.distribution, family.link_number
        self._current = Iterate(*(np.empty(len(offset)) for _ in Iterate._fields))

    def from_coefficients(self, start: Doubles, control: ScoringLimits) -> Scored:
        return self._iterate(self._move_to(start), start, control)

    def from_predictor(self, eta: Doubles, control: ScoringLimits) -> Scored:
        self._current.eta[:] = eta
        return self._iterate(self._deviance(), None, control)

    def _iterate(self, deviance: float, previous: Doubles | None, control: ScoringLimits) -> Scored:
        if not (self._is_valid() and np.isfinite(self._current.eta).all()):
            raise RexactError(f"The link is not defined at the starting values. {_NO_START}")
        y, weights, _ = self._observed
        iterations, converged, boundary = 0, False, False
        while iterations < control.maxit and not converged:
            iterations += 1
            if not reweighting.linearise(
                self._distribution, y, weights, self._offset, self._current, self._system[-1]
            ):
                raise RexactError(
                    f"The working weights are not finite in iteration {iterations}. {_NO_START}"
                )
            step, decomposition = solved(
                self._system, self._current.root_weights, min(1e-7, control.epsilon / 1000)
            )
            before, deviance = deviance, self._move_to(step)
            if not (math.isfinite(deviance) and self._is_valid()):
                step, deviance = self._halved(step, previous, control.maxit)
                boundary = True
            converged = abs(deviance - before) / (abs(deviance) + 0.1) < control.epsilon
            previous = step
        estimates = np.where(decomposition.diagonal, step, np.nan)
        return Scored(estimates, decomposition, self._current, deviance, iterations, converged, boundary)

    def _halved(self, step: Doubles, previous: Doubles | None, most: int) -> tuple[Doubles, float]:
        if previous is None:
            raise RexactError(f"The first step leaves the range of the family's means. {_NO_START}")
        warn("A step of the fit left the range of the family's means, and was shortened.")
        deviance = self._deviance()
        for needs_validity in (False, True):
            halvings = 0
            while not (self._is_valid() if needs_validity else math.isfinite(deviance)):
                if halvings == most:
                    raise RexactError(f"{most} halvings did not bring a step back into range. {_NO_START}")
                step = (np.nan_to_num(step) + np.nan_to_num(previous)) / 2
                deviance, halvings = self._move_to(step), halvings + 1
        return step, deviance

    def _move_to(self, coefficients: Doubles) -> float:
        self._current.eta[:] = self._offset
        least_squares.add_predictions(self._system, coefficients, self._current.eta)
        return self._deviance()

    def _deviance(self) -> float:
        eta, mu, slope, _ = self._current
        self._family.means_and_slopes(eta, (mu, slope))
        return float(np.add.reduce(self._family.deviances(self._observed, mu, self._system[-1])))

    def _is_valid(self) -> bool:
        return reweighting.is_valid(self._distribution, self._link, self._current.eta, self._current.mu)
