"""Many small regressions in one call: for each sample of rows, scale, solve and predict."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Flags, Ints, Ints2D
from rexact.kernels.jit import allocating, kernel, step
from rexact.kernels.svm.decisions import Expansion, decide
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.pairs import copy_row
from rexact.kernels.svm.scaling import measure_columns, rescale
from rexact.kernels.svm.solver import CONVERGED, NEW_DATA, solve
from rexact.kernels.svm.tasks import pose
from rexact.kernels.svm.workspace import Settings, Workspace


class RegressionBatch(NamedTuple):
    x: Doubles2D
    y: Doubles2D  # one column
    new_x: Doubles2D
    scaled: Flags
    scaled_y: Flags


@allocating
def _take_scaled(
    x: Doubles, rows: Ints, scaled: Flags, centres: Doubles, scales: Doubles, out: Doubles
) -> bool:
    for k in range(len(rows)):
        copy_row(x, rows[k], out, k)
    can_scale = measure_columns(out, scaled, centres, scales) < 0
    rescale(out, centres, scales, out)
    return can_scale


@step
def _move_support_to_front(x: Doubles, coefs: Doubles) -> int:
    count = 0
    for row in range(len(x)):
        if coefs[row] != 0:
            coefs[count] = coefs[row]
            copy_row(x, row, x, count)
            count += 1
    return count


@kernel
def predict_samples(
    work: Workspace,
    function: KernelFunction,
    settings: Settings,
    task: RegressionBatch,
    samples: Ints2D,
    out: Doubles2D,
) -> None:
    """Fill in a row of `out` for each sample. Skip a fit that is slow or needs a warning or error."""
    size, features = work.x.shape
    centres, scales, y_centre, y_scale = np.empty(features), np.empty(features), np.empty(1), np.empty(1)
    y, coefs, rho, group_sizes = np.empty(size), np.empty(size), np.empty(1), np.empty(1, np.int64)
    y_column, coefs_column = y.reshape((size, 1)), coefs.reshape((size, 1))
    new_x, decisions = np.empty(task.new_x.shape), np.empty((len(task.new_x), 1))
    for fit in range(len(samples)):
        if not (
            _take_scaled(task.x, samples[fit], task.scaled, centres, scales, work.x)
            and _take_scaled(task.y, samples[fit], task.scaled_y, y_centre, y_scale, y_column)
        ):
            continue
        pose(work.variables, settings, y, y)
        # A bare constant would make numba compile the solver a second time.
        state, rho[0] = solve(work, function, settings, int(NEW_DATA), coefs)
        count = group_sizes[0] = _move_support_to_front(work.x, coefs)
        if state != CONVERGED or count == 0:
            continue
        rescale(task.new_x, centres, scales, new_x)
        decide(function, Expansion(work.x[:count], coefs_column[:count], group_sizes, rho), new_x, decisions)
        for row in range(len(new_x)):
            out[fit, row] = decisions[row, 0] * y_scale[0] + y_centre[0]
