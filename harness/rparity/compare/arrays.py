"""Pairs two arrays: their shapes, kinds, labels and levels, and then their elements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.doubts import about_labels, about_order
from rparity.compare.findings import Doubt, Finding, Mismatch, Pair, other_structure, other_texts
from rparity.compare.intervals import in_r_spelling
from rparity.compare.labels import is_a_ranking, order_by_label, spelt_alike, with_r_terms
from rparity.compare.reshaping import (
    as_text,
    as_vector,
    joined,
    lacks_gap_count,
    summaries,
    transposed,
    unstacked,
)
from rparity.values.model import Array, Data, Frame, Labels, Value
from rparity.values.names import same_name
from rparity.values.terms import INTERCEPT

# The columns of predict() with an interval, and of statsmodels' summary_frame().
_PREDICTION = ("fit", "lwr", "upr")
_PREDICTION_SPELLINGS = [("mean", f"{kind}_ci_lower", f"{kind}_ci_upper") for kind in ("mean", "obs")]


@dataclass(frozen=True)
class ArrayAligner:
    ignore_names: bool
    any_labels: bool
    any_row_order: bool
    are_terms: bool = False  # inside a model, where labels that find no partner pair by position

    def arrays(self, r: Array, python: Array, address: Address) -> Iterator[Finding]:
        if lacks_gap_count(r, python):
            remedy = """Add it, as in summary["NA's"] = x.isna().sum()"""
            yield Doubt(f"{address}: R's summary counts the missing values, and Python's does not. {remedy}")
        r, python = summaries(as_vector(r, python), unstacked(r, as_vector(python, r)))
        if _significant(r.data.shape) != _significant(python.data.shape):
            yield other_structure(r, python, address)
            return
        # A factor can hold the class 1 only as "1".
        if "text" in (r.kind, python.kind) and (r.levels is not None or r.value_labels or self.any_labels):
            r, python = as_text(r), as_text(python)
        kinds = {"number" if each.kind == "logical" else each.kind for each in (r, python)}
        if len(kinds) > 1 and not (r.gaps.all() or python.gaps.all()):
            yield other_structure(r, python, address)
            return
        if kinds == {"text"}:
            python = with_r_terms(r, in_r_spelling(r, python))
        python, rows = self.in_r_order(r, python)
        yield from self.moved([python], rows, address)
        yield from self.row_labels(r.labels[0], python.labels[0], address, r.frequency, python.keys)
        for ours, theirs in zip(r.labels[1:], python.labels[1:], strict=False):
            if (alike := spelt_alike(ours, theirs, are_terms=self.are_terms)) and alike[0].kind == "text":
                yield from self.names(tuple(alike[0].data), tuple(alike[1].data), address)
        yield from self._levels(r, python, address)
        yield Pair(address, r, python, python_rows=rows)

    def moved(self, python: Sequence[Value], rows: Data | None, address: Address) -> Iterator[Doubt]:
        if rows is not None and not self.any_row_order and not self.are_terms:
            yield from about_order(python, rows, address)

    def in_r_order(self, r: Array, python: Array) -> tuple[Array, Data | None]:
        """Aligns by label a vector, a table, and a matrix of terms or with the same labels on both axes."""
        if r.frequency or r.data.ndim > 2:
            return python, None
        if r.data.ndim == python.data.ndim == 2:
            is_square = r.labels[0] is not None and np.array_equal(r.labels[0], r.labels[1])  # type: ignore[arg-type]
            if r.counted or is_square:
                python = transposed(self._by_row_label(transposed(r), transposed(python))[0])
            elif not (self.are_terms or (r.labels[0] is not None and INTERCEPT in r.labels[0].tolist())):
                return python, None
        return self._by_row_label(r, python)

    def _by_row_label(self, r: Array, python: Array) -> tuple[Array, Data | None]:
        labels = _row_labels(r.labels[0], python.labels[0], python.keys)
        alike = spelt_alike(r.labels[0], labels, are_terms=self.are_terms)
        if alike is None or (order := order_by_label(*alike)) is None:
            return python, None
        if not self.are_terms and is_a_ranking(alike[0].data, [(r, python)]):
            return python, None
        return replace(python, labels=(alike[1].data, *python.labels[1:])).take(order), order

    def row_labels(
        self, r: Labels, python: Labels, address: Address, frequency: float = 0, keys: Frame | None = None
    ) -> Iterator[Pair | Doubt]:
        if self.ignore_names and not self.any_row_order:
            return
        if alike := spelt_alike(r, _row_labels(r, python, keys), frequency, self.are_terms):
            yield Pair(address, *(_shared(*alike) if self.ignore_names else alike), is_row_labels=True)
        elif not self.ignore_names:
            yield from about_labels(r, python, frequency, address)

    def names(
        self, r: tuple[str, ...] | None, python: tuple[str, ...] | None, address: Address
    ) -> Iterator[Mismatch]:
        if r == _PREDICTION and python in _PREDICTION_SPELLINGS:
            return
        if r and python and not self.ignore_names and not all(map(same_name, r, python)):
            yield other_texts("names", r, python, address)

    def _levels(self, r: Array, python: Array, address: Address) -> Iterator[Mismatch]:
        if r.levels is None or python.levels is None or self.ignore_names or self.any_labels:
            return
        if r.levels != python.levels:
            yield other_texts("levels", r.levels, python.levels, address)
        elif r.ordered and python.ordered is False:
            text = f"{address}: R's factor is ordered, and Python's Categorical is not. Pass ordered=True"
            yield Mismatch("levels", text)


def _significant(shape: tuple[int, ...]) -> tuple[int, ...]:
    return shape[:1] if shape[1:] == (1,) else shape


def _row_labels(r: Labels, python: Labels, keys: Frame | None) -> Labels:
    """A MultiIndex is spelt out only against R's text."""
    if python is None and keys is not None and r is not None and r.dtype == object:
        return joined(keys)
    return python


def _shared(r: Array, python: Array) -> tuple[Array, Array]:
    """Names are forgiven, but a label that both sides have still says which row is which."""
    both = set(r.data.tolist()) & set(python.data.tolist())
    ours, theirs = (
        replace(each, missing=np.array([label not in both for label in each.data.tolist()]))
        for each in (r, python)
    )
    return ours, theirs
