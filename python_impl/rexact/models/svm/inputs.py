"""From a model frame to what e1071 hands to libsvm: a matrix, the columns to scale, and a response."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Design, Frame, Variable
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.models.svm.options import CLASSIFICATION, REGRESSION, Options


class Inputs(NamedTuple):
    design: Design
    x: Doubles
    scaled: Flags
    response: Variable
    """A factor for classification, and numbers for regression."""

    def take(self, rows: Ints) -> "Inputs":
        response = self.response.with_values(self.response.values[rows])
        return Inputs(self.design, self.x.take(rows, axis=0), self.scaled, response)


def inputs_of(frame: Frame, options: Options) -> Inputs:
    x = matrix_of(frame)
    if x.shape[1] == 0:
        raise RexactError("An SVM needs at least one predictor.")
    scaled = _scaled_columns(frame.design, options.scale, x.shape[1])
    return Inputs(frame.design, x, scaled, _response(frame.response, options.type))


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


def _response(response: Variable, kind: str | None) -> Variable:
    if np.count_nonzero(np.isinf(response.values)):
        raise RexactError(f"{response.name} has infinite values.")
    is_factor = response.kind in ("factor", "ordered")
    if kind == CLASSIFICATION or (kind is None and is_factor):
        if response.is_numeric and not (response.values == response.values.round()).all():
            raise RexactError(f"Classes must be labels or whole numbers, and {response.name} has fractions.")
        return response.as_factor()
    if not response.is_numeric:
        remedy = (
            ""
            if kind == REGRESSION
            else f" To classify, make it a Categorical or pass type={CLASSIFICATION!r}."
        )
        raise RexactError(f"Regression needs numbers, and {response.name} is {response.kind}.{remedy}")
    return response.with_values(response.values.copy())
