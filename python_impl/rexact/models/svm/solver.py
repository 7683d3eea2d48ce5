"""The solver on one matrix, for boosting's many problems."""

import functools
import math

import numpy as np

from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.svm.functions import RADIAL, KernelFunction
from rexact.kernels.svm.solver import (
    CAPPED,
    NEW_DATA,
    NEW_PROBLEM,
    OVERFLOWED,
    RESUME,
    RUNNING,
    solve_problem,
)
from rexact.kernels.svm.tasks import pose_problem
from rexact.kernels.svm.workspace import C_CLASSIFICATION, STEPS, Settings, new_workspace
from rexact.models.svm.decision import DecisionFunction, kernel_matrix

CACHE_MB = 400


def check_state(state: int) -> None:
    if state == CAPPED:
        warn("The SVM solver reached its limit of steps before it converged.")
    if state == OVERFLOWED:
        raise RexactError("The kernel overflows. Scale the data, or lower gamma or the degree.")


class Solver:
    """Solves problems on the rows of x, and keeps up to `cache_mb` of kernel rows from one to the next.

    The size of the cache never changes a result.
    """

    def __init__(
        self,
        x: Doubles,
        kernel: KernelFunction,
        tolerance: float = 1e-3,
        shrinking: bool = True,
        cache_mb: float = CACHE_MB,
    ) -> None:
        self._x = kernel_matrix(x)
        self._kernel = kernel
        self._settings = Settings(C_CLASSIFICATION, 1.0, 0.0, 0.0, float(tolerance), bool(shrinking))
        self._work = new_workspace(self._x, 1, cache_mb, shrinking)
        self._stage = NEW_DATA

    def classify(self, first: Flags, costs: Doubles) -> DecisionFunction:
        """Separate the rows marked `first` from the others. A row whose cost is zero takes no part."""
        signs, costs = np.where(first, 1.0, -1.0), np.array(costs, np.float64)
        if not signs.shape == costs.shape == self._x.shape[:1]:
            raise RexactError(f"There are {len(self._x)} rows, {signs.size} classes and {costs.size} costs.")
        pose_problem(self._work.variables, self._settings, signs, costs)
        coefs, rho = self._solve()
        groups = np.flatnonzero(coefs > 0), np.flatnonzero(coefs < 0)
        index, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
        vectors = self._x.take(index, axis=0)
        return DecisionFunction(
            self._kernel, vectors, index, coefs[index].reshape(-1, 1), sizes, np.array([rho])
        )

    def training_votes(self, function: DecisionFunction) -> Flags:
        """Whether the latest classifier gives each training row to the first class.

        The solver's scores are the decision values but for the kernel's rounding to single precision, so
        only the rows that close to the boundary are predicted anew.
        """
        work, rows = self._work, len(self._x)
        decisions = work.variables.targets[:rows] - work.variables.scores[:rows] - function.rho[0]
        doubt = math.inf
        if self._kernel.kind == RADIAL and self._kernel.shortcuts:
            # Training takes distances from squared norms, which cancel.
            cancellation = self._kernel.gamma * self._largest_norm * (self._x.shape[1] + 4) * 2.0**-50
            relative = 2.0**-23 + cancellation + work.progress[STEPS] * 2.0**-50
            doubt = relative * (1 + np.abs(function.coefs).sum())
        unsure = np.flatnonzero(np.abs(decisions) <= doubt)
        decisions[unsure] = function.decision_values(self._x[unsure])[:, 0]
        votes: Flags = decisions > 0
        return votes

    @functools.cached_property
    def _largest_norm(self) -> float:
        return float(np.square(self._x).sum(axis=1).max())

    def _solve(self) -> tuple[Doubles, float]:
        coefs, stage, state = np.empty(len(self._x)), self._stage, RUNNING
        while state == RUNNING:
            state, rho = solve_problem(self._work, self._kernel, self._settings, stage, coefs)
            stage, self._stage = RESUME, NEW_PROBLEM
        check_state(state)
        return coefs, rho
