"""pandas and polars columns to neutral arrays. None means that a column holds more than scalars."""

from dataclasses import replace
from typing import Any

import numpy as np

from rparity.values.model import Array, Labels
from rparity.values.names import as_label
from rparity.values.python_arrays import from_numpy, from_scalars


def from_pandas_column(column: Any) -> Array | None:
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return from_numpy(np.asarray(column))
    series = pd.Series(column, copy=False)
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(series.cat.codes.to_numpy(), dtype.categories.tolist(), bool(dtype.ordered))
    if isinstance(dtype, pd.DatetimeTZDtype):
        return from_numpy(series.dt.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return from_numpy(series.dt.start_time.to_numpy())
    if dtype.kind in "biuf":
        values = series.to_numpy(dtype.numpy_dtype if hasattr(dtype, "numpy_dtype") else float, na_value=0)
        return from_numpy(np.ma.array(values, mask=series.isna().to_numpy()))
    if isinstance(dtype, pd.StringDtype):
        # Equal strings become one object, which is far cheaper to pass between processes.
        codes, strings = pd.factorize(series)
        array = _factor(codes, strings.tolist(), ordered=False)
        return replace(array, levels=None)
    return from_scalars(series.tolist())


def from_polars_column(column: Any) -> Array | None:
    import polars as pl

    dtype = column.dtype
    if dtype.is_integer() or dtype.is_float() or dtype == pl.Boolean:
        values = column.fill_null(strategy="zero").to_numpy()
        return from_numpy(np.ma.array(values, mask=column.is_null().to_numpy()))
    if dtype in (pl.Date, pl.Datetime, pl.Duration):
        return from_numpy(column.to_numpy())
    if dtype == pl.Enum:
        # Only an Enum declares its levels; a Categorical's are an accident of storage.
        codes = column.to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
        return _factor(codes, dtype.categories.to_list(), ordered=None)
    return from_scalars(column.to_list())


def _factor(codes: Any, categories: list[Any], ordered: bool | None) -> Array:
    """The code -1 is missing."""
    levels = tuple(map(as_label, categories))
    table = from_scalars([*categories, None]) or from_scalars([*levels, None])
    assert table is not None
    return replace(table.take(codes), levels=levels, ordered=ordered)


def index_labels(index: Any) -> Labels:
    import pandas as pd

    if isinstance(index, pd.MultiIndex):
        return None
    if isinstance(index, pd.RangeIndex) and (index.start, index.step, index.name) == (0, 1, None):
        return None
    if isinstance(index, pd.CategoricalIndex):
        index = pd.Index(np.asarray(index))
    # Whole numbers with a name, as groupby() leaves them, are keys rather than row numbers.
    if index.dtype.kind == "f" or (index.dtype.kind in "iu" and index.name is None):
        return np.array(index.to_numpy(float, na_value=np.nan))
    if isinstance(index, pd.DatetimeIndex):
        return np.array((index if index.tz is None else index.tz_convert(None)).to_numpy(), "M8[us]")
    labels = np.array(list(map(str if index.dtype.kind in "iu" else as_label, index.tolist())), object)
    labels[index.isna()] = "NA"
    return labels
