"""One column of data as R sees it."""

import weakref
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rexact.errors import RexactError
from rexact.formula.collation import sort_key
from rexact.formula.syntax import number_text
from rexact.kernels.arrays import Doubles, Ints
from rexact.vectors import doubles, is_missing

Kind = Literal["numeric", "logical", "character", "factor", "ordered"]

_NOTHING = np.empty(0)
_TRUTHS = np.array([False, True])
# Reading a pandas Index takes longer than a small fit. It cannot change, so it is read once while it lives.
_levels_by_categories: dict[int, tuple[tuple[str, ...], NDArray[Any], Doubles]] = {}


class Variable(NamedTuple):
    name: str
    kind: Kind
    values: Doubles
    """Numbers, or else positions in `levels`; NaN where missing. `poly()` gives several columns.

    This may be the user's own array: never write to it.
    """
    levels: tuple[str, ...] = ()
    labels: NDArray[Any] = _NOTHING
    """The user's own value for each level."""
    is_integer: bool = False
    categorical: Any = None
    """The pandas dtype, if the column came as a Categorical."""

    @property
    def is_numeric(self) -> bool:
        return self.kind == "numeric"

    @property
    def codes(self) -> Ints:
        return self.values.astype(np.int64)

    def with_values(self, values: Doubles) -> "Variable":
        return tuple.__new__(
            Variable, (self[0], self[1], values, *self[3:])
        )  # twice as fast as the constructor

    def take(self, rows: Ints) -> "Variable":
        return self.with_values(self.values[rows])

    def without_values(self) -> "Variable":
        return self.with_values(np.empty((0, *self.values.shape[1:])) if self.values.ndim > 1 else _NOTHING)

    def decode(self, codes: NDArray[np.integer]) -> Any:
        """The user's values for these levels, missing for -1: a Categorical if the column was one."""
        if self.categorical is None:
            is_complete = not codes.size or codes.min() >= 0
            return (self.labels if is_complete else np.array([*self.labels.tolist(), None], object))[codes]
        import pandas as pd

        return pd.Categorical.from_codes(codes, dtype=self.categorical, validate=False)

    def as_factor(self) -> "Variable":
        """R's `as.factor`: the levels of a factor stay, and other values are sorted."""
        if self.kind in ("factor", "ordered"):
            return self
        if not self.is_numeric:
            return self.without_unused_levels()._replace(kind="factor")
        distinct = np.unique(self.values[~np.isnan(self.values)])
        labels = distinct.astype(np.int64) if self.is_integer else distinct
        # Numbers that print alike are one level.
        texts = [_level_text(label) for label in labels.tolist()]
        first = [i for i, text in enumerate(texts) if i == 0 or text != texts[i - 1]]
        codes = np.searchsorted(distinct[first], self.values, side="right") - 1
        values = np.where(np.isnan(self.values), np.nan, codes)
        return Variable(self.name, "factor", values, tuple(texts[i] for i in first), labels[first])

    def without_unused_levels(self) -> "Variable":
        used = np.bincount(np.fmin(self.values, len(self.levels)).astype(np.int64))[
            : len(self.levels)
        ].nonzero()[0]
        return self if len(used) == len(self.levels) else self.with_levels(used.tolist())

    def with_levels(self, kept: Sequence[int]) -> "Variable":
        """Only these levels, in this order."""
        levels = tuple(self.levels[i] for i in kept)
        labels, dtype = self.labels[list(kept)], self.categorical
        if dtype is not None:
            dtype = type(dtype)(dtype.categories[list(kept)], dtype.ordered)
        return self._replace(values=self.codes_among(levels), levels=levels, labels=labels, categorical=dtype)

    def codes_among(self, levels: tuple[str, ...]) -> Doubles:
        """Each value's position in other levels: -1 if it is not there, and NaN if it is missing."""
        position = {level: i for i, level in enumerate(levels)}
        lookup = np.array([*(position.get(level, -1) for level in self.levels), np.nan])
        return lookup[np.fmin(self.values, len(self.levels)).astype(np.int64)]


def logical(name: str, values: Doubles) -> Variable:
    return Variable(name, "logical", values, ("FALSE", "TRUE"), _TRUTHS)


