"""What `run_r` takes and gives."""

import contextlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.config.table import nearest
from rparity.errors import RecordingError, RError, RWarning
from rparity.trace import Trace
from rparity.values.from_python import from_python
from rparity.values.model import Array, Frame, Items, Mask, Value
from rparity.values.to_python import to_python
from rparity.workers.snippets import LAST_ERROR, LAST_VALUE


class RVariables(Mapping[str, Any]):
    """The variables that R ended with, as Python values. `value` is that of the last expression."""

    def __init__(self, trace: Trace) -> None:
        """Raises what R raised, and warns as it warned."""
        __tracebackhide__ = True
        self.warnings = trace.warnings
        self._values = {
            name: seen.value for name, seen in trace.observations.items() if seen.origin.role != "code"
        }
        self._last = self._values.pop(LAST_VALUE, None)
        with warnings.catch_warnings() if self.warnings else contextlib.nullcontext():
            for text in self.warnings:
                warnings.simplefilter("always", RWarning)  # an outcome of R's is no fault of the test's
                warnings.warn(text, RWarning, stacklevel=3)
        if error := self._values.get(LAST_ERROR):
            raise RError(to_python(error))

    @property
    def last(self) -> Value:
        if self._last is None:
            raise RecordingError(
                "this recording holds only R's variables.\nRun `pytest --rparity-record` on a machine with R."
            )
        return self._last

    @property
    def value(self) -> Any:
        return to_python(self.last)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise KeyError(f"R has no variable {name}. {nearest(name, self._values)}")
        return to_python(self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def input_of(thing: object) -> Value:
    """pandas marks a missing number with nan, so there it is NA. numpy's nan stays NaN."""
    is_index = (pandas := sys.modules.get("pandas")) is not None and isinstance(thing, pandas.Index)
    return with_missing(
        from_python(thing), lambda array: np.isnan(array.data) & (is_index or array.indexer == ".iloc")
    )


def with_missing(value: Value, find: Callable[[Array], Mask]) -> Value:
    """With NA wherever `find` says, among doubles."""
    match value:
        case Array() if value.data.dtype == float:
            return replace(value, missing=value.missing | find(value))
        case Frame():
            return replace(value, columns=tuple(with_missing(column, find) for column in value.columns))
        case Items():
            return replace(value, items=tuple(with_missing(item, find) for item in value.items))
    return value
