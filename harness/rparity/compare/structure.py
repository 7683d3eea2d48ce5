"""Walks two values together and pairs their arrays. Nothing is broadcast, recycled or truncated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.containers import Members, label_texts, members_against, stacked
from rparity.compare.findings import (
    Finding,
    Mismatch,
    Pair,
    Unjudged,
    other_keys,
    other_structure,
    other_texts,
)
from rparity.compare.models import align_models
from rparity.values.model import Array, Frame, Items, Labels, Model, Null, Opaque, Value, plain
from rparity.values.names import as_label, match_names, same_name

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def align(r: Value, python: Value, address: Address, up_to: frozenset[str]) -> Iterator[Finding]:
    return _Aligner("names" in up_to, "labels" in up_to, "row_order" in up_to).values(r, python, address)


@dataclass(frozen=True)
class _Aligner:
    ignore_names: bool
    any_labels: bool
    any_row_order: bool

    def values(self, r: Value, python: Value, address: Address) -> Iterator[Finding]:
        if isinstance(r, Opaque) or isinstance(python, Opaque):
            for side, path, value in (("R", address.r, r), ("Python", address.python, python)):
                if isinstance(value, Opaque):
                    yield Unjudged(
                        f"{side}'s {path} is {value.why}", value.refused or not isinstance(r, Opaque)
                    )
        elif isinstance(r, Model) or isinstance(python, Model):
            yield from align_models(r, python, address, self.values)
        elif isinstance(r, Null) or isinstance(python, Null):
            if not (_is_nothing(r) and _is_nothing(python)):
                yield other_structure(r, python, address)
        elif isinstance(r, Array) and isinstance(python, Array):
            yield from self._arrays(r, python, address)
        elif isinstance(r, Frame) and isinstance(python, Frame) and r.rows != python.rows:
            yield other_structure(r, python, address)
            if r.names and python.names and not self.ignore_names:
                yield from other_keys(r.names, python.names, address)
        elif (
            self.any_row_order and isinstance(r, Frame) and any(isinstance(each, Items) for each in r.columns)
        ):
            yield Unjudged(f"{address.r} has a list column, so its rows cannot be put in order", refused=True)
        elif _is_grid(r) and isinstance(python, Items) and not python.names and (array := stacked(python)):
            yield from self.values(r, array, Address(address.r, f"np.array({address.python})"))
        elif (ours := members_against(r, python)) and (theirs := members_against(python, r)):
            yield from self._members(ours, theirs, address, other_structure(r, python, address))
        else:
            yield other_structure(r, python, address)

    def _arrays(self, r: Array, python: Array, address: Address) -> Iterator[Finding]:
        if _significant(r.data.shape) != _significant(python.data.shape):
            yield other_structure(r, python, address)
            return
        # A factor can hold the class 1 only as "1".
        if "text" in (r.kind, python.kind) and (r.levels is not None or self.any_labels):
            r, python = _as_text(r), _as_text(python)
        kinds = {"number" if each.kind == "logical" else each.kind for each in (r, python)}
        if len(kinds) > 1 and not (r.gaps.all() or python.gaps.all()):
            yield other_structure(r, python, address)
            return
        yield from self._row_labels(r.labels[0], python.labels[0], address)
        for ours, theirs in zip(r.labels[1:], python.labels[1:], strict=False):
            if _are_comparable(ours, theirs):
                yield from self._names(label_texts(ours), label_texts(theirs), address)
        any_levels = self.ignore_names or self.any_labels
        if (
            r.levels is not None
            and python.levels is not None
            and r.levels != python.levels
            and not any_levels
        ):
            yield other_texts("levels", r.levels, python.levels, address)
        yield Pair(address, r, python)

    def _row_labels(self, r: Labels, python: Labels, address: Address) -> Iterator[Pair]:
        if r is None or python is None or self.ignore_names or not _are_comparable(r, python):
            return
        if len(r) == len(python):  # otherwise the columns report it
            ours, theirs = (
                each if each.dtype == object else np.array(label_texts(each), object) for each in (r, python)
            )
            yield Pair(address, plain("text", ours), plain("text", theirs), is_row_labels=True)

    def _names(
        self, r: tuple[str, ...] | None, python: tuple[str, ...] | None, address: Address
    ) -> Iterator[Mismatch]:
        if r and python and not self.ignore_names and not all(map(same_name, r, python)):
            yield other_texts("names", r, python, address)

    def _members(self, r: Members, python: Members, address: Address, unlike: Mismatch) -> Iterator[Finding]:
        partners = dict(enumerate(range(len(r.values))))
        if python.keyed and not r.positional and r.names is not None and r.names != python.names:
            matched = match_names(r.names or (), python.names or ())
            complete = len(matched) == len(r.values) == len(python.values)
            if complete or not self.ignore_names or len(r.values) != len(python.values):
                partners = matched
                yield from other_keys(r.names, python.names or (), address)
            else:  # the names that do not match pair up in order
                spare = iter(sorted(set(partners) - set(matched.values())))
                partners = {ours: matched[ours] if ours in matched else next(spare) for ours in partners}
        elif len(r.values) != len(python.values):
            yield unlike
            return
        else:
            yield from self._names(r.names, python.names, address)
        yield from self._row_labels(r.row_labels, python.row_labels, address)
        for ours, theirs in sorted(partners.items()):
            inner = address.at(r.r_path(ours), python.python_path(theirs))
            yield from self.values(r.values[ours], python.values[theirs], inner)


def _is_grid(value: Value) -> bool:
    return isinstance(value, Frame) or (isinstance(value, Array) and value.data.ndim > 1)


def _is_nothing(value: Value) -> bool:
    """None stands for NULL and for NA."""
    if isinstance(value, Array):
        return value.data.size <= 1 and bool(value.missing.all())
    return isinstance(value, Null) or (isinstance(value, Items) and not value.items)


def _significant(shape: tuple[int, ...]) -> tuple[int, ...]:
    return shape[:1] if shape[1:] == (1,) else shape


def _are_comparable(r: Labels, python: Labels) -> bool:
    """Numbers may be mere row numbers, so they count only against text that spells numbers."""
    if r is None or python is None:
        return False
    if r.dtype == python.dtype:
        return r.dtype == object or bool((python % 1 > 0).any())
    texts, numbers = (r, python) if r.dtype == object else (python, r)
    just_count = numbers[:1].tolist() in ([0], [1]) and (np.diff(numbers) == 1).all()
    return not just_count and any(map(_NUMBER.fullmatch, texts))


def _as_text(array: Array) -> Array:
    if array.kind not in ("number", "logical"):
        return array
    distinct, codes = np.unique(array.data, return_inverse=True)
    texts = np.array([as_label(each) for each in distinct.tolist()], object)
    return replace(array, kind="text", data=texts[codes].reshape(array.data.shape), missing=array.gaps)
