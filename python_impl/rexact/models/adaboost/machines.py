"""Support vector machines as the base learner: a row's cost is its weight times the number of rows."""

from typing import Any, NamedTuple

import numpy as np

from rexact.errors import refuse_options
from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.models.svm.classes import class_costs
from rexact.models.svm.decision import DecisionFunction
from rexact.models.svm.inputs import inputs_of, matrix_of
from rexact.models.svm.options import checked_options
from rexact.models.svm.scaling import Scaling, scaling_of_predictors

_DECISIONS_AT_ONCE = 2**22


class Solution(NamedTuple):
    """A machine without its own copy of the support vectors."""

    rows: Ints
    coefs: Doubles
    rho: float


class Machines(NamedTuple):
    """One machine with a column of coefficients for each round, so that a kernel value serves every round."""

    machine: DecisionFunction
    scaling: Scaling | None

    def classify(self, frame: Frame) -> Flags:
        x = matrix_of(frame) if self.scaling is None else self.scaling.apply(matrix_of(frame))
        said = np.empty((len(self.machine.rho), len(x)), bool)
        size = 1 + _DECISIONS_AT_ONCE // len(said)
        for start in range(0, len(x), size):
            said[:, start : start + size] = self.machine.decision_values(x[start : start + size]).T <= 0
        return said


class MachineLearner:
    name = "svm"

    def __init__(self, frame: Frame, truth: Flags, given: dict[str, Any]) -> None:
        refuse_options(
            "adaboost", {name: given[name] for name in ("type", "epsilon", "fitted") if name in given}
        )
        options = checked_options(**given)
        inputs = inputs_of(frame, options)
        self._scaling = scaling_of_predictors(inputs)
        self._x = inputs.x if self._scaling is None else self._scaling.apply(inputs.x)
        self._first = ~truth
        self._costs = class_costs(frame.response, options)[frame.response.codes]
        self._kernel = options.kernel_function(self._x.shape[1])
        self._solver = options.solver(self._x)

    def fit(self, weights: Doubles) -> tuple[Solution, Flags]:
        machine = self._solver.classify(self._first, self._costs * (weights * len(weights)))
        solution = Solution(machine.index, machine.coefs[:, 0], machine.rho[0])
        return solution, ~self._solver.training_votes(machine)

    def committee(self, members: list[Solution]) -> Machines:
        used = np.zeros(len(self._x), bool)
        for member in members:
            used[member.rows] = True
        # Each machine's sum keeps libsvm's order, and the zeros between its terms change nothing.
        rows = np.concatenate([np.flatnonzero(used & side) for side in (self._first, ~self._first)])
        place = np.empty(len(used), np.int64)
        place[rows] = np.arange(len(rows))
        coefs = np.zeros((len(rows), len(members)))
        for column, member in enumerate(members):
            coefs[place[member.rows], column] = member.coefs
        rho = np.array([member.rho for member in members])
        machine = DecisionFunction(self._kernel, self._x[rows], rows, coefs, np.array([len(rows)]), rho)
        return Machines(machine, self._scaling)
