"""Rewrites Python's side to undo the one kind of difference that the user forgives."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rparity.compare.elements import as_numbers
from rparity.compare.findings import Pair
from rparity.values.model import SECONDS_PER, Array, Data
from rparity.values.python_arrays import from_scalars


@np.errstate(all="ignore")
def forgive(pairs: list[Pair], up_to: frozenset[str]) -> list[Pair]:
    pairs = [_signs_matched(pair) if pair.part and pair.part.any_sign else pair for pair in pairs]
    for kind, undo in (("index_base", _counted_from_one), ("sign", _signs_matched)):
        pairs = _undone(pairs, undo) if kind in up_to else pairs
    if "row_order" in up_to:
        pairs = _in_r_order(pairs, any_labels="labels" in up_to)
    return _undone(pairs, _relabelled) if "labels" in up_to else pairs


def _undone(pairs: list[Pair], undo: Callable[[Pair], Pair]) -> list[Pair]:
    """Single numbers, as in a dict, are the elements of one vector: they change together or not at all."""
    singles = [pair for pair in pairs if pair.r.data.size == 1 and _are_numbers(pair)]
    changed: dict[int, Pair] = {}
    if singles:
        r, python = _joined([pair.r for pair in singles]), _joined([pair.python for pair in singles])
        together = undo(Pair(singles[0].address, r, python)).python.data
        changed = {id(pair): _with_data(pair, together[at : at + 1]) for at, pair in enumerate(singles)}
    return [
        changed.get(id(pair)) or (pair if pair.is_row_labels or not pair.r.data.size else undo(pair))
        for pair in pairs
    ]


def _joined(arrays: list[Array]) -> Array:
    # As Python's own numbers, so that a large integer is not rounded on the way.
    joined = from_scalars([None if array.missing.item() else array.data.item() for array in arrays])
    assert joined is not None
    return joined


def _with_data(pair: Pair, data: Data) -> Pair:
    return replace(pair, python=replace(pair.python, data=data.reshape(pair.python.data.shape)))


def _are_numbers(pair: Pair) -> bool:
    return pair.r.kind == pair.python.kind == "number"


def _finite(array: Array) -> Data:
    numbers = as_numbers(array.data)
    return np.where(np.isfinite(numbers) & ~array.missing, numbers, 0).reshape(len(numbers), -1)


def _signs_matched(pair: Pair) -> Pair:
    """A whole column flips, or none of it."""
    if not _are_numbers(pair):
        return pair
    r, python = _finite(pair.r), _finite(pair.python)
    flipped = np.abs(r + python).sum(axis=0) < np.abs(r - python).sum(axis=0)
    data = pair.python.data.reshape(python.shape)
    return _with_data(pair, np.where(flipped, -(as_numbers(data) if data.dtype.kind == "u" else data), data))


def _counted_from_one(pair: Pair) -> Pair:
    """Every element moves by one, or none does."""
    if not _are_numbers(pair):
        return pair
    r, python = (_finite(array)[~array.gaps.reshape(len(array.data), -1)] for array in (pair.r, pair.python))
    are_positions = len(r) == len(python) > 0 and (python >= 0).all() and (python == np.round(python)).all()
    # Sums, so that this holds in any row order.
    if are_positions and python.max() < 2**53 and r.sum() == python.sum() + len(python):
        return _with_data(pair, as_numbers(pair.python.data) + 1)
    return pair


def _relabelled(pair: Pair) -> Pair:
    """Gives Python R's labels if both sides form the same groups. Labels that never repeat form none."""
    r, python = pair.r, pair.python
    if not (_are_labels(r) and _are_labels(python)) or not np.array_equal(
        r.gaps.ravel(), python.gaps.ravel()
    ):
        return pair
    present = ~r.gaps.ravel()
    ours, theirs = r.data.ravel()[present].tolist(), python.data.ravel()[present].tolist()
    groups = len(set(ours))
    if groups == len(set(theirs)) == len(set(zip(ours, theirs, strict=True))) and groups < len(ours):
        same = replace(
            r, data=r.data.reshape(python.data.shape), missing=r.missing.reshape(python.data.shape)
        )
        return replace(pair, python=replace(same, labels=python.labels, indexer=python.indexer))
    return pair


def _forms_groups(array: Array) -> bool:
    return _are_labels(array) and len(set(array.data.ravel().tolist())) < array.data.size


def _are_labels(array: Array) -> bool:
    if array.kind != "number":
        return array.kind in ("text", "logical")
    return bool(((numbers := _finite(array)) == np.round(numbers)).all())


def _in_r_order(pairs: list[Pair], any_labels: bool) -> list[Pair]:
    """Arrays of one length move together, so that a row stays a row."""
    tables: dict[int, list[Pair]] = defaultdict(list)
    for pair in pairs:
        # A column whose labels may differ cannot say which row is which.
        is_key = pair.is_row_labels or not (any_labels and pair.r.data.size and _forms_groups(pair.r))
        tables[len(pair.r.data)] += [pair] if is_key else []
    orders = {}
    for length, table in tables.items():
        orders[length] = np.arange(length)
        if length > 1 and (keys := _sort_keys(table)):
            r_order, python_order = (np.lexsort([key[side] for key in reversed(keys)]) for side in (0, 1))
            orders[length][r_order] = python_order
    return [_reordered(pair, orders[len(pair.r.data)]) for pair in pairs]


def _reordered(pair: Pair, order: Data) -> Pair:
    rows = order if pair.python_rows is None else pair.python_rows[order]
    return replace(pair, python=pair.python.take(order), python_rows=rows)


def _sort_keys(table: list[Pair]) -> list[tuple[Data, Data]]:
    """Exact columns come first, then coarse keys, so that noise in last digits cannot outrank a column."""
    coarse: list[tuple[Data, Data]] = []
    fine: list[tuple[Data, Data]] = []
    filled = [pair for pair in table if pair.r.data.size]
    for pair in sorted(filled, key=lambda pair: not _are_labels(pair.r)):
        if pair.r.gaps.all() or pair.python.gaps.all():
            continue
        r, python = _sortable(pair)
        fine += zip(r.T, python.T, strict=True)
        coarse += zip(r.astype(np.float32).T, python.astype(np.float32).T, strict=True)
    return coarse + fine


def _sortable(pair: Pair) -> tuple[Data, Data]:
    codes: dict[str, int] = {}

    def numbers(array: Array) -> Data:
        if array.kind == "text":
            flat = np.array(
                [codes.setdefault(text, len(codes)) for text in array.data.ravel().tolist()], float
            )
        else:
            flat = as_numbers(array.data).real.ravel() * SECONDS_PER[array.unit]
        return np.where(array.gaps.ravel(), np.nan, flat).reshape(len(array.data), -1)

    return numbers(pair.r), numbers(pair.python)
