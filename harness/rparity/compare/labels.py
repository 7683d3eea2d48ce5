"""When two sides' labels say something that must agree, and which of Python's rows each of R's stands for."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rparity.compare.dates import as_dates, as_times, periods
from rparity.compare.intervals import is_interval, r_spellings
from rparity.values.model import Array, Data, Labels, plain
from rparity.values.names import label_texts, match_names
from rparity.values.terms import INTERCEPT, match_terms, term_key

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PERCENT = re.compile(r"(\d+(?:\.\d+)?) ?%")
_YEARS = range(1800, 2101)
_LAST_YEAR = 3000
_MOST_YEARS = 150
_MOST_KEYS = 50
_MOST_TERMS = 10_000


def spelt_alike(
    r: Labels, python: Labels, frequency: float = 0, are_terms: bool = False
) -> tuple[Array, Array] | None:
    """Both sides' labels, with Python's in R's spelling where they mean the same, if they count."""
    if r is None or python is None or len(r) != len(python) or not len(r):
        return None
    if frequency == 1 and r[0] > _LAST_YEAR and python.dtype.kind == "M":  # ts(x, start = a Date)
        return as_times(r.astype(int).astype("M8[D]")), as_times(python)
    if frequency or (_are_years(r) and python.dtype.kind == "M"):
        return periods(r, frequency or 1, python)
    if "M" in (r.dtype.kind, python.dtype.kind):
        if (ours := as_dates(r)) is not None and (theirs := as_dates(python)) is not None:
            return as_times(ours), as_times(theirs)
        if "f" in (r.dtype.kind, python.dtype.kind):
            return None
    elif python.dtype != object and r.dtype == object and all(map(_PERCENT.fullmatch, r)):
        if (shares := _shares(r, python)) is None:
            return None
        python = shares
    elif not _are_keys(r, python):
        return None
    ours, theirs = (
        each if each.dtype == object else np.array(label_texts(each), object) for each in (r, python)
    )
    return plain("text", ours), plain("text", _respelt(ours, theirs, are_terms))


def _shares(percents: Data, python: Data) -> Data | None:
    """pandas labels the quantile "25%" as 0.25."""
    if not ((python > 0) & (python < 1)).any():
        return None
    spellings = {f"{float(text.rstrip(' %')):.5g}": text for text in percents}
    return np.array([spellings.get(f"{100 * share:.5g}", f"{100 * share:g}%") for share in python], object)


def _just_count(numbers: Data) -> bool:
    return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _are_years(labels: Data) -> bool:
    return labels.dtype.kind == "f" and len(labels) <= _MOST_YEARS and all(each in _YEARS for each in labels)


def _are_keys(r: Data, python: Data) -> bool:
    """Numbers may be mere row numbers, which R and Python need not share."""
    if r.dtype == python.dtype == object:
        return True
    if r.dtype == python.dtype:
        if (python % 1 > 0).any():
            return True
        if _just_count(python):
            return False
        is_short = len(r) <= _MOST_KEYS and not _just_count(r) and (np.diff(r) > 0).all()
        return _are_years(r) or bool(is_short and (r - 1 != python).any())
    texts, numbers = (r, python) if r.dtype == object else (python, r)
    if _just_count(numbers):
        return len(texts) <= _MOST_KEYS and set(texts) == set(label_texts(numbers) or ())
    return any(map(_NUMBER.fullmatch, texts))


def _respelt(r: Data, python: Data, are_terms: bool) -> Data:
    if np.array_equal(r, python) or len(r) > _MOST_TERMS:
        return python
    if is_interval(r[0]):
        spellings = r_spellings(r, python)
        return np.array([spellings.get(text, text) for text in python], object)
    partners = match_terms(r.tolist(), python.tolist())
    if are_terms or (INTERCEPT in r and INTERCEPT in map(term_key, python)):
        spare = iter(sorted(set(range(len(r))) - set(partners.values())))
        partners = {ours: partners[ours] if ours in partners else next(spare) for ours in range(len(r))}
    if (r[-1], python[-1]) == ("Sum", "All"):  # the margins of a table
        partners[len(r) - 1] = len(r) - 1
    respelt = python.copy()
    respelt[list(partners.values())] = r[list(partners)]
    return respelt


def with_r_terms(r: Array, python: Array) -> Array:
    """Text that lists a model's terms, as a column of `broom::tidy` does."""
    if r.data.ndim > 1 or python.data.ndim > 1 or len(r.data) > _MOST_TERMS or INTERCEPT not in r.data:
        return python
    spellings = {term_key(term): term for term in r.data}
    own = set(r.data)
    respelt = [term if term in own else spellings.get(term_key(term), term) for term in python.data]
    return replace(python, data=np.array(respelt, object))


def order_by_label(r: Array, python: Array) -> Data | None:
    """Where Python has each of R's labels, if it has the same ones in another order."""
    if r.kind != "text" or np.array_equal(r.data, python.data):
        return None
    partners = match_names(r.data.tolist(), python.data.tolist())
    return np.array([partners[ours] for ours in range(len(r.data))]) if len(partners) == len(r.data) else None


def is_a_ranking(labels: Data, columns: Iterable[tuple[Array, Array]]) -> bool:
    """Whether R sorted its rows by a column's values and Python did not: then the order is a result too."""
    names = [label.casefold() for label in labels]
    numbers = [float(name) for name in names if _NUMBER.fullmatch(name)]
    if labels[0] == INTERCEPT or (
        numbers == sorted(numbers) if len(numbers) == len(names) else names == sorted(names)
    ):
        return False
    for r, python in columns:
        if r.kind == python.kind == "number" and r.data.ndim == 1 and (direction := _direction(r)):
            # Three values fall in order by chance too often to go by R's alone.
            against = (
                _direction(python) != direction
                if len(np.unique(r.data)) > 3
                else _direction(python) == -direction
            )
            if against and len(np.unique(r.data)) > 2:
                return True
    return False


def _direction(array: Array) -> int:
    steps = np.diff(array.data[~array.gaps].real.astype(float))
    return int((steps >= 0).all()) - int((steps <= 0).all())