def check_numeric(name: str, variables: Sequence[Variable]) -> None:
    for variable in variables:
        if variable.kind not in ("numeric", "logical"):
            raise RexactError(f"{name} must hold numbers, and {variable.name} is of kind {variable.kind}.")


def is_finite(values: Doubles) -> bool:
    return bool(np.count_nonzero(np.isfinite(values)) == values.size)


def variable_of(name: str, column: Any) -> Variable:
    """From an array, a list, a Categorical, or a column of pandas, polars or Arrow."""
    if type(column) is not np.ndarray:
        column = getattr(column, "array", column)
        if not hasattr(column, "categories"):
            column = _with_levels_kept(column)
        if hasattr(column, "categories"):
            return _from_categorical(name, column)
        column = _as_array(column)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise RexactError(f"{name} must be one column of values, but has the shape {column.shape}.")
    kind = column.dtype.kind
    if kind in "fiu":
        return Variable(name, "numeric", column.astype(np.float64, copy=False), (), _NOTHING, kind != "f")
    if kind == "b":
        return logical(name, column.astype(np.float64))
    if kind in "OUT":
        return _from_objects(name, column)
    raise RexactError(f"{name} holds {column.dtype} values. Convert them to numbers, strings or categories.")


def _with_levels_kept(column: Any) -> Any:
    """Other libraries' factors as Categoricals, since numpy would make them bare strings."""
    dtype = getattr(column, "dtype", None)
    if type(dtype).__name__ in ("Enum", "Categorical"):
        import pandas as pd

        # The order of a polars Categorical's categories is an accident of the process, so they are sorted.
        is_enum = type(dtype).__name__ == "Enum"
        levels = column.dtype.categories if is_enum else sorted(column.drop_nulls().unique(), key=sort_key)
        return pd.Categorical(column.to_numpy(), list(levels))
    if type(getattr(dtype, "pyarrow_dtype", None)).__name__ == "DictionaryType":
        column = column.__arrow_array__()
    if type(getattr(column, "type", None)).__name__ == "DictionaryType":
        return column.to_pandas().array
    return column


def _as_array(column: Any) -> NDArray[Any]:
    if hasattr(column, "filled"):  # a masked array
        return np.array(column.tolist(), object)
    # numpy would turn a list that mixes strings with numbers or NaN into strings.
    return np.array(column, object) if isinstance(column, list | tuple) else np.asarray(column)


def _level_text(label: object) -> str:
    if isinstance(label, bool | np.bool_):
        return str(label).upper()
    return number_text(label) if isinstance(label, float) else str(label)


def _from_categorical(name: str, column: Any) -> Variable:
    dtype = column.dtype
    key = id(dtype.categories)
    if key not in _levels_by_categories:
        labels = np.asarray(dtype.categories)
        levels = tuple(label if type(label) is str else _level_text(label) for label in labels.tolist())
        if len(set(levels)) < len(levels):
            raise RexactError(f"Two categories of {name} would have the same name in R.")
        _levels_by_categories[key] = levels, labels, np.append(np.arange(len(levels)), np.nan)
        weakref.finalize(dtype.categories, _levels_by_categories.pop, key, None)
    levels, labels, positions = _levels_by_categories[key]
    kind: Kind = "ordered" if dtype.ordered else "factor"
    return Variable(name, kind, positions.take(column.codes), levels, labels, False, dtype)


def _from_objects(name: str, column: NDArray[Any]) -> Variable:
    items = column.tolist()
    try:
        present = [item for item in dict.fromkeys(items) if not is_missing(item)]
    except TypeError:
        raise RexactError(f"{name} must hold single values, not collections.") from None
    strings = [item for item in present if isinstance(item, str)]
    if not strings:
        values = doubles(name, column)
        if present and all(isinstance(item, bool | np.bool_) for item in present):
            return logical(name, values)
        whole = all(isinstance(item, int | np.integer) for item in present)
        return Variable(name, "numeric", values, is_integer=whole)
    if len(strings) < len(present):
        other = next(item for item in present if not isinstance(item, str))
        raise RexactError(f"{name} mixes strings, such as {strings[0]!r}, with other values: {other!r}.")
    strings.sort(key=sort_key)
    position = {level: float(i) for i, level in enumerate(strings)}
    values = np.array(list(map(position.get, items)), np.float64)  # None becomes NaN
    return Variable(name, "character", values, tuple(map(str, strings)), np.array(strings, column.dtype))
