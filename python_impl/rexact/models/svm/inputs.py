"""From a model frame to what e1071 hands to libsvm: a matrix, the columns to scale, and a response."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Design, Frame, Variable, frame_of
from rexact.formula.frames import check_named
from rexact.formula.rows import Missing
from rexact.formula.tables import Table
from rexact.formula.variables import logical
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.kernels.svm.workspace import C_CLASSIFICATION, EPS_REGRESSION, ONE_CLASSIFICATION
from rexact.models.svm.options import CLASSIFIERS, Options

_NO_RESPONSE = ".no.response"


class SvmInputs(NamedTuple):
    design: Design
    x: Doubles
    scaled: Flags
    response: Variable
    """A factor, numbers, or for one class whether each row is of it: NaN where y does not say."""
    type: int

    def take(self, rows: Ints) -> "SvmInputs":
        response = self.response.with_values(self.response.values[rows])
        return SvmInputs(self.design, self.x.take(rows, axis=0), self.scaled, response, self.type)


def training_frame(x: Any, y: Any, options: Options, missing: Missing, subset: Any) -> tuple[Frame, Options]:
    """x may be a formula, and y its data. Without a response, the type must be one-classification."""
    if y is not None and not (isinstance(x, str) and x.lstrip().startswith("~")):
        return frame_of(x, y, missing, subset=subset), options
    if options.type not in (None, ONE_CLASSIFICATION):
        raise RexactError("Only one-classification can do without a response.")
    if y is None:
        y = np.zeros(Table(x).size)
    else:
        table = Table(y)
        check_named(table)
        columns = {name: table.column_at(position) for position, name in enumerate(table.names)}
        if len(columns) < len(table.names):
            raise RexactError("The columns of the data must have distinct names.")
        x, y = f"{_NO_RESPONSE} {x}", columns | {_NO_RESPONSE: np.zeros(table.size)}
    return frame_of(x, y, missing, subset=subset), options._replace(type=ONE_CLASSIFICATION)


def inputs_of(frame: Frame, options: Options) -> SvmInputs:
    x = matrix_of(frame)
    if x.shape[1] == 0:
        raise RexactError("An SVM needs at least one predictor.")
    scaled = _scaled_columns(frame.design, options.scale, x.shape[1])
    usual = C_CLASSIFICATION if frame.response.kind in ("factor", "ordered") else EPS_REGRESSION
    type = usual if options.type is None else options.type
    return SvmInputs(frame.design, x, scaled, _response(frame.response, type), type)


def matrix_of(frame: Frame) -> Doubles:
    if frame.design.formula is not None:
        return frame.model_matrix(intercept=False)
    for variable in frame.predictors:
        if variable.kind not in ("numeric", "logical"):
            raise RexactError(
                f"x must hold numbers, and {variable.name} does not. Use a formula for factors."
            )
    return frame.data_matrix()


def column_names(design: Design) -> Sequence[str]:
    if design.formula is None:
        return [variable.name for variable in design.predictors]
    return design.layout(intercept=False).names


def _scaled_columns(design: Design, scale: bool | Sequence[bool], columns: int) -> Flags:
    if design.formula is None:
        if not isinstance(scale, bool) and len(scale) != columns:
            raise RexactError(f"scale has {len(scale)} flags, but x has {columns} columns.")
        return np.full(columns, scale)
    flags = [scale] if isinstance(scale, bool) else scale
    if not any(flags):
        return np.zeros(columns, bool)
    # With a formula the flags belong to the terms, and terms beyond the last flag are scaled.
    layout = design.layout(intercept=False)
    scaled = []
    for name, is_coding, term in zip(layout.names, layout.is_coding, layout.term_of_column, strict=True):
        # e1071 spares only a factor that stands alone, and fails to find one whose name needs backticks.
        is_spared = is_coding and len(design.terms[term - 1]) == 1 and not name.startswith("`")
        scaled.append(not is_spared and (term > len(flags) or flags[term - 1]))
    return np.array(scaled)


def _response(response: Variable, type: int) -> Variable:
    if type == ONE_CLASSIFICATION:
        if not response.is_numeric and set(response.levels) <= {"FALSE", "TRUE"}:
            return logical(response.name, response.codes_among(("FALSE", "TRUE")))
        return logical(response.name, np.full(len(response.values), np.nan))
    if np.count_nonzero(np.isinf(response.values)):
        raise RexactError(f"{response.name} has infinite values.")
    if type in CLASSIFIERS:
        if response.is_numeric and not (response.values == response.values.round()).all():
            raise RexactError(f"Classes must be labels or whole numbers, and {response.name} has fractions.")
        return response.as_factor()
    if not response.is_numeric:
        raise RexactError(
            f"Regression needs numbers, and {response.name} is {response.kind}. "
            "To classify, make it a Categorical and give no type, or pass type='C-classification'."
        )
    return response.with_values(response.values.copy())
