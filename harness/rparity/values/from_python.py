"""Python objects to the neutral model. The result shares no memory with the object."""

import dataclasses
import math
import sys
from collections import deque
from collections.abc import Iterable, KeysView, Mapping, Sequence, ValuesView
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from rparity.values import model
from rparity.values.model import Array, Frame, Items, Null, Opaque, Value
from rparity.values.model_table import as_model, data_attributes, is_users_own, model_of
from rparity.values.names import as_label
from rparity.values.python_arrays import from_numpy, from_scalars
from rparity.values.python_columns import from_pandas_column, from_polars_column, index_labels
from rparity.values.python_lists import pack
from rparity.values.sparse import MOST_CELLS_FILLED, from_scipy


class _TooBigError(Exception):
    pass


def from_python(thing: object) -> Value:
    try:
        return _Walk().convert(thing, depth=0)
    except (_TooBigError, OverflowError):
        return model.TOO_BIG
    except Exception as error:  # conversion runs the object's own code, such as that of a closed file
        return Opaque(f"a Python {type(thing).__name__} that cannot be read: {error!r}")


class _Walk:
    """One value's conversion, within the limits of size and depth."""

    def __init__(self) -> None:
        self._parts = self._elements = 0

    def convert(self, thing: Any, depth: int) -> Value:
        self._parts += 1
        if depth > model.MAX_DEPTH or self._parts > model.MAX_PARTS:
            raise _TooBigError
        if thing is None:
            return Null()
        if type(thing) is float:  # the commonest value, which needs no search for gaps
            return model.plain("number", np.array([thing]), indexer=None)
        if (scalar := from_scalars([thing])) is not None:
            return replace(scalar, indexer=None)
        if isinstance(thing, np.ndarray):
            return self._array(thing, depth)
        if (found := model_of(thing, lambda part: self.convert(part, depth + 1))) is not None:
            if isinstance(found, Opaque):
                return found
            # A library's result may also be a tuple or a dataclass, which pairs with R's vector or list.
            is_data = found.family == "test" and dataclasses.is_dataclass(thing)
            is_data = is_data or (isinstance(thing, tuple) and found.family in ("test", "fit"))
            return replace(found, data=self._container(thing, depth)) if is_data else found
        return self._container(thing, depth)

    def _container(self, thing: Any, depth: int) -> Value:
        if isinstance(thing, bytes | bytearray):
            return self._array(np.frombuffer(thing, np.uint8), depth)
        if isinstance(thing, Mapping):
            accessors = tuple(f"[{_plain(key)!r}]" for key in thing)
            names = tuple(as_label(_plain(key)) for key in thing)
            return Items(self._items(list(thing.values()), depth), names, keyed=True, accessors=accessors)
        if isinstance(thing, SimpleNamespace) or (
            dataclasses.is_dataclass(thing) and not isinstance(thing, type)
        ):
            return self._attributes(thing, depth)
        if isinstance(thing, tuple) and hasattr(thing, "_fields"):
            return Items(self._each(thing, depth), tuple(thing._fields))
        if isinstance(thing, list | tuple | range | deque | KeysView | ValuesView):
            self._spend(len(thing))
            return self._sequence(list(thing), depth)
        if (table := self._tabular(thing, depth)) is not None:
            return table
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(thing):
            if thing.ndim == 2 and math.prod(thing.shape) > MOST_CELLS_FILLED:
                self._spend(thing.nnz)
                return from_scipy(thing)
            self._spend(math.prod(thing.shape))
            return from_numpy(thing.toarray()) or Opaque(_why_not(thing))
        if hasattr(type(thing), "__array__") and not isinstance(thing, np.generic):  # xarray, PyTorch, Arrow
            return self._array(np.asarray(thing), depth + 1)
        if is_users_own(type(thing)) and not callable(thing) and (fields := data_attributes(thing)):
            return as_model(thing, fields, lambda part: self.convert(part, depth + 1))
        return Opaque(_why_not(thing))

    def _spend(self, elements: int) -> None:
        self._elements += elements
        if self._elements > model.MAX_ELEMENTS:
            raise _TooBigError

    def _each(self, things: Iterable[object], depth: int) -> tuple[Value, ...]:
        return tuple(self.convert(thing, depth + 1) for thing in things)

    def _attributes(self, thing: Any, depth: int) -> Items:
        names = tuple(
            vars(thing)
            if isinstance(thing, SimpleNamespace)
            else (each.name for each in dataclasses.fields(thing))
        )
        items = self._each((getattr(thing, name) for name in names), depth)
        return Items(items, names, keyed=True, accessors=tuple(f".{name}" for name in names))

    def _sequence(self, things: list[Any], depth: int) -> Value:
        return from_scalars(things) or Items(self._items(things, depth))

    def _items(self, things: list[Any], depth: int) -> Sequence[Value]:
        packed = pack(things, self._spend) if len(things) > model.LONG_LIST else None
        return packed or self._each(things, depth)

    def _array(self, array: model.Data, depth: int) -> Value:
        self._spend(array.size)
        if array.dtype.names:
            return Frame(
                self._each((array[name] for name in array.dtype.names), depth), array.dtype.names, array.size
            )
        return from_numpy(array) or self._sequence(np.atleast_1d(array).tolist(), depth)

    def _tabular(self, thing: Any, depth: int) -> Value | None:
        # A script that holds such an object has imported its library already.
        if pandas := sys.modules.get("pandas"):
            if isinstance(thing, pandas.DataFrame):
                return self._pandas_frame(thing, depth)
            if isinstance(thing, pandas.Series):
                return self._pandas_series(thing, depth)
            if isinstance(thing, pandas.Period):
                return self.convert(thing.start_time, depth)
            if isinstance(thing, pandas.Index | pandas.api.extensions.ExtensionArray):
                return self._pandas_column(thing, depth, indexer="")
        if polars := sys.modules.get("polars"):
            if isinstance(thing, polars.DataFrame):
                return Frame(self._each(thing.get_columns(), depth), tuple(thing.columns), thing.height)
            if isinstance(thing, polars.Series):
                self._spend(len(thing))
                return from_polars_column(thing) or self._sequence(thing.to_list(), depth)
        return None

    def _pandas_column(self, column: Any, depth: int, indexer: str = ".iloc") -> Value:
        self._spend(len(column))
        if (array := from_pandas_column(column)) is not None:
            return replace(array, indexer=indexer)
        accessors = tuple(f"{indexer}[{position}]" for position in range(len(column)))
        return Items(self._each(column, depth), accessors=accessors)

    def _pandas_series(self, series: Any, depth: int) -> Value:
        value, labels = self._pandas_column(series, depth), index_labels(series.index)
        if isinstance(value, Array):
            return replace(value, labels=(labels,), keys=self._keys(series.index, depth))
        if isinstance(value, Items) and labels is not None and labels.dtype == object:
            return replace(value, names=tuple(labels))
        return value

    def _pandas_frame(self, frame: Any, depth: int) -> Frame:
        columns = tuple(self._pandas_column(column, depth + 1) for _, column in frame.items())
        numbered = len(columns) and list(frame.columns) == list(range(len(columns)))
        names = None if numbered else tuple(map(as_label, frame.columns))
        return Frame(columns, names, len(frame), index_labels(frame.index), self._keys(frame.index, depth))

    def _keys(self, index: Any, depth: int) -> Frame | None:
        if index.names == [None]:
            return None
        levels = (self._pandas_column(index.get_level_values(at), depth + 1) for at in range(index.nlevels))
        return Frame(tuple(levels), tuple(map(str, index.names)), len(index))


def _plain(key: object) -> object:
    return key.item() if isinstance(key, np.generic) else key


def _why_not(thing: object) -> str:
    if isinstance(thing, set | frozenset):
        return "a Python set, which has no order; sort it"
    return f"a Python {type(thing).__name__}; compare one of its attributes"
