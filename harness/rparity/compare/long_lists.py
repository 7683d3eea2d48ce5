"""Pairs two long lists of like items in bulk. None means that they must be walked item by item."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rparity.compare.address import Address, r_members
from rparity.compare.containers import members_of
from rparity.compare.findings import Finding, Pair, other_structure
from rparity.values.model import Array, Items, Packed, Value, plain
from rparity.values.names import match_names

Locate = Callable[[int], Address]


def pair_in_bulk(r: Value, python: Value, address: Address) -> list[Finding] | None:
    if not (isinstance(r, Items) and isinstance(r.items, Packed)):
        return None
    if isinstance(python, Array) and python.data.ndim == 2 and python.labels[0] is python.labels[1] is None:
        rows, width = python.data.shape
        flat = plain(python.kind, python.data.ravel(), python.missing.ravel())
        python = Items(Packed(flat, np.arange(1, rows + 1) * width))
    if not (isinstance(python, Items) and isinstance(python.items, Packed)):
        return None
    if len(r.items) != len(python.items) or (python.names is not None and r.names != python.names):
        return None
    ours, theirs = members_of(r), members_of(python)
    return _pairs(
        r.items, python.items, address, lambda at: address.at(ours.r_path(at), theirs.python_path(at))
    )


def _pairs(r: Packed, python: Packed, address: Address, locate: Locate) -> list[Finding] | None:
    if isinstance(r.content, Array) and isinstance(python.content, Array):
        if r.content.kind != python.content.kind:
            return None
        if len(unequal := np.flatnonzero(r.ends != python.ends)):
            first = int(unequal[0])
            return [other_structure(r[first], python[first], locate(first))]
        return [Pair(address, r.content, python.content, locate=lambda at: _element(r, python, at, locate))]
    ours, theirs = _fields(r), _fields(python)
    if ours is None or theirs is None or (partners := _partners(ours, theirs)) is None:
        return None
    r_path, python_path = r_members(ours.names if ours is r.content else None), members_of(theirs).python_path
    findings: list[Finding] = []
    for at, other in partners.items():
        inner = _within(locate, r_path(at), python_path(other))
        if (
            found := _pairs(Packed.of(ours.items[at]), Packed.of(theirs.items[other]), address, inner)
        ) is None:
            return None
        findings += found
    return findings


def _within(locate: Locate, r: str, python: str) -> Locate:
    return lambda at: locate(at).at(r, python)


def _element(r: Packed, python: Packed, position: int, locate: Locate) -> Address:
    item = int(np.searchsorted(r.ends, position, "right"))
    at = position - (int(r.ends[item - 1]) if item else 0)
    is_scalar = isinstance(python.content, Array) and python.content.indexer is None
    return locate(item) if is_scalar else locate(item).at(f"[{at + 1}]", f"[{at}]")


def _fields(packed: Packed) -> Items | None:
    """Equally long vectors are records too, with a field for each position."""
    if isinstance(packed.content, Items):
        return packed.content
    count, flat = len(packed), packed.content
    width = int(packed.ends[0])
    if not 1 < width <= count or (np.diff(packed.ends) != width).any():
        return None
    columns = (
        replace(flat, data=flat.data[at::width], missing=flat.missing[at::width], indexer=None)
        for at in range(width)
    )
    return Items(tuple(Items(Packed(column, np.arange(1, count + 1))) for column in columns), packed.names)


def _partners(r: Items, python: Items) -> dict[int, int] | None:
    if len(r.items) != len(python.items):
        return None
    if python.names is None:
        return {at: at for at in range(len(r.items))}
    matched = match_names(r.names or (), python.names)
    return matched if len(matched) == len(r.items) else None
