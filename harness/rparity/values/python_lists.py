"""A long list of like vectors or records, converted in bulk."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from rparity.values.model import LONG_LIST, Items, Packed
from rparity.values.python_arrays import from_numpy, from_scalars

_DEEPEST = 10


def pack(things: list[Any], spend: Callable[[int], None], depth: int = 0) -> Packed | None:
    """None if the items are not alike. `spend` is told how many elements are about to be converted."""
    types, ones = set(map(type, things)), np.arange(1, len(things) + 1)
    if not types <= {list, tuple, dict, np.ndarray}:
        # None is NULL in a list, and NA in a vector.
        scalars = None if type(None) in types else from_scalars(things)
        return None if scalars is None else Packed(replace(scalars, indexer=None), ones)
    if types == {np.ndarray}:
        if {(each.ndim, each.dtype) for each in things} != {(1, things[0].dtype)}:
            return None
    elif depth > _DEEPEST or (types != {dict} and not types <= {list, tuple}):
        return None
    ends = np.fromiter(map(len, things), np.int64, len(things)).cumsum()
    spend(int(ends[-1]))
    if types != {dict}:
        is_numpy = types == {np.ndarray}
        flat = (
            from_numpy(np.concatenate(things))
            if is_numpy
            else from_scalars(list(chain.from_iterable(things)))
        )
        if flat is not None:
            return Packed(flat, ends)
    if not 0 < ends[0] <= LONG_LIST or (ends != ones * ends[0]).any():
        return None
    record = _record(things, spend, depth)
    return None if record is None else Packed(record, ones)


def _record(things: list[Any], spend: Callable[[int], None], depth: int) -> Items | None:
    is_dict = isinstance(things[0], dict)
    keys = tuple(things[0] if is_dict else range(len(things[0])))
    if is_dict and ({tuple(each) for each in things} != {keys} or set(map(type, keys)) != {str}):
        return None
    fields = [pack([each[key] for each in things], spend, depth + 1) for key in keys]
    columns = tuple(Items(field) for field in fields if field is not None)
    if len(columns) < len(keys):
        return None
    return Items(columns, keys, True, tuple(f"[{key!r}]" for key in keys)) if is_dict else Items(columns)
