"""Hints about missing values and time zones."""

import numpy as np

from rparity.compare.comparison import Comparison
from rparity.explain.evidence import Evidence
from rparity.values.model import SECONDS_PER, Array, leaves

_HOUR = 3600


def missing_values(evidence: Evidence) -> str | None:
    differences = evidence.comparison.differences
    if not differences or evidence.comparison.mismatches:
        return None
    r_gaps, python_gaps = (
        np.concatenate([getattr(each.pair, side).gaps.ravel()[each.positions] for each in differences])
        for side in ("r", "python")
    )
    if (r_gaps & python_gaps).all():
        return "R has NaN where Python has a missing value. A float nan stands for either NaN or NA."
    if r_gaps.all():
        return (
            "R has NA or NaN where Python has a value. R propagates NA, where pandas skips it "
            "(pass skipna=False) or a comparison with nan gives False."
        )
    if not python_gaps.all():
        return None
    elements = {
        element for each in differences for element in each.pair.r.data.ravel()[each.positions].tolist()
    }
    if elements <= {"", "N/A", "n/a", "None", "null", "NULL"}:
        return (
            "pandas reads this text as missing and R does not. Pass keep_default_na=False, na_values=['NA']."
        )
    if all(each.pair.r.kind == "number" for each in differences):
        return "Python has nan or NA where R has a number. For na.rm = TRUE, use np.nanmean() and its kin."
    return None


def incomplete_rows(evidence: Evidence) -> str | None:
    sides = [
        [leaf for leaf in leaves(value) if isinstance(leaf, Array)] for value in (evidence.r, evidence.python)
    ]
    lengths = [{len(array.data) for array in arrays} for arrays in sides]
    if any(len(each) != 1 for each in lengths) or not (surplus := lengths[0].pop() - lengths[1].pop()):
        return None
    longer, shorter = sides if surplus > 0 else reversed(sides)

    def gap_counts(arrays: list[Array]) -> list[int]:
        gaps = [array.gaps.any(axis=tuple(range(1, array.data.ndim))) for array in arrays]
        return [int(each.sum()) for each in (*gaps, np.any(gaps, axis=0))]

    if gap_counts(longer).count(abs(surplus)) <= gap_counts(shorter).count(abs(surplus)):
        return None
    if surplus > 0:
        return (
            f"R has {surplus} more row(s), and as many with NA. R keeps them in group_by() (in pandas, pass "
            "dropna=False) and in d[test, ]."
        )
    return (
        f"Python has {-surplus} more row(s), and as many with nan. R's filter(), table() and sort() drop NA."
    )


def merged_gaps(comparison: Comparison) -> str | None:
    """A note for a value that passes, since the damage shows only later."""
    for pair in comparison.pairs:
        if pair.r.missing.any() and not pair.python.missing.any() and (pair.r.gaps & ~pair.r.missing).any():
            return (
                f"R's {pair.address.r} holds both NA and NaN, and Python's has nan for both. "
                "If later code tells them apart, use a masked array."
            )
    return None


def time_zone(evidence: Evidence) -> str | None:
    pairs = [difference.pair for difference in evidence.comparison.differences]
    if not pairs or any(not pair.r.kind == pair.python.kind == "time" for pair in pairs):
        return None
    shifts = []
    for pair in pairs:
        r, python = (np.where(side.missing, np.nan, side.data).ravel() for side in (pair.r, pair.python))
        shifts.append(python * SECONDS_PER[pair.python.unit] - r * SECONDS_PER[pair.r.unit])
    seconds = np.concatenate(shifts)
    seconds = np.round(seconds[np.isfinite(seconds)], 3)
    if not seconds.any() or (seconds % (_HOUR / 4)).any() or np.abs(seconds).max() > 14 * _HOUR:
        return None
    if np.abs(seconds).max() < _HOUR or (pairs[0].r.unit == "days" and (seconds == 12 * _HOUR).all()):
        return None  # no zone is so near UTC, and noon is just a time of day
    if np.ptp(seconds) not in (0, _HOUR) or np.count_nonzero(seconds) < min(2, len(seconds)):
        return None
    hours = " or ".join(f"{shift / _HOUR:+g} h" for shift in np.unique(seconds))
    zone = f", and R's are in {pairs[0].r.zone}" if pairs[0].r.zone else ""
    return f"Python is off by {hours}: a time zone. Times with no zone count as UTC{zone}."


def day_and_month(evidence: Evidence) -> str | None:
    dates: list[tuple[str, str]] = []
    for difference in evidence.comparison.differences:
        sides = difference.pair.r, difference.pair.python
        if any(side.kind != "time" for side in sides) or not np.isfinite(difference.sizes).all():
            return None
        seconds = (side.data.ravel()[difference.positions] * SECONDS_PER[side.unit] for side in sides)
        dates += zip(*(each.astype("M8[s]").astype("M8[D]").astype(str) for each in seconds), strict=True)
    if dates and all(r != python and r == f"{python[:5]}{python[8:]}-{python[5:7]}" for r, python in dates):
        return "Day and month are swapped. Give pd.to_datetime() the format."
    return None
