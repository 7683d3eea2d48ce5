"""numpy arrays and lists of scalars to neutral arrays. None means that the input is not of one kind."""

import datetime
import numbers
import sys
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np

from rparity.values.model import Array, Data, Kind, plain

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
_SECOND = np.timedelta64(1, "s")

# In this order, because a bool and a numpy.timedelta64 are numbers too.
_KINDS: list[tuple[Kind, Any]] = [
    ("logical", bool | np.bool_),
    ("text", str | PurePath),
    ("time", datetime.date | np.datetime64),
    ("duration", datetime.timedelta | datetime.time | np.timedelta64),
    ("number", numbers.Complex | Decimal),
]


def from_numpy(array: Data) -> Array | None:
    data = np.array(np.ma.getdata(array), ndmin=1)
    masked = np.array(np.ma.getmaskarray(array), ndmin=1)
    match data.dtype.kind:
        case "b":
            return plain("logical", data, masked)
        case "i" | "u":
            return plain("number", data, masked)
        case "f":
            return plain("number", data.astype(np.float64, copy=False), masked)
        case "c":
            return plain("number", data.astype(np.complex128, copy=False), masked)
        case "M":
            seconds = (data - np.datetime64(0, "s")) / _SECOND
            return plain("time", seconds, masked | np.isnat(data))
        case "m" if np.datetime_data(data.dtype)[0] not in "YM":
            return plain("duration", data / _SECOND, masked | np.isnat(data))
        case "U":
            return plain("text", data.astype(object), masked)
        case "O" | "T":
            things = data.astype(object, copy=False)
            things[masked] = None
            if (flat := from_scalars(things.ravel().tolist())) is None:
                return None
            return plain(flat.kind, flat.data.reshape(data.shape), flat.missing.reshape(data.shape))
    return None


def from_scalars(things: list[Any]) -> Array | None:
    types = set(map(type, things))
    absent = types & _absent_types()
    kinds = {_kind_of(each) for each in types - absent}
    missing = np.zeros(len(things), bool)
    if absent:
        missing = np.array([type(thing) in absent for thing in things])
    if len(kinds) == 2 and "number" in kinds and None not in kinds:
        # pandas marks a missing string, date or flag with a float nan.
        numeric = {each for each in types - absent if _kind_of(each) == "number"}
        if all(thing != thing for thing in things if type(thing) in numeric):
            missing |= np.array([type(thing) in numeric for thing in things])
            kinds.remove("number")
    kind = kinds.pop() if kinds else "logical"
    if kinds or kind is None:
        return None
    if missing.any():
        things = [thing for thing, gap in zip(things, missing.tolist(), strict=True) if not gap]
    present = _of_kind(kind, things, types - absent)
    data = np.full(len(missing), "" if kind == "text" else 0, present.dtype)
    data[~missing] = present
    array = plain(kind, data, missing)
    return replace(array, missing=array.gaps) if kind in ("time", "duration") else array


def _absent_types() -> set[type]:
    pandas = sys.modules.get("pandas")
    return {type(None), type(np.ma.masked)} | ({type(pandas.NA), type(pandas.NaT)} if pandas else set())


def _kind_of(scalar_type: type) -> Kind | None:
    return next((kind for kind, types in _KINDS if issubclass(scalar_type, types)), None)


def _of_kind(kind: Kind, things: list[Any], types: set[type]) -> Data:
    if kind == "logical":
        return np.array(things, bool)
    if kind == "text":
        return np.array(things if types == {str} else list(map(_text, things)), object)
    if kind == "number":
        return _numbers(things, types)
    return np.array([_seconds(thing) for thing in things], float)


def _text(thing: str | PurePath) -> str:
    return thing.as_posix() if isinstance(thing, PurePath) else str.__str__(thing)


def _numbers(things: list[Any], types: set[type]) -> Data:
    """Integers that a double would round stay Python's own."""
    if any(issubclass(each, complex | np.complexfloating) for each in types):
        return np.array(things, complex)
    integral = {each for each in types if issubclass(each, numbers.Integral)}
    if integral and any(abs(int(thing)) > 2**53 for thing in things if type(thing) in integral):
        return np.array([int(thing) if type(thing) in integral else float(thing) for thing in things], object)
    return np.array(things, np.int64 if integral == types else float)


def _seconds(thing: Any) -> float:
    """A time with no zone is read as UTC."""
    if isinstance(thing, np.datetime64):
        return float((thing - np.datetime64(0, "s")) / _SECOND)
    if isinstance(thing, np.timedelta64):
        return float(thing / _SECOND)
    if isinstance(thing, datetime.timedelta):
        return thing.total_seconds()
    if isinstance(thing, datetime.time):  # since midnight, as hms counts
        thing = datetime.datetime.combine(_EPOCH, thing)
    if not isinstance(thing, datetime.datetime):
        thing = datetime.datetime.combine(thing, datetime.time())
    return float(
        ((thing if thing.tzinfo else thing.replace(tzinfo=datetime.timezone.utc)) - _EPOCH).total_seconds()
    )
