"""New data as e1071 reads it: a missing value in any column, used or not, rules out its row."""

from typing import Any

import numpy as np

from rexact.errors import RexactError, check_choice
from rexact.formula import Design
from rexact.formula.rows import warn_of_dropped_rows
from rexact.formula.tables import Table
from rexact.kernels.arrays import Doubles, Flags, Ints
from rexact.models.svm.decision import kernel_matrix
from rexact.models.svm.inputs import matrix_of
from rexact.vectors import is_missing


def new_matrix(design: Design, newdata: Any, na_action: str) -> tuple[Doubles, Ints | None]:
    """The matrix of the complete rows. With "exclude", also each row's place in it, or -1."""
    check_choice("na_action", na_action, ("omit", "exclude", "fail"))
    if design.formula is None and _is_ready(newdata, len(design.predictors)):
        return kernel_matrix(newdata), None
    frame = design.frame(newdata, "omit")
    x = matrix_of(frame)
    if design.formula is None and frame.rows is None:
        return x, None
    table = Table(newdata)
    rows = np.arange(table.size) if frame.rows is None else frame.rows
    for gaps in _gaps_in_other_columns(design, table):
        x, rows = x[~gaps[rows]], rows[~gaps[rows]]
    if len(rows) == table.size:
        return x, None
    places = np.full(table.size, -1)
    places[rows] = np.arange(len(rows))
    if na_action == "exclude":
        return x, places
    if na_action == "fail":
        found = f"{table.size - len(rows)} of {table.size} new rows have missing values"
        raise RexactError(f"{found}, the first at position {places.argmin()}.")
    warn_of_dropped_rows(len(rows), table.size, "na_action='exclude' keeps their places.")
    return x, None


def _is_ready(data: Any, columns: int) -> bool:
    """Reading a wide matrix column by column would take longer than predicting from it."""
    is_matrix = type(data) is np.ndarray and data.dtype.kind in "fiub" and data.shape[1:] == (columns,)
    return is_matrix and bool(np.isfinite(data).all())


def _gaps_in_other_columns(design: Design, table: Table) -> list[Flags]:
    if design.formula is None:
        return []
    used = {variable.name for variable in design.predictors}
    gaps = (_gaps(table.column_at(i)) for i, name in enumerate(table.names) if name not in used)
    return [column for column in gaps if np.count_nonzero(column)]


def _gaps(column: Any) -> Flags:
    if hasattr(column, "isna"):
        return np.asarray(column.isna())
    values = np.array(column, object) if isinstance(column, list | tuple) else np.asarray(column)
    gaps: Flags = (
        np.array(list(map(is_missing, values)), bool) if values.dtype == object else values != values
    )
    return gaps
