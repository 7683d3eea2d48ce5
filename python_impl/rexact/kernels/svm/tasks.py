"""libsvm's five types of machine, each posed as variables with signs, bounds, targets and first values."""

from rexact.kernels.arrays import Doubles
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.svm.workspace import (
    C_CLASSIFICATION,
    EPS_REGRESSION,
    NU_CLASSIFICATION,
    NU_REGRESSION,
    ONE_CLASSIFICATION,
    Settings,
    Variables,
)


@inlined
def is_regression(settings: Settings) -> bool:
    return settings.task in (EPS_REGRESSION, NU_REGRESSION)


@inlined
def _pose_classes(variables: Variables, signs: Doubles, costs: Doubles, is_weighted: bool) -> None:
    """The list holds the first class, then the other."""
    rank = 0
    for wanted in (1.0, -1.0):
        for k in range(len(variables.order)):
            if signs[k] == wanted:
                variables.signs[k], variables.order[rank] = wanted, k
                variables.targets[k] = wanted if is_weighted else 0.0
                variables.bounds[k] = costs[k] if is_weighted else 1.0
                rank += 1


@inlined
def _pose_regression(variables: Variables, y: Doubles, cost: float, epsilon: float) -> None:
    rows = len(variables.order) // 2
    for k in range(2 * rows):
        variables.signs[k] = 1.0 if k < rows else -1.0
        variables.targets[k] = y[k if k < rows else k - rows] - variables.signs[k] * epsilon
        variables.bounds[k], variables.order[k] = cost, k


@inlined
def _share_out(variables: Variables, budget: float) -> None:
    """Within each sign, the variables in list order take all that they can of the budget."""
    for sign in (1.0, -1.0):
        left = budget
        for rank in range(len(variables.order)):
            k = variables.order[rank]
            if variables.signs[k] == sign:
                variables.values[k] = min(variables.bounds[k], left)
                left -= variables.values[k]


@step
def pose(variables: Variables, settings: Settings, y: Doubles, costs: Doubles) -> None:
    """`y` holds each row's response, or else its sign. Only C-classification has a cost for each row."""
    task, count, budget = settings.task, len(variables.order), 0.0
    if is_regression(settings):
        _pose_regression(variables, y, settings.cost, settings.epsilon if task == EPS_REGRESSION else 0.0)
    else:
        _pose_classes(variables, y, costs, task == C_CLASSIFICATION)
    if task == ONE_CLASSIFICATION:
        budget = settings.nu * count
    elif task == NU_CLASSIFICATION:
        budget = settings.nu * count / 2
    elif task == NU_REGRESSION:
        budget = settings.cost * settings.nu * (count // 2) / 2
    _share_out(variables, budget)


@kernel
def pose_problem(variables: Variables, settings: Settings, y: Doubles, costs: Doubles) -> None:
    pose(variables, settings, y, costs)
