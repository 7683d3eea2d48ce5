"""Views one container as another, where only the storage differs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.address import r_members
from rparity.values.model import Array, Data, Frame, Items, Labels, Packed, Value, plain
from rparity.values.names import label_texts


@dataclass(frozen=True)
class Members:
    """The parts of a list, a frame or an array, and how each language reaches one."""

    values: Sequence[Value]
    names: tuple[str, ...] | None
    keyed: bool
    r_path: Callable[[int], str]
    python_path: Callable[[int], str]
    row_labels: Labels = None
    positional: bool = False  # a matrix's columns keep their order, even against a frame's
    frequency: float = 0
    keys: Frame | None = None


def members_against(value: Array | Frame | Items, other: Array | Frame | Items) -> Members | None:
    """`value` cut into the parts that match those of `other`, if there is one way to do so."""
    is_table = isinstance(other, Frame) or (isinstance(other, Items) and other.keyed)
    if isinstance(value, Frame):
        return members_of(value)
    if isinstance(value, Items):
        # With no names, a list could hold a frame's rows as well as its columns; and a dict has no order.
        unnamed = not value.names and bool(value.items) and is_table
        return None if unnamed else members_of(value)
    if isinstance(other, Frame) and value.data.ndim == 1:
        if other.rows == 1 < len(value.data) == len(other.columns):
            elements = _rows_of(value, with_numbers=False)
            return replace(elements, keyed=elements.names is not None)
        column = replace(value, labels=(None,))
        return Members(
            (column,),
            None,
            False,
            lambda _: "",
            lambda _: "",
            value.labels[0],
            False,
            value.frequency,
            value.keys,
        )
    if is_table and value.data.ndim == 2:
        return replace(_columns_of(value), positional=isinstance(other, Frame))
    if (
        isinstance(other, Items)
        and value.data.ndim == 2
        and len(value.data) != len(other.items) == value.data.shape[1]
    ):
        return _columns_of(value)
    if isinstance(other, Frame) or len(value.data) > max(1000, 2 * len(other.items)):  # type: ignore[union-attr]
        return None
    return None if is_table and value.labels[0] is None and value.data.size else _rows_of(value, is_table)


def members_of(value: Items | Frame) -> Members:
    names = value.names
    if isinstance(value, Frame):
        keys = names or range(len(value.columns))
        return Members(
            value.columns,
            names,
            names is not None,
            r_members(names),
            lambda position: f"[{keys[position]!r}]",
            value.row_labels,
            keys=value.keys,
        )
    accessors = value.accessors
    return Members(
        value.items,
        names,
        value.keyed,
        r_members(names),
        lambda position: accessors[position] if accessors else f"[{position}]",
    )


def _columns_of(matrix: Array) -> Members:
    columns = tuple(
        replace(matrix, data=data, missing=missing, labels=(None,), frequency=0)
        for data, missing in zip(matrix.data.T, matrix.missing.T, strict=True)
    )
    return Members(
        columns,
        label_texts(matrix.labels[1]),
        False,
        lambda position: f"[, {position + 1}]",
        lambda position: f"[:, {position}]",
        matrix.labels[0],
        frequency=matrix.frequency,
    )


def _rows_of(array: Array, with_numbers: bool) -> Members:
    """The elements of a vector, or the slices of an array. Numeric labels are names only if asked for."""
    is_vector = array.data.ndim == 1
    rows = tuple(
        replace(
            array,
            data=array.data[position : position + 1] if is_vector else array.data[position],
            missing=array.missing[position : position + 1] if is_vector else array.missing[position],
            labels=(None,) if is_vector else array.labels[1:],
            indexer=None if is_vector else "",
        )
        for position in range(len(array.data))
    )
    labels = array.labels[0]
    return Members(
        rows,
        label_texts(labels) if labels is not None and (with_numbers or labels.dtype == object) else None,
        False,
        lambda position: f"[{position + 1}{', ' * (array.data.ndim - 1)}]",
        lambda position: "" if array.indexer is None else f"{array.indexer}[{position}]",
    )


def as_matrix(frame: Frame, like: Array) -> Array | None:
    """A frame of doubles or of small integers, against a labelled matrix with as many columns."""
    columns = [each for each in frame.columns if isinstance(each, Array) and each.kind == "number"]
    if like.data.shape[1:] != (len(frame.columns),) or like.labels[0] is None or not like.data.size:
        return None
    if len(columns) < len(frame.columns) or any(_would_round(each.data) for each in columns):
        return None
    data, missing = (
        np.stack(each, axis=1) for each in zip(*((c.data, c.missing) for c in columns), strict=True)
    )
    labels = (frame.row_labels, None if frame.names is None else np.array(frame.names, object))
    return Array("number", data, missing, labels, indexer=".iloc", keys=frame.keys)


def _would_round(column: Data) -> bool:
    return column.ndim > 1 or (column.dtype.kind in "iuO" and bool((abs(column) > 2**53).any()))


def stacked(rows: Value) -> Array | None:
    """A list of equal rows as one array."""
    if not isinstance(rows, Items):
        return rows if isinstance(rows, Array) else None
    if isinstance(packed := rows.items, Packed) and isinstance(flat := packed.content, Array):
        if (np.diff(packed.ends) != packed.ends[0]).any():
            return None
        shape = len(packed), int(packed.ends[0])
        return plain(flat.kind, flat.data.reshape(shape), flat.missing.reshape(shape))
    arrays = [array for row in rows.items if (array := stacked(row)) is not None]
    if len(arrays) != len(rows.items) or len({(array.kind, array.data.shape) for array in arrays}) != 1:
        return None
    return plain(arrays[0].kind, np.stack([a.data for a in arrays]), np.stack([a.missing for a in arrays]))
