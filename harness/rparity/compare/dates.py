"""The dates that label a series."""

import re

import numpy as np

from rparity.values.model import Array, Data, plain
from rparity.values.names import as_label

_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T][\d:.]+)?)?)?")
_QUARTER = re.compile(r"(\d{4}) ?Q([1-4])")
_DAYS_IN_PERIOD = {52: 7, 53: 7, 365: 1, 366: 1}  # by frequency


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
    frequency = max(frequency, 1)
    ours = r * frequency
    if (dates := as_dates(python)) is None:
        if python.dtype == object or not (np.abs(python - 2000) < 1000).all():
            return None
        theirs = python * frequency
    elif 12 % frequency == 0:
        theirs = np.floor((dates.astype("M8[M]").astype(float) + 1970 * 12) * frequency / 12)
    elif days := _DAYS_IN_PERIOD.get(int(frequency)):
        theirs = _counted_on(ours[0], dates, frequency, days)
    else:
        return None
    return _spelt(ours, frequency), _spelt(theirs, frequency)


def _counted_on(start: float, dates: Data, frequency: float, days: int) -> Data:
    """A ts of weeks or days drifts from the calendar, so only its first date is placed in its year."""
    year, day_numbers = dates[0].astype("M8[Y]"), dates.astype("M8[D]").astype(float)
    day_of_year = day_numbers[0] - year.astype("M8[D]").astype(float)
    late = (year.astype(float) + 1970) * frequency + (day_of_year + 0.5) / days - start
    counts: Data = start + np.floor(late) + np.round((day_numbers - day_numbers[0]) / days)
    return counts


def _spelt(counts: Data, frequency: float) -> Array:
    years, within = np.divmod(np.nan_to_num(np.floor(counts + 0.499)), frequency)
    form = {1: "{}", 4: "{} Q{}", 12: "{}-{:0>2}"}.get(int(frequency), "{}, period {}")
    texts = [
        form.format(as_label(year), int(at) + 1) for year, at in zip(years.tolist(), within, strict=True)
    ]
    return plain("text", np.array(texts, object))
