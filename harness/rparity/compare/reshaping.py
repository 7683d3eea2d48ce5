"""Gives two values one layout, where R and pandas keep the same data in different ones."""

import re
from dataclasses import replace

import numpy as np

from rparity.compare.labels import is_a_ranking, order_by_label, spelt_alike
from rparity.values.model import SECONDS_PER, Array, Data, Frame, Value, plain
from rparity.values.names import as_label, label_texts, match_names
from rparity.values.terms import INTERCEPT

_DESCRIBED = {
    "Min.": "min",
    "1st Qu.": "25%",
    "Median": "50%",
    "Mean": "mean",
    "3rd Qu.": "75%",
    "Max.": "max",
}
_GAP_COUNT = re.compile(r"(n_?)?(na|null|miss)", re.IGNORECASE)


def as_text(array: Array) -> Array:
    """Numbers as a factor would spell them, or under haven's labels."""
    if array.kind not in ("number", "logical"):
        return array
    distinct, codes = np.unique(array.data, return_inverse=True)
    spellings = dict(array.value_labels)
    texts = np.array([spellings.get(each, as_label(each)) for each in distinct.tolist()], object)
    return replace(array, kind="text", data=texts[codes].reshape(array.data.shape), missing=array.gaps)


def transposed(matrix: Array) -> Array:
    return replace(
        matrix, data=matrix.data.T, missing=matrix.missing.T, labels=matrix.labels[::-1], keys=None
    )


def as_vector(array: Array, other: Array) -> Array:
    """A matrix of one row, against a vector."""
    if other.data.ndim != 1 or array.data.shape != (1, len(other.data)) or array.data.size == 1:
        return array
    indexer = f"{array.indexer}[0]"
    return replace(
        array, data=array.data[0], missing=array.missing[0], labels=array.labels[1:], indexer=indexer
    )


def summaries(r: Array, python: Array) -> tuple[Array, Array]:
    """The numbers that R's `summary` and pandas' `describe` share."""
    if not (shared := _described(r, python)):
        return r, python
    r, python = r.take(np.arange(len(shared))), python.take(np.array(shared))
    return r, replace(python, labels=(r.labels[0], *python.labels[1:]), indexer=f".iloc[{shared}].iloc")


def lacks_gap_count(r: Array, python: Array) -> bool:
    return 0 < len(_described(r, python)) < len(r.data)


def _described(r: Array, python: Array) -> list[int]:
    """Where Python has each number of R's summary, if that is what they are."""
    ours, theirs = (
        label_texts(each.labels[0][:20]) if each.labels[0] is not None else () for each in (r, python)
    )
    if not ours or not theirs or ours[:6] != tuple(_DESCRIBED) or not set(_DESCRIBED.values()) <= set(theirs):
        return []
    if ours[6:] not in ((), ("NA's",), ("NAs",)):
        return []
    gap_counts = [at for at, name in enumerate(theirs) if _GAP_COUNT.match(name)]
    return [*map(theirs.index, _DESCRIBED.values()), *gap_counts[: len(ours) - 6]]


def joined(keys: Frame) -> Data:
    """The levels of an index as one label for each row, as R's `interaction` gives."""
    columns = [_texts(column) for column in keys.columns if isinstance(column, Array)]
    return np.array([".".join(row) for row in zip(*columns, strict=True)], object)


def _texts(column: Array) -> list[str]:
    if column.kind == "time":
        seconds = np.nan_to_num(column.data * SECONDS_PER[column.unit])
        texts = np.array(label_texts(np.round(seconds * 1e6).astype("M8[us]")), object)
    else:
        texts = np.array([as_label(each) for each in column.data.tolist()], object)
    texts[column.gaps] = "NA"
    return list(texts)


def unstacked(r: Array, python: Array) -> Array:
    """A Series with a level of its index for each axis of R's table. A cell that it lacks is empty."""
    if python.keys is None or python.data.ndim != 1 or not 1 < len(python.keys.columns) == r.data.ndim:
        return python
    levels = [np.array(_texts(key), object) for key in python.keys.columns if isinstance(key, Array)]
    labels = [np.array(list(dict.fromkeys(level)), object) for level in levels]
    if tuple(map(len, labels)) != r.data.shape:
        return python
    for axis, (ours, theirs) in enumerate(zip(r.labels, labels, strict=True)):
        if (alike := spelt_alike(ours, theirs)) and (order := order_by_label(*alike)) is not None:
            labels[axis] = theirs[order]
    places = [dict(zip(axis, range(len(axis)), strict=True)) for axis in labels]
    cells = tuple([place[text] for text in level] for place, level in zip(places, levels, strict=True))
    if len(set(zip(*cells, strict=True))) < len(python.data):
        return python
    data = np.full(r.data.shape, "" if python.kind == "text" else 0, python.data.dtype)
    missing = np.full(r.data.shape, not r.counted)
    data[cells], missing[cells] = python.data, python.missing
    return replace(
        python, data=data, missing=missing, labels=tuple(labels), keys=None, indexer=".unstack().iloc"
    )


