"""The data as `train` hands them to a model."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rexact.caret.strata import outcome_of
from rexact.errors import RexactError
from rexact.formula import Design, Frame, Variable, check_subset_has_formula, frame_of
from rexact.formula.rows import Missing, warn_of_dropped_rows
from rexact.formula.tables import Table, take_rows


class Inputs(NamedTuple):
    x: Any
    """The caller's predictors, or the columns that a formula expands to."""
    columns: int
    outcome: Variable
    design: Design

    @property
    def y(self) -> Any:
        """In the caller's own labels."""
        outcome = self.outcome
        if outcome.is_numeric:
            return outcome.codes if outcome.is_integer else outcome.values
        if outcome.kind == "character" or outcome.categorical is not None:
            return outcome.decode(outcome.codes)
        # The formula made this factor. Bare labels would lose its order, and numbers mean regression.
        return pd.Categorical.from_codes(outcome.codes, pd.Index(outcome.labels), outcome.kind == "ordered")

    @property
    def has_strings(self) -> bool:
        """A model finds the levels of strings in its own rows. A formula has expanded them before."""
        return self.design.formula is None and any(v.kind == "character" for v in self.design.predictors)

    def classes_at(self, codes: Any) -> Any:
        """The caller's labels for these positions, missing for NaN."""
        return self.outcome.decode(np.nan_to_num(codes, nan=-1).astype(np.int64))

    def for_resampling(self) -> Any:
        """`x`, or the same numbers as a matrix, which is quicker to cut and to read, but has no names."""
        return self.x if self.design.formula is None else np.column_stack(list(self.x.values()))

    def predictors_in(self, newdata: Any, missing: Missing) -> Any:
        if self.design.formula is None:
            return newdata
        frame = self.design.frame(newdata, missing)
        warn_of_dropped_rows(frame.size, Table(newdata).size)
        return _expanded(frame)


def columns_of(x: Any) -> dict[str, Any]:
    table = Table(x)
    return {name: table.column_at(position) for position, name in enumerate(table.names)}


def inputs_of(formula_or_x: Any, data_or_y: Any, missing: Missing, subset: Any) -> Inputs:
    check_subset_has_formula("train", formula_or_x, subset)
    frame = frame_of(formula_or_x, data_or_y, missing, subset=subset)
    outcome = outcome_of(frame.response)
    if not outcome.is_numeric:
        _check_classes(outcome)
    if frame.design.formula is None:
        x = formula_or_x if frame.rows is None else take_rows(formula_or_x, frame.rows)
        inputs = Inputs(x, len(frame.predictors), outcome, frame.design)
    else:
        x = _expanded(frame)
        inputs = Inputs(x, len(x), outcome, frame.design)
    if not inputs.columns:
        raise RexactError("train() needs at least one predictor.")
    return inputs


def _check_classes(outcome: Variable) -> None:
    if outcome.kind == "logical":
        raise RexactError(f"{outcome.name} is logical. Make it a category to classify, or else a number.")
    sizes = np.bincount(outcome.codes, minlength=len(outcome.levels))
    if len(sizes) < 2:
        raise RexactError(f"Classification needs two classes, and {outcome.name} has one.")
    if not sizes.all():
        raise RexactError(f"The class {outcome.levels[sizes.argmin()]!r} of {outcome.name} has no rows.")


def _expanded(frame: Frame) -> dict[str, Any]:
    """The model matrix without its intercept: every model sees indicators in place of factors."""
    layout = frame.design.layout()
    if len(set(layout.names)) < len(layout.names):
        repeated = next(name for name in layout.names if layout.names.count(name) > 1)
        raise RexactError(
            f"The formula expands to two columns named {repeated!r}. Rename a column or a level."
        )
    columns = zip(layout.names, frame.model_matrix(order="F").T, strict=True)
    return dict(list(columns)[layout.intercept :])
