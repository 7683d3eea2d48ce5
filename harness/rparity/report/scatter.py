"""Lays out R's numbers against Python's for the HTML template to draw.

A report holds dozens of these plots. As two SVG paths each, they cost a few kilobytes and no time.
"""

import math
from typing import NamedTuple

from rparity.report import wording
from rparity.result import Points

SIDE = 200  # of the square, in the SVG's units


class Scatter(NamedTuple):
    agreeing: str  # path data: a stroke of no length for each point, which a round cap makes a dot
    differing: str
    low: str  # both axes run from low to high
    high: str
    caption: str


def lay_out(points: Points) -> Scatter:
    finite = [
        (r, python, differs)
        for r, python, differs in zip(points.r, points.python, points.differs, strict=True)
        if math.isfinite(r) and math.isfinite(python)
    ]
    numbers = [number for r, python, _ in finite for number in (r, python)]
    low, high = min(numbers, default=0.0), max(numbers, default=0.0)
    dots: dict[bool, dict[str, None]] = {False: {}, True: {}}
    for r, python, differs in finite:
        dots[differs][f"M{_position(r, low, high)} {SIDE - _position(python, low, high)}h0"] = None
    limits = _limits(low, high) if finite else ("", "")
    return Scatter("".join(dots[False]), "".join(dots[True]), *limits, _caption(points, len(finite)))


def _position(number: float, low: float, high: float) -> int:
    span = high / 2 - low / 2  # halved, since the whole may overflow
    return round((number / 2 - low / 2) / span * SIDE) if span else SIDE // 2


def _limits(low: float, high: float) -> tuple[str, str]:
    """With just enough digits to tell the two apart."""
    digits = next((digits for digits in range(4, 18) if f"{low:.{digits}g}" != f"{high:.{digits}g}"), 4)
    return f"{low:.{digits}g}", f"{high:.{digits}g}"


def _caption(points: Points, drawn: int) -> str:
    sampled = len(points.r)
    parts = [wording.counted(points.total, "number")]
    if sampled < points.total:
        parts[0] = f"{sampled:,} of {parts[0]}"
    if any(points.differs):
        parts.append(f"{sum(points.differs):,} of them different")
    if drawn < sampled:
        parts.append(f"{sampled - drawn:,} missing or infinite and not drawn")
    return ", ".join(parts)