def with_keys_as_columns(r: Frame, python: Value) -> tuple[Frame, Data | None] | None:
    """What `reset_index` would give, if R holds pandas' index in columns; and where each of R's rows is."""
    if not r.names or not isinstance(python, Array | Frame) or (keys := _keys(python)) is None:
        return None
    matched = match_names(r.names, keys.names or ())
    if not matched and r.names[: len(keys.columns)] == tuple(
        f"Group.{at + 1}" for at in range(len(keys.columns))
    ):
        matched = {at: at for at in range(len(keys.columns))}  # as aggregate() calls keys that have no name
    if isinstance(python, Frame):
        if not matched or python.names is None or match_names([r.names[at] for at in matched], python.names):
            return None
        own, own_names = python.columns, python.names
    elif python.data.ndim == 1 and len(r.names) == len(keys.columns) + 1:
        if r.rows == 1 < len(python.data):  # a row of columns that the Series names
            return None
        # A Series does not say what its values are called, and R's own names for keys say little.
        matched = (
            matched if len(matched) == len(keys.columns) else {at: at for at in range(len(keys.columns))}
        )
        own = (replace(python, labels=(None,), keys=None),)
        own_names = tuple(name for at, name in enumerate(r.names) if at not in matched)
    else:
        return None
    columns = (*(keys.columns[at] for at in matched.values()), *own)
    table = Frame(columns, (*(r.names[at] for at in matched), *own_names), keys.rows)
    return _in_order(table, _order_by_keys(r, table, list(matched)))


def by_terms(r: Frame, python: Frame) -> tuple[Frame, Data | None] | None:
    """A table of coefficients in the order of R's terms, if Python has them in another."""
    ours, theirs = r.row_labels, python.row_labels
    if ours is None and r.columns and python.columns:
        ours, theirs = (
            each.data if isinstance(each, Array) else None for each in (r.columns[0], python.columns[0])
        )
    if ours is None or ours.dtype != object or ours.shape != (r.rows,) or INTERCEPT not in ours[:1]:
        return None
    if (
        theirs is None
        or theirs.dtype != object
        or not all(isinstance(each, Array) for each in python.columns)
    ):
        return None
    alike = spelt_alike(ours, np.array(label_texts(theirs), object))
    if alike is None or (order := order_by_label(*alike)) is None:
        return None
    labels = None if r.row_labels is None else alike[1].data[order]
    return _in_order(replace(python, row_labels=labels, keys=None), order)


def _in_order(table: Frame, order: Data | None) -> tuple[Frame, Data | None]:
    if order is None:
        return table, None
    columns = table.columns
    return replace(
        table, columns=tuple(each.take(order) for each in columns if isinstance(each, Array))
    ), order


def _keys(python: Array | Frame) -> Frame | None:
    if isinstance(python, Frame):
        return python.keys
    if python.keys is not None:
        return python.keys
    labels = python.labels[0]
    return (
        None
        if labels is None or labels.dtype != object
        else Frame((plain("text", labels),), None, len(labels))
    )


def _hold_the_same(r: Value, python: Value) -> bool:
    return isinstance(r, Array) and isinstance(python, Array) and np.array_equal(r.data, python.data)


def _order_by_keys(r: Frame, python: Frame, keys: list[int]) -> Data | None:
    columns = (*r.columns, *python.columns)
    if r.rows != python.rows or not all(isinstance(each, Array) and each.data.ndim == 1 for each in columns):
        return None
    r_keys = tuple(r.columns[at] for at in keys)
    if all(map(_hold_the_same, r_keys, python.columns)):
        return None
    ours = joined(replace(r, columns=r_keys))
    alike = spelt_alike(ours, joined(replace(python, columns=python.columns[: len(keys)])))
    partners = match_names(r.names or (), python.names or ())
    values = [(r.columns[at], python.columns[other]) for at, other in partners.items() if at not in keys]
    arrays = [(a, b) for a, b in values if isinstance(a, Array) and isinstance(b, Array)]
    return None if alike is None or is_a_ranking(ours, arrays) else order_by_label(*alike)
