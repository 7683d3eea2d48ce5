"""Views one container as another, where only the storage differs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.address import r_members
from rparity.values.model import Array, Frame, Items, Labels, Value, plain
from rparity.values.names import as_label


@dataclass(frozen=True)
class Members:
    """The parts of a list, a frame or an array, and how each language reaches one."""

    values: tuple[Value, ...]
    names: tuple[str, ...] | None
    keyed: bool
    r_path: Callable[[int], str]
    python_path: Callable[[int], str]
    row_labels: Labels = None
    positional: bool = False  # a matrix's columns keep their order, even against a frame's


def label_texts(labels: Labels) -> tuple[str, ...] | None:
    return None if labels is None else tuple(map(as_label, labels.tolist()))


def members_against(value: Array | Frame | Items, other: Array | Frame | Items) -> Members | None:
    """`value` cut into the parts that match those of `other`, if there is one way to do so."""
    is_table = isinstance(other, Frame) or (isinstance(other, Items) and other.keyed)
    if isinstance(value, Frame):
        return _members(value)
    if isinstance(value, Items):
        # With no names, a list could hold a frame's rows as well as its columns; and a dict has no order.
        unnamed = not value.names and bool(value.items) and is_table
        return None if unnamed else _members(value)
    if isinstance(other, Frame) and value.data.ndim == 1:
        column = replace(value, labels=(None,))
        return Members((column,), None, False, lambda _: "", lambda _: "", value.labels[0])
    if is_table and value.data.ndim == 2:
        return replace(_columns_of(value), positional=isinstance(other, Frame))
    if isinstance(other, Frame) or len(value.data) > max(1000, 2 * len(other.items)):  # type: ignore[union-attr]
        return None
    return None if is_table and value.labels[0] is None and value.data.size else _rows_of(value, is_table)


def _members(value: Items | Frame) -> Members:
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
        replace(matrix, data=data, missing=missing, labels=(None,))
        for data, missing in zip(matrix.data.T, matrix.missing.T, strict=True)
    )
    return Members(
        columns,
        label_texts(matrix.labels[1]),
        False,
        lambda position: f"[, {position + 1}]",
        lambda position: f"[:, {position}]",
        matrix.labels[0],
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


def stacked(rows: Value) -> Array | None:
    """A list of equal rows as one array."""
    if not isinstance(rows, Items):
        return rows if isinstance(rows, Array) else None
    arrays = [array for row in rows.items if (array := stacked(row)) is not None]
    if len(arrays) != len(rows.items) or len({(array.kind, array.data.shape) for array in arrays}) != 1:
        return None
    return plain(arrays[0].kind, np.stack([a.data for a in arrays]), np.stack([a.missing for a in arrays]))
