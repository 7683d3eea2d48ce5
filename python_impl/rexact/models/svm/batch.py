"""The fast path of `bagging`."""

from typing import Any

import numpy as np

from rexact.formula import Frame
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.svm.batch import RegressionBatch, predict_samples
from rexact.kernels.svm.workspace import new_workspace
from rexact.models.svm.inputs import inputs_of, matrix_of
from rexact.models.svm.options import REGRESSIONS, checked_options
from rexact.models.svm.training import train
from rexact.parallel import run_all

# Kernel values in one job: some tens of milliseconds.
_WORK_PER_JOB = 10**7
# Beyond this a fit dwarfs the Python around it.
_LARGEST_SAMPLE = 1000


def bagged_predictions(frame: Frame, samples: Ints, new: Frame, **given: Any) -> Doubles | None:
    """For each sample of rows, what a regression on them predicts for `new`. None for the other types."""
    options = checked_options(**given)._replace(fitted=True)
    inputs, new_x = inputs_of(frame, options), matrix_of(new)
    if inputs.type not in REGRESSIONS or options.class_weights is not None:
        return None
    times, size = samples.shape
    y, scaled_y = inputs.response.values.reshape(-1, 1), inputs.scaled.any(keepdims=True)
    task = RegressionBatch(inputs.x, y, new_x, inputs.scaled, scaled_y)
    function, settings = options.kernel_function(new_x.shape[1]), options.settings(inputs.type)
    predictions = np.empty((times, new.size))
    per_job = 1 + _WORK_PER_JOB // (size * (size + new.size))

    def fill(start: int) -> None:
        rows, out = samples[start : start + per_job], predictions[start : start + per_job]
        out.fill(np.nan)
        if size <= _LARGEST_SAMPLE:
            work = new_workspace(np.empty((size, new_x.shape[1])), 2, options.cachesize, options.shrinking)
            predict_samples(work, function, settings, task, np.array(rows, np.int64, order="C"), out)
        for fit in np.flatnonzero(np.isnan(out).any(axis=1)):
            out[fit] = train(inputs.take(rows[fit]), options).predict(new_x)

    run_all(fill, range(0, times, per_job))
    return predictions
