"""e1071's fit on plain arrays: scale, then solve."""

import warnings
from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.svm.decisions import vote
from rexact.models.svm.classes import class_costs, train_classifier
from rexact.models.svm.inputs import Inputs
from rexact.models.svm.machine import Machine
from rexact.models.svm.options import Options
from rexact.models.svm.scaling import Scaling, scaling_of_predictors, scaling_of_response


class Trained(NamedTuple):
    machine: Machine
    x_scale: Scaling | None
    y_scale: Scaling | None
    labels: Ints | None
    """The level of each of the machine's classes. None for regression."""

    def check_not_empty(self) -> None:
        if len(self.machine.index) == 0:
            cause = (
                "the tolerance or epsilon is too large"
                if len(self.machine.rho)
                else "there is only one class"
            )
            raise RexactError(f"The model has no support vectors: {cause}.")

    def decision_values(self, x: Doubles) -> Doubles:
        return self.machine.decision_values(x if self.x_scale is None else self.x_scale.apply(x))

    def predict(self, x: Doubles) -> Doubles | Ints:
        """Numbers in the response's units, or positions among its levels."""
        decisions = self.decision_values(x)
        if self.labels is not None:
            winners = np.empty(len(x), np.int64)
            vote(decisions, self.labels, winners)
            return winners
        if self.y_scale is None:
            return decisions[:, 0]
        return decisions[:, 0] * self.y_scale.scale + self.y_scale.center


def train(inputs: Inputs, options: Options) -> Trained:
    trained = _scale_and_solve(inputs, options)
    if options.fitted:
        trained.check_not_empty()
    return trained


def _scale_and_solve(inputs: Inputs, options: Options) -> Trained:
    x_scale = scaling_of_predictors(inputs)
    x, response = inputs.x if x_scale is None else x_scale.apply(inputs.x), inputs.response
    if not response.is_numeric:
        machine, labels = train_classifier(x, response.codes, class_costs(response, options), options)
        return Trained(machine, x_scale, None, labels)
    if options.class_weights is not None:
        warnings.warn(f"Regression ignores class_weights: {response.name} is not a factor.", stacklevel=2)
    y, y_scale = response.values.reshape(-1, 1), None
    if x_scale is not None:
        y_scale = scaling_of_response(response.name, y)
        y = y_scale.apply(y)
    return Trained(
        options.solver(x).regress(y.ravel(), options.cost, options.epsilon), x_scale, y_scale, None
    )
