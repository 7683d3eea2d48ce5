"""Neutral values as the objects that a Python programmer expects."""

from dataclasses import replace
from typing import Any

import numpy as np

from rparity.errors import ParityError
from rparity.values.model import NA_BITS, SECONDS_PER, Array, Data, Frame, Items, Labels, Model, Null, Value

# A nan like any other, except that `is_na` still knows it.
_NA = np.uint64(0x7FF8 << 48 | NA_BITS).view(np.float64)


def to_python(value: Value) -> Any:
    """Numbers and strings come as numpy arrays or scalars, and anything with labels as pandas objects."""
    match value:
        case Null():
            return None
        case Items(items, names):
            things = [to_python(item) for item in items]
            has_keys = names is not None and all(names) and len(set(names)) == len(names)
            return dict(zip(names or (), things, strict=True)) if has_keys else things
        case Frame():
            return _frame(value)
        case Array():
            return _labelled(value)
        case Model() if value.data is not None:
            return to_python(value.data)
        case Model():
            return {part.name: to_python(part.value) for part in value.parts}
    raise ParityError(f"this value cannot be given to Python: it is {value.why}.")


def _text(labels: Labels) -> Labels:
    return labels if labels is not None and labels.dtype.kind in "OM" else None


def _labelled(array: Array) -> Any:
    labels = [_text(axis) for axis in array.labels]
    if array.data.ndim > 2 or all(axis is None for axis in labels):
        elements = _elements(array)
        if array.data.shape != (1,) or array.levels is not None:
            return elements
        return elements.item() if array.kind in ("logical", "number", "text") else elements[0]
    import pandas as pd

    if array.data.ndim == 1:
        return pd.Series(_elements(array), index=labels[0])
    return pd.DataFrame(_elements(array), index=labels[0], columns=labels[1])


def _frame(frame: Frame) -> Any:
    import pandas as pd

    def column(value: Value) -> Any:
        if isinstance(value, Array):
            return _elements(value) if value.data.ndim == 1 else list(_elements(value))
        if isinstance(value, Items):
            return to_python(replace(value, names=None))
        return to_python(value).to_dict("records")

    table = pd.DataFrame(dict(enumerate(map(column, frame.columns))), index=pd.RangeIndex(frame.rows))
    if (labels := _text(frame.row_labels)) is not None:
        table.index = pd.Index(labels)
    return table if frame.names is None else table.set_axis(list(frame.names), axis="columns")


def _elements(array: Array) -> Any:
    if array.kind in ("time", "duration"):
        return _times(array)
    data: Data = array.data.astype(np.int64) if array.data.dtype == np.int32 else array.data.copy()
    if array.missing.any():
        numeric = array.kind == "number"
        data = data.astype(np.result_type(data, float) if numeric else object)
        data[array.missing] = _NA if numeric else None
    if array.levels is None or data.ndim > 1:
        return data
    import pandas as pd

    return pd.Categorical(data, categories=list(array.levels), ordered=bool(array.ordered))


def _times(array: Array) -> Any:
    microseconds: Data = np.round(np.where(array.gaps, 0, array.data) * SECONDS_PER[array.unit] * 1e6)
    times = microseconds.astype(np.int64).astype("M8[us]" if array.kind == "time" else "m8[us]")
    times[array.gaps] = "NaT"
    if not array.zone or times.ndim > 1:
        return times
    import pandas as pd

    return pd.DatetimeIndex(times, tz="UTC").tz_convert(array.zone).array
