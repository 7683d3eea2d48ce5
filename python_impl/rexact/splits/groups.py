"""Rows by group."""

from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Ints


def rows_by_code(codes: Ints) -> list[Ints]:
    """The rows of each code that occurs, in the order of the codes."""
    order = codes.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def column_of(data: Any, name: str, column: Any) -> Any:
    """`column` is a column's name, or a value for each row."""
    if isinstance(column, str):
        if column not in getattr(data, "columns", ()):
            raise RexactError(f"{name} names {column!r}, which is not a column of the data.")
        return data[column]
    if len(column) != len(data):
        raise RexactError(f"{name} has {len(column)} values for {len(data)} rows.")
    return column
