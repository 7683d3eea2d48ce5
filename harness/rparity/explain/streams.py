"""What the two random streams say about a difference."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rparity.trace import Event, Trace
from rparity.values.model import single_number

_MEMBER = re.compile(r"\$[\w.]+\)?$")

OTHER_GENERATOR = (
    "R drew random numbers, and the port does not use R's generator, so equal seeds give other numbers. "
    "--same-draws gives the port R's very numbers. Or draw from rexact (set_seed, rnorm, sample, "
    "random_forest); or borrow R's values with --use-r; or judge over --seeds."
)
PARTED = (
    "The two generators are in different states here: the port has drawn more or fewer numbers from rexact "
    "(a draw from numpy does not count), or has another seed or sampler."
)
UNSEEDED = (
    "R drew random numbers without set.seed(), so its own result changes from run to run. "
    "--same-draws gives the port those of this run."
)
LEFT_ALONE = (
    "Some of the port's draws are not R's, so what depends on them cannot be exact. "
    "Use rexact's models; or borrow R's values with --use-r; or judge over --seeds."
)


class Checkpoint(NamedTuple):
    name: str
    r: Event
    python: Event


def have_parted(point: Checkpoint) -> bool:
    r, python = point.r.origin.stream, point.python.origin.stream
    return None not in (r, python) and r != python


def stream_hint(point: Checkpoint, python: Trace, matched_draws: set[int]) -> str | None:
    """`matched_draws` are the steps whose draws the port has reproduced or borrowed."""
    if point.r.origin.last_draw is None or point.r.origin.last_draw in matched_draws:
        return None
    # A model's setting, such as fit$ntree, does not come from its draws; and through rpy2 a port has R's own.
    is_setting = (
        isinstance(number := single_number(point.r.value), int | float)
        and number % 1 == 0
        and _MEMBER.search(point.r.place.source)
    )
    if is_setting or any("rpy2" in event.place.source for event in python.events):
        return None
    if python.served and not python.final_stream:
        return LEFT_ALONE if python.served.left_alone and not python.served.parting else None
    if have_parted(point):
        return PARTED
    if point.r.origin.stream is not None and "rexact" in python.versions:
        return None
    return UNSEEDED if point.r.origin.stream is None else OTHER_GENERATOR


def stream_remark(points: Sequence[Checkpoint], r: Trace, python: Trace, all_agree: bool) -> str | None:
    if r.final_stream is None or python.final_stream is None:
        return None
    points = [point for point in points if point.r.place.line and point.python.place.line]
    same_end = r.final_stream == python.final_stream
    parting = next((point for point in points if have_parted(point)), None)
    # A port may order its statements otherwise; that is of no interest if all is well.
    if parting is None or (same_end and all_agree):
        return f"The random streams end in {'the same state' if same_end else 'different states'}."
    earlier = [
        point.name
        for point in points[: points.index(parting)]
        if point.r.origin.stream and point.python.origin.stream
    ]
    return f"The random streams part at {parting.name}" + (
        f"; they agree at {earlier[-1]}." if earlier else "."
    )


def old_sampler_hint(r: Trace) -> str | None:
    """For R's own miss of a published number."""
    if r.sampled and r.setting.get("sampler") != "Rounding":
        return (
            "R itself misses the published number, and the script calls sample(), which changed in R 3.6. "
            'For older results use --sample-kind Rounding (sample_kind = "Rounding").'
        )
    return None
