"""The dates that label a series."""

import re

import numpy as np

from rparity.values.model import Array, Data, plain
from rparity.values.names import as_label

_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T][\d:.]+)?)?)?")
_QUARTER = re.compile(r"(\d{4}) ?Q([1-4])")
_DAYS_A_YEAR = 365.25


def as_dates(labels: Data) -> Data | None:
    """Text is read if it spells dates, months, quarters or years."""
    if labels.dtype.kind == "M":
        return labels
    if labels.dtype != object:
        return None
    texts = [_QUARTER.sub(lambda found: f"{found[1]}-{3 * int(found[2]) - 2:02}", text) for text in labels]
    try:
        return np.array(texts, "M8[us]") if all(map(_DATE.fullmatch, texts)) else None
    except ValueError:  # such as "2019-20"
        return None


def as_times(dates: Data) -> Array:
    return plain("time", (dates - np.datetime64(0, "s")) / np.timedelta64(1, "s"), np.isnat(dates))


def periods(r: Data, frequency: float, python: Data) -> tuple[Array, Array] | None:
    """The period that each side's label falls in, given R's times in years. None if Python's are no dates."""
    if (dates := as_dates(python)) is not None:
        months = dates.astype("M8[M]").astype(float) + 1970 * 12
        days = dates.astype("M8[D]").astype(float) / _DAYS_A_YEAR + 1970
        theirs = np.floor(months * frequency / 12) if 12 % frequency == 0 else days * frequency
    elif python.dtype != object and (np.abs(python - 2000) < 1000).all():
        theirs = python * frequency
    else:
        return None
    ours = r * frequency
    if 12 % frequency:
        # A ts of weeks or days has no calendar: it drifts from one by more than a day each year.
        drift = 1 + (1 + r - r[0]) * 1.5 / _DAYS_A_YEAR * frequency
        theirs = np.where(np.abs(theirs - ours) <= drift, ours, theirs)
    return _spelt(ours, frequency), _spelt(theirs, frequency)


def _spelt(counts: Data, frequency: float) -> Array:
    years, within = np.divmod(np.nan_to_num(np.round(counts)), frequency)
    form = {1: "{}", 4: "{} Q{}", 12: "{}-{:0>2}"}.get(int(frequency), "{}, period {}")
    texts = [
        form.format(as_label(year), int(at) + 1) for year, at in zip(years.tolist(), within, strict=True)
    ]
    return plain("text", np.array(texts, object))
