"""The dates that label a series."""

import re

import numpy as np

from rparity.values.model import Array, Data, plain
from rparity.values.names import as_label

_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T][\d:.]+)?)?)?")
_QUARTER = re.compile(r"(\d{4}) ?Q([1-4])")
_DAYS_IN_PERIOD = {52: 7, 53: 7, 365: 1, 366: 1}  # by frequency
_MOST_DRIFT = {7: 4, 1: 5}  # in weeks or days, over twenty years
_FIRST_YEAR = 1000  # a ts that starts earlier counts its cycles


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
    """The period that each side's label falls in, given R's times. None if Python's cannot be placed."""
    frequency = max(frequency, 1)
    ours = r * frequency
    if (dates := as_dates(python)) is None:
        if python.dtype == object or not ((np.abs(python - 2000) < 1000).all() or (python % 1 > 0).any()):
            return None
        if r[0] < _FIRST_YEAR and not (python % 1 > 0).any():
            return None
        theirs: Data | None = python * frequency
    elif r[0] < _FIRST_YEAR:
        return None
    elif 12 % frequency == 0:
        theirs = np.floor((dates.astype("M8[M]").astype(float) + 1970 * 12) * frequency / 12)
    else:
        theirs = _counted_on(ours, dates, frequency)
    return None if theirs is None else (_spelt(ours, frequency), _spelt(theirs, frequency))


def is_out_of_place(r: Data, frequency: float, python: Data) -> bool:
    """For labels without `periods`: whether R's ts says where it starts, and Python's may say otherwise."""
    if r[0] == 1:  # as it does by default
        return False
    if as_dates(python) is not None:
        return 12 % frequency != 0
    return bool(r[0] < _FIRST_YEAR and python.dtype != object and python[0] != round((r[0] - 1) * frequency))


def _counted_on(counts: Data, dates: Data, frequency: float) -> Data | None:
    """A ts of weeks or days drifts from the calendar, so only its first date is placed in its year."""
    if not (days := _DAYS_IN_PERIOD.get(int(frequency))) or np.isnat(dates[0]):
        return None
    day_numbers = dates.astype("M8[D]").astype(float)
    # An ISO week is counted by its Thursday, as was 1 January 1970.
    thursday = (day_numbers[0] + 3) // 7 * 7
    firsts = [day_numbers[0], thursday] if days == 7 else [day_numbers[0]]
    late = min((_periods_late(first, counts[0], frequency, days) for first in firsts), key=abs)
    # A window or a forecast has drifted already, and other calendars count weeks from the first whole one.
    if late and -_MOST_DRIFT[days] <= late <= (days == 7):
        return None
    placed: Data = counts[0] + late + np.round((day_numbers - day_numbers[0]) / days)
    return placed


def _periods_late(day_number: float, start: float, frequency: float, days: int) -> float:
    year = np.datetime64(int(day_number), "D").astype("M8[Y]")
    day_of_year = day_number - year.astype("M8[D]").astype(float)
    return float(np.floor((year.astype(float) + 1970) * frequency + (day_of_year + 0.5) / days - start))


def _spelt(counts: Data, frequency: float) -> Array:
    years, within = np.divmod(np.nan_to_num(np.floor(counts + 0.499)), frequency)
    form = {1: "{}", 4: "{} Q{}", 12: "{}-{:0>2}"}.get(int(frequency), "{}, period {}")
    texts = [
        form.format(as_label(year), int(at) + 1) for year, at in zip(years.tolist(), within, strict=True)
    ]
    return plain("text", np.array(texts, object))
