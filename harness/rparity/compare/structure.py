"""Walks two values together and pairs their arrays. Nothing is broadcast, recycled or truncated."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.arrays import ArrayAligner
from rparity.compare.containers import Members, as_matrix, members_against, stacked
from rparity.compare.findings import Finding, Mismatch, Pair, Unjudged, other_keys, other_structure
from rparity.compare.long_lists import pair_in_bulk
from rparity.compare.models import align_models
from rparity.compare.reshaping import by_terms, transposed, with_keys_as_columns
from rparity.values.model import Array, Data, Frame, Items, Model, Null, Opaque, Value
from rparity.values.terms import match_terms


def align(r: Value, python: Value, address: Address, up_to: frozenset[str]) -> Iterator[Finding]:
    return _Aligner("names" in up_to, "labels" in up_to, "row_order" in up_to, in_bulk=not up_to).values(
        r, python, address
    )


@dataclass(frozen=True)
class _Aligner(ArrayAligner):
    in_bulk: bool = False  # what the user forgives is undone item by item

    def values(self, r: Value, python: Value, address: Address) -> Iterator[Finding]:
        if isinstance(r, Opaque) or isinstance(python, Opaque):
            for side, path, value in (("R", address.r, r), ("Python", address.python, python)):
                if isinstance(value, Opaque):
                    yield Unjudged(
                        f"{side}'s {path} is {value.why}", value.refused or not isinstance(r, Opaque)
                    )
        elif isinstance(r, Model) or isinstance(python, Model):
            yield from align_models(r, python, address, self._parts, self.values)
        elif isinstance(r, Null) or isinstance(python, Null):
            if not (_is_nothing(r) and _is_nothing(python)):
                yield other_structure(r, python, address)
        elif isinstance(r, Array) and isinstance(python, Array):
            yield from self.arrays(r, python, address)
        elif self.in_bulk and (findings := pair_in_bulk(r, python, address)):
            yield from findings
        elif isinstance(r, Frame) and (keyed := with_keys_as_columns(r, python)):
            yield from self._reordered(r, *keyed, address.at(python=".reset_index()"))
        elif isinstance(r, Frame) and isinstance(python, Frame) and (terms := by_terms(r, python)):
            yield from self._reordered(r, *terms, address)
        elif isinstance(r, Array) and isinstance(python, Frame) and (matrix := as_matrix(python, like=r)):
            yield from self.arrays(r, matrix, address)
        elif isinstance(r, Frame) and isinstance(python, Frame) and r.rows != python.rows:
            yield other_structure(r, python, address)
            if r.names and python.names and not self.ignore_names:
                yield from other_keys(r.names, python.names, address)
        elif (
            self.any_row_order and isinstance(r, Frame) and any(isinstance(each, Items) for each in r.columns)
        ):
            yield Unjudged(f"{address.r} has a list column, so its rows cannot be put in order", refused=True)
        elif _is_grid(r) and isinstance(python, Items) and not python.names and (array := stacked(python)):
            yield from self.values(
                r, _lying_like(r, array), Address(address.r, f"np.array({address.python})")
            )
        elif (ours := members_against(r, python)) and (theirs := members_against(python, r)):
            yield from self._members(ours, theirs, address, other_structure(r, python, address))
            if isinstance(r, Array) and theirs.keyed and (numbers := stacked(Items(theirs.values))):
                rows = [at for _, at in sorted(match_terms(ours.names or (), theirs.names or ()).items())]
                if len(rows) == len(numbers.data):
                    yield from self.moved([numbers], np.array(rows, np.intp), address)
        else:
            yield other_structure(r, python, address)

    def _parts(self, r: Value, python: Value, address: Address) -> Iterator[Finding]:
        return replace(self, are_terms=True).values(r, python, address)

    def _reordered(self, r: Frame, python: Frame, rows: Data | None, address: Address) -> Iterator[Finding]:
        yield from self.moved(python.columns, rows, address)
        for finding in self.values(r, python, address):
            yield replace(finding, python_rows=rows) if isinstance(finding, Pair) else finding

    def _members(self, r: Members, python: Members, address: Address, unlike: Mismatch) -> Iterator[Finding]:
        partners = dict(enumerate(range(len(r.values))))
        if python.keyed and not r.positional and r.names is not None and r.names != python.names:
            matched = match_terms(r.names or (), python.names or ())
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
            yield from self.names(r.names, python.names, address)
        yield from self.row_labels(r.row_labels, python.row_labels, address, r.frequency, python.keys)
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


def _lying_like(r: Value, python: Array) -> Array:
    """A list of equally long vectors holds a matrix's rows, or else its columns."""
    is_by_column = isinstance(r, Array) and python.data.shape != r.data.shape == python.data.shape[::-1]
    return transposed(python) if is_by_column and python.data.ndim == 2 else python
