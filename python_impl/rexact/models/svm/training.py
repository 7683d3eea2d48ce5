"""e1071's fit on plain arrays: scale, then solve."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.kernels.svm.decisions import vote
from rexact.kernels.svm.folds import support_of
from rexact.kernels.svm.pairs import Cases, Problems
from rexact.kernels.svm.workspace import NU_CLASSIFICATION, ONE_CLASSIFICATION
from rexact.models.svm.classes import class_costs
from rexact.models.svm.decision import DecisionFunction
from rexact.models.svm.inputs import SvmInputs
from rexact.models.svm.options import CLASSIFIERS, REGRESSIONS, TYPES, Options
from rexact.models.svm.problems import Task
from rexact.models.svm.scaling import Scaling, scaling_of_predictors, scaling_of_response


class FittedParts(NamedTuple):
    function: DecisionFunction
    x_scale: Scaling | None
    y_scale: Scaling | None
    labels: Ints | None
    """The level of each of libsvm's classes, if it classifies."""
    task: Task
    problems: Problems

    def check_not_empty(self) -> None:
        if len(self.function.index) == 0:
            has_pairs = len(self.function.rho) > 0
            cause = "the tolerance or epsilon is too large" if has_pairs else "there is only one class"
            raise RexactError(f"The model has no support vectors: {cause}.")

    def decision_values(self, x: Doubles) -> Doubles:
        return self.function.decision_values(x if self.x_scale is None else self.x_scale.apply(x))

    def predict(self, x: Doubles) -> Doubles | Ints | Flags:
        """Numbers in the response's units, positions among its levels, or flags for one class."""
        decisions = self.decision_values(x)
        if self.labels is not None:
            winners = np.empty(len(x), np.int64)
            vote(decisions, self.labels, winners)
            return winners
        if self.task.settings.task == ONE_CLASSIFICATION:
            return decisions[:, 0] > 0
        if self.y_scale is None:
            return decisions[:, 0]
        return decisions[:, 0] * self.y_scale.scale + self.y_scale.center


def train(inputs: SvmInputs, options: Options) -> FittedParts:
    x_scale = scaling_of_predictors(inputs)
    x, response, y_scale = inputs.x if x_scale is None else x_scale.apply(inputs.x), inputs.response, None
    y, costs = response.values, np.full(len(x), options.cost)
    if inputs.type in CLASSIFIERS:
        costs = costs if options.class_weights is None else class_costs(response, options)[response.codes]
    elif options.class_weights is not None:
        warn(f"{TYPES[inputs.type]} ignores class_weights, since it has no classes to weigh.")
    if inputs.type == NU_CLASSIFICATION:
        _check_feasible(response.codes, options.nu)
    if inputs.type in REGRESSIONS and x_scale is not None:
        y_scale = scaling_of_response(response.name, y.reshape(-1, 1))
        y = y_scale.apply(y.reshape(-1, 1)).ravel()

    kernel = options.kernel_function(x.shape[1])
    task = Task(Cases(x, y, costs), kernel, options.settings(inputs.type), options.cachesize)
    whole = task.solved(np.arange(len(x)), np.zeros(2, np.int64))
    (vectors, coefs, n_sv, rho), index = support_of(x, whole, 0)
    if not np.isfinite(rho).all():
        raise RexactError(f"With nu={options.nu:g} the solution has no finite offset. Try another nu.")
    labels = whole.labels[: len(n_sv)] if task.classifies else None
    function = DecisionFunction(kernel, vectors, index, coefs, n_sv, rho)
    trained = FittedParts(function, x_scale, y_scale, labels, task, whole.problems)
    if options.fitted:
        trained.check_not_empty()
    return trained


def _check_feasible(codes: Ints, nu: float) -> None:
    sizes = np.bincount(codes)
    least, most = int(sizes[sizes > 0].min()), int(sizes.max())
    if nu * (least + most) / 2 > least:
        raise RexactError(
            f"nu={nu:g} is infeasible for classes of {least} and {most} rows: "
            f"it can be at most {2 * least / (least + most):.4g}."
        )
