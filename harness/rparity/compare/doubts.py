"""Where the numbers agree, and the values alone cannot tell a right port from a wrong one."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from rparity.compare.address import Address
from rparity.compare.dates import is_out_of_place
from rparity.compare.findings import Doubt
from rparity.values.display import some
from rparity.values.model import Array, Data, Labels, Value
from rparity.values.names import label_texts

_SORTS = re.compile(
    r"(?<![\w.])(sort|sort_by|order|rev|arrange|setorderv?|slice_max|slice_min)\(|\bsort *= *T"
)
_MAKES_KEYS = re.compile(
    r"(?<![\w.])(setNames|set_names|deframe|split|rowsum|tapply|table|xtabs)\(|names\(.*<-|`\d+` *="
)
_WHOLE = re.compile(r"-?\d+")
_OR_FORGIVE = "or forgive the labels with up_to names"


def about_order(python: Sequence[Value], order: Data, address: Address) -> Iterator[Doubt]:
    """Python's columns were put in this order. Rows that are tied may change places."""
    numbers = (each.data for each in python if isinstance(each, Array) and each.kind != "text")
    unmoved = [np.array_equal(each, each[order], equal_nan=each.dtype != object) for each in numbers]
    if not unmoved or not all(unmoved):
        remedy = "Sort it alike, or forgive that with up_to row_order"
        yield Doubt(f"{address}: R sorts this, and Python has it in another order. {remedy}", _SORTS)


def about_labels(r: Labels, python: Labels, frequency: float, address: Address) -> Iterator[Doubt]:
    """For labels that were not compared, because they may be mere row numbers."""
    if r is None or python is None or len(r) != len(python) or not len(r):
        return
    if frequency:
        if is_out_of_place(r, frequency, python):
            ours = f"R's ts of frequency {frequency:g} starts at {r[0]:.7g}"
            theirs = f"which may not be Python's {some(label_texts(python[:1]) or ())}"
            yield Doubt(f"{address}: {ours}, {theirs}. Check that and drop the index, {_OR_FORGIVE}")
        return
    keys, numbers = _as_numbers(r), _as_numbers(python)
    if keys is not None and numbers is not None and not np.array_equal(keys, numbers):
        first = int(np.argmax(keys != numbers))
        ours, theirs = (some(label_texts(each[first : first + 3]) or ()) for each in (r, python))
        text = f"R has the keys {ours} where Python has {theirs}. Give the port R's keys, {_OR_FORGIVE}"
        # Only a table's numeric labels are kept as text.
        yield Doubt(f"{address}: {text}", None if r.dtype == object else _MAKES_KEYS)


def _as_numbers(labels: Data) -> Data | None:
    if labels.dtype == object:
        return labels.astype(float) if all(map(_WHOLE.fullmatch, labels)) else None
    return labels if labels.dtype.kind == "f" else None
