"""How each side ran, and where its values came from."""

from collections.abc import Iterable, Sequence

from rparity.result import Shown, Side
from rparity.trace import Observation, Trace
from rparity.values.display import describe
from rparity.values.model import single_number


def side_of(blank: Side, runs: Sequence[Trace] | None) -> Side:
    """Over seeds, the first run stands for all."""
    if not runs:
        return blank
    trace = runs[0]
    seconds = sum(step.seconds for step in trace.steps)
    return Side(
        blank.script, blank.recorded, seconds, trace.peak_bytes, trace.versions, trace.setting, trace.warnings
    )


def shown_values(trace: Trace, observations: Iterable[tuple[str, Observation]]) -> dict[str, Shown]:
    """Each value is charged the statements since the one before it, so that the two sides' times line up."""
    shown = {}
    charged = 0
    for name, seen in sorted(observations, key=lambda each: each[1].origin.step):
        origin = seen.origin
        seconds = sum(step.seconds for step in trace.steps[charged : origin.step + 1])
        charged = origin.step + 1
        shown[name] = Shown(
            describe(seen.value), single_number(seen.value), origin.line, origin.source, seconds
        )
    return shown
