"""A kernel's annotations, read as the numba types that it is built for."""

import itertools
import typing
from collections.abc import Callable, Iterable
from types import UnionType
from typing import Annotated, Any

import numba
import numpy as np
from numba import types

Signature = tuple[Any, ...]

_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}


def declared_signatures(function: Callable[..., Any]) -> list[Signature]:
    """One signature, or one for each combination of the members of its unions."""
    hints = typing.get_type_hints(function, include_extras=True)
    return _combinations(hint for name, hint in hints.items() if name != "return")


def _combinations(hints: Iterable[Any]) -> list[Signature]:
    return list(itertools.product(*map(_types_of, hints)))


def _types_of(hint: Any) -> list[Any]:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, UnionType):
        return [kind for member in members for kind in _types_of(member)]
    if origin is Annotated:
        return [_array_type(*members)]
    if origin is tuple:
        return [types.BaseTuple.from_types(each) for each in _combinations(members)]
    if origin is not None:
        return [_array_type(hint)]
    if hasattr(hint, "_fields"):
        fields = typing.get_type_hints(hint, include_extras=True).values()
        return [types.BaseTuple.from_types(each, hint) for each in _combinations(fields)]
    return [_SCALARS.get(hint) or numba.from_dtype(np.dtype(hint))]


def _array_type(array: Any, *details: Any) -> Any:
    def last(kind: type, default: Any) -> Any:
        return next((detail for detail in reversed(details) if isinstance(detail, kind)), default)

    # Where NDArray is a `type` alias its argument is the element, and elsewhere a dtype of that.
    element = typing.get_args(array)[-1]
    dtype = np.dtype(last(np.dtype, (*typing.get_args(element), element)[0]))
    return types.Array(numba.from_dtype(dtype), last(int, 1), last(str, "C"))


def describe(kind: Any) -> str:
    """Unlike numba's name for a type, this tells apart NamedTuples that differ only in their fields."""
    if not isinstance(kind, types.BaseTuple):
        return str(kind)
    members = ", ".join(map(describe, kind))
    if isinstance(kind, types.BaseNamedTuple):
        return f"{kind.instance_class.__module__}.{kind.instance_class.__name__}{kind.fields}({members})"
    return f"({members})"


def mismatches(given: Any, wanted: Any, name: str) -> list[str]:
    """Where a value of the given type cannot be converted to the wanted one."""
    if given == wanted:
        return []
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        fields = getattr(wanted, "fields", None)
        if len(given) == len(wanted) and getattr(given, "fields", None) == fields:
            parts = zip(given, wanted, fields or range(len(wanted)), strict=True)
            return [each for one, other, field in parts for each in mismatches(one, other, f"{name}.{field}")]
    if isinstance(given, types.Array) and isinstance(wanted, types.Array):
        is_alike = (given.dtype, given.ndim) == (wanted.dtype, wanted.ndim)
        # An array that can be written may be an output, which must not be copied.
        if is_alike and (not given.mutable or wanted.layout == "A"):
            return []
    if isinstance(given, types.Integer) and wanted in (types.int64, types.float64):
        return []
    return [f"{name} is {given}, not {wanted}"]


def converted(value: Any, wanted: Any) -> Any:
    """A value without mismatches, as the wanted type. pandas hands out read-only arrays, which are copied."""
    if isinstance(wanted, types.BaseTuple):
        members = map(converted, value, wanted)
        return type(value)._make(members) if isinstance(wanted, types.BaseNamedTuple) else tuple(members)
    if isinstance(wanted, types.Array):
        return value if value.flags.writeable else np.array(value, order=wanted.layout)
    return wanted.cast_python_value(value)
