"""The user's data, whatever its container, as named columns."""

import difflib
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula.variables import Variable, check_numeric, is_finite, variable_of
from rexact.kernels.arrays import Doubles, Ints


class Table:
    """A DataFrame, a dict of columns, a matrix or a list of rows. Unnamed columns become V1, V2, ..."""

    def __init__(self, data: Any) -> None:
        self.block: Doubles | None = None
        """All the values at once, if they came as a matrix of numbers."""
        self.is_named = isinstance(data, Mapping) or hasattr(data, "columns")
        self.column_at: Callable[[int], Any]
        if isinstance(data, Mapping):
            self._read_mapping(data)
        elif hasattr(data, "_get_column_array"):
            # pandas's public ways to a column build a Series, which takes longer than fitting a small model.
            self.names = tuple(map(str, np.asarray(data.columns).tolist()))
            self.size = len(data)
            self.column_at = data._get_column_array
        elif self.is_named:
            names = getattr(data, "column_names", data.columns)  # an Arrow table's `columns` are its values
            self._read_mapping({name: data[name] for name in names})
        else:
            self._read_matrix(data)
        self._positions = {name: i for i, name in enumerate(self.names)}

    def _read_mapping(self, data: Mapping[Any, Any]) -> None:
        columns = [[column] if np.isscalar(column) else column for column in data.values()]
        try:
            sizes = set(map(len, columns))
        except TypeError:
            raise RexactError("Every column of the data must be a sequence of values.") from None
        if len(sizes) > 1:
            raise RexactError(f"The columns of the data differ in length: {sorted(sizes)}.")
        self.names = tuple(map(str, data))
        self.size = max(sizes, default=0)
        self.column_at = columns.__getitem__

    def _read_matrix(self, data: Any) -> None:
        if hasattr(data, "filled"):  # a masked array
            data = data.tolist()
        matrix = np.array(data, object) if isinstance(data, list | tuple) else np.asarray(data)
        if matrix.ndim not in (1, 2):
            raise RexactError(
                f"The data must be a DataFrame, a dict or a dense matrix, not {type(data).__name__}"
                + (f" with {matrix.ndim} dimensions." if matrix.ndim else ".")
            )
        if matrix.ndim == 1:
            self._read_mapping({"V1": data})
            return
        if matrix.dtype.kind in "fiu":
            matrix = self.block = matrix.astype(np.float64, copy=False)
        self.names = default_names(matrix.shape[1])
        self.size = len(matrix)
        self.column_at = matrix.T.__getitem__

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def variable_at(self, position: int) -> Variable:
        return variable_of(self.names[position], self.column_at(position))

    def variables(self) -> tuple[Variable, ...]:
        if self.block is None:
            return tuple(map(self.variable, self.names))
        return tuple(
            Variable(name, "numeric", values) for name, values in zip(self.names, self.block.T, strict=True)
        )

    def numbers(self, name: str) -> Doubles:
        """R's `as.matrix`, of finite numbers and in row order. It may be the user's own array."""
        matrix = self.block
        if matrix is None:
            variables = [self.variable_at(i) for i in range(len(self.names))]
            check_numeric(name, variables)
            matrix = (
                np.array([variable.values for variable in variables]).reshape(len(variables), self.size).T
            )
        if not is_finite(matrix):
            row, column = np.argwhere(~np.isfinite(matrix))[0]
            raise RexactError(f"{name} has a missing or infinite value in row {row} of {self.names[column]}.")
        return np.ascontiguousarray(matrix)

    def variable(self, name: str) -> Variable:
        if name not in self._positions:
            close = difflib.get_close_matches(name, self.names, 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise RexactError(f"The data have no column {name!r}.{hint}")
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise RexactError(f"The data have more than one column named {name!r}.")
        return variable_of(name, self.column_at(self._positions[name]))


@functools.lru_cache(maxsize=16)
def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"V{i + 1}" for i in range(count))


def take_rows(data: Any, rows: Ints) -> Any:
    """R's `data[rows, ]`, in a container like that of the data."""
    if isinstance(data, Mapping):
        return {name: take_rows(column, rows) for name, column in data.items()}
    if hasattr(data, "iloc") or hasattr(data, "to_pylist"):  # pandas or Arrow
        return data.take(rows)
    return [data[row] for row in rows] if isinstance(data, Sequence) else data[rows]
