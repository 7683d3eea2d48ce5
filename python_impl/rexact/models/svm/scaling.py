"""How e1071 scales predictors and responses."""

from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.svm.scaling import measure_columns, rescale
from rexact.models.svm.inputs import SvmInputs, column_names

_ONE_COLUMN = np.ones(1, bool)


class Scaling(NamedTuple):
    """For each column. One that is not scaled has 0 and 1."""

    center: Doubles
    scale: Doubles

    def apply(self, x: Doubles) -> Doubles:
        scaled = np.empty(x.shape)
        rescale(x, self.center, self.scale, scaled)
        return scaled


def scaling_of_predictors(inputs: SvmInputs) -> Scaling | None:
    """None if no column is scaled. As in e1071, one constant column turns all scaling off."""
    if not np.count_nonzero(inputs.scaled):
        return None
    scaling, constant = _measured(inputs.x, inputs.scaled)
    if constant < 0:
        return scaling
    name = column_names(inputs.design)[constant]
    warn(f"{name} is constant, so svm() scales nothing.")
    return None


def scaling_of_response(name: str, column: Doubles) -> Scaling:
    scaling, constant = _measured(column, _ONE_COLUMN)
    if constant >= 0:
        raise RexactError(f"The response {name} is constant.")
    return scaling


def _measured(x: Doubles, scaled: Flags) -> tuple[Scaling, int]:
    scaling = Scaling(np.empty(len(scaled)), np.empty(len(scaled)))
    return scaling, measure_columns(x, scaled, scaling.center, scaling.scale)
