"""The solver on one matrix: for a regression, or for boosting's many problems."""

import functools
import math
import warnings

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.kernels.svm.functions import RADIAL, Kernel
from rexact.kernels.svm.solver import (
    CAPPED,
    NEW_DATA,
    NEW_PROBLEM,
    OVERFLOWED,
    RESUME,
    RUNNING,
    pose_classes,
    pose_regression,
    solve,
)
from rexact.kernels.svm.workspace import STEPS, Settings, Workspace, new_workspace
from rexact.models.svm.machine import Machine, kernel_matrix

CACHE_MB = 400


def check_state(state: int) -> None:
    if state == CAPPED:
        warnings.warn("The SVM solver reached its limit of steps before it converged.", stacklevel=2)
    if state == OVERFLOWED:
        raise RexactError("The kernel overflows. Scale the data, or lower gamma or the degree.")


class Solver:
    """Solves problems on the rows of x, and keeps up to `cache_mb` of kernel rows from one to the next.

    The size of the cache never changes a result.
    """

    def __init__(
        self,
        x: Doubles,
        kernel: Kernel,
        tolerance: float = 1e-3,
        shrinking: bool = True,
        cache_mb: float = CACHE_MB,
    ) -> None:
        self._x = kernel_matrix(x)
        self._kernel = Kernel(int(kernel.kind), float(kernel.gamma), float(kernel.coef0), int(kernel.degree))
        self._settings = Settings(float(tolerance), bool(shrinking))
        self._cache_mb = cache_mb
        self._work: Workspace | None = None
        self._stage = NEW_DATA

    def classify(self, first: Flags, costs: Doubles) -> Machine:
        """Separate the rows marked `first` from the others. A row whose cost is zero takes no part."""
        first, costs = np.array(first, bool), np.array(costs, np.float64)
        if not first.shape == costs.shape == self._x.shape[:1]:
            raise RexactError(f"There are {len(self._x)} rows, {first.size} classes and {costs.size} costs.")
        work = self._workspace(copies=1)
        pose_classes(work.variables, first, costs)
        coefs, rho = self._solve(work)
        groups = np.flatnonzero(coefs > 0), np.flatnonzero(coefs < 0)
        return self._machine(coefs, rho, np.concatenate(groups), [len(group) for group in groups])

    def regress(self, y: Doubles, cost: float, epsilon: float) -> Machine:
        if y.shape != self._x.shape[:1]:
            raise RexactError(f"There are {len(self._x)} rows but {y.size} responses.")
        work = self._workspace(copies=2)
        pose_regression(work.variables, y, float(cost), float(epsilon))
        coefs, rho = self._solve(work)
        index = coefs.nonzero()[0]
        return self._machine(coefs, rho, index, [len(index)])

    def training_votes(self, machine: Machine) -> Flags:
        """Whether the latest classifier gives each training row to the first class.

        The solver's scores are the decision values but for the kernel's rounding to single precision, so
        only the rows that close to the boundary are predicted anew.
        """
        work, rows = self._workspace(copies=1), len(self._x)
        decisions = work.variables.targets[:rows] - work.variables.scores[:rows] - machine.rho[0]
        doubt = math.inf
        if self._kernel.kind == RADIAL:
            # Training takes distances from squared norms, which cancel.
            cancellation = self._kernel.gamma * self._largest_norm * (self._x.shape[1] + 4) * 2.0**-50
            relative = 2.0**-23 + cancellation + work.progress[STEPS] * 2.0**-50
            doubt = relative * (1 + np.abs(machine.coefs).sum())
        unsure = np.flatnonzero(np.abs(decisions) <= doubt)
        decisions[unsure] = machine.decision_values(self._x[unsure])[:, 0]
        votes: Flags = decisions > 0
        return votes

    @functools.cached_property
    def _largest_norm(self) -> float:
        return float(np.square(self._x).sum(axis=1).max())

    def _workspace(self, copies: int) -> Workspace:
        if self._work is None or len(self._work.variables.order) != copies * len(self._x):
            self._work = new_workspace(self._x, copies, self._cache_mb, self._settings.shrinking)
            self._stage = NEW_DATA
        return self._work

    def _solve(self, work: Workspace) -> tuple[Doubles, float]:
        coefs = np.empty(len(self._x))
        state, rho = solve(work, self._kernel, self._settings, self._stage, coefs)
        self._stage = NEW_PROBLEM
        while state == RUNNING:
            state, rho = solve(work, self._kernel, self._settings, RESUME, coefs)
        check_state(state)
        return coefs, rho

    def _machine(self, coefs: Doubles, rho: float, index: Ints, sizes: list[int]) -> Machine:
        vectors, coefs = self._x.take(index, axis=0), coefs[index].reshape(-1, 1)
        return Machine(self._kernel, vectors, index, coefs, np.array(sizes), np.array([rho]))
