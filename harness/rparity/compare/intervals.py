"""pandas' intervals in the spelling of R's `cut`, which prints three digits of each break."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from rparity.values.model import Array

_BREAK = r"\s*(-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|[iI]nf))"
_INTERVAL = re.compile(rf"([(\[]){_BREAK},{_BREAK}([)\]])")
_DIGITS = 3
# To take in the smallest value pandas lowers the first break by this, and R widens the range by this share.
_MARGIN = 0.001


class _Interval(NamedTuple):
    opening: str
    low: Decimal
    high: Decimal
    closing: str


def is_interval(text: str) -> bool:
    return _INTERVAL.fullmatch(text) is not None


def r_spellings(r: Iterable[str], python: Iterable[str]) -> dict[str, str]:
    """R's label for each of Python's that means the same interval."""
    ours, theirs = _in_order(r), _in_order(python)
    if not ours or len(ours) != len(theirs):
        return {}
    span = float(ours[-1][0].high - ours[0][0].low)
    spellings = {}
    for position, ((r_interval, r_text), (interval, text)) in enumerate(zip(ours, theirs, strict=True)):
        is_first, is_last = position == 0, position == len(ours) - 1
        takes_lowest = is_first and r_interval.opening + r_interval.closing == "[]" != interval.opening + "]"
        widened = _MARGIN * span if np.isfinite(span) else 0
        if (
            (takes_lowest or r_interval.opening == interval.opening)
            and r_interval.closing == interval.closing
            and _is_near(r_interval.low, interval.low, is_first * widened + takes_lowest * _MARGIN)
            and _is_near(r_interval.high, interval.high, is_last * widened)
        ):
            spellings[text] = r_text
    return spellings


def in_r_spelling(r: Array, python: Array) -> Array:
    ours, theirs = (each.levels or each.data.ravel()[:1].tolist() for each in (r, python))
    if not (ours and theirs and is_interval(ours[0]) and is_interval(theirs[0])):
        return python
    if r.levels is None or python.levels is None:
        ours, theirs = (each.data[~each.missing].tolist() for each in (r, python))
    spellings = r_spellings(ours, theirs)
    data = np.array([spellings.get(text, text) for text in python.data.ravel().tolist()], object)
    levels = python.levels and tuple(spellings.get(text, text) for text in python.levels)
    return replace(python, data=data.reshape(python.data.shape), levels=levels)


def _in_order(texts: Iterable[str]) -> list[tuple[_Interval, str]]:
    found = filter(None, map(_INTERVAL.fullmatch, set(texts)))
    intervals = [(_Interval(each[1], Decimal(each[2]), Decimal(each[3]), each[4]), each[0]) for each in found]
    return sorted(intervals, key=lambda each: each[0].low)


def _is_near(r: Decimal, python: Decimal, slack: float) -> bool:
    if not (r.is_finite() and python.is_finite()):
        return r == python
    digits = max(_DIGITS, len(r.as_tuple().digits))
    # Half of R's last digit, and a little more because pandas has rounded too.
    rounding = 0.55 * 10.0 ** (r.adjusted() - digits + 1) if r else 0
    return float(abs(r - python)) <= rounding + slack
