"""How each side ran, and where its values came from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rparity.pairing.results import shown_variables
from rparity.result import Shown, Side, ValueResult
from rparity.trace import Event, Trace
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


def told_apart(value: ValueResult) -> ValueResult:
    """Two numbers that fail get the digits that show it, where the usual ten are the same."""
    r, python = value.r, value.python
    if (
        value.verdict != "fail"
        or r.text != python.text
        or r.number is None
        or python.number in (None, r.number)
    ):
        return value
    pairs = ((f"{r.number:.{digits}g}", f"{python.number:.{digits}g}") for digits in range(11, 18))
    texts = next((pair for pair in pairs if pair[0] != pair[1]), (str(r.number), str(python.number)))
    return replace(value, r=replace(r, text=texts[0]), python=replace(python, text=texts[1]))


def shown_values(trace: Trace, observations: Iterable[tuple[str, Event]]) -> dict[str, Shown]:
    """Each value is charged the statements since the one before it, so that the two sides' times line up."""
    shown = {}
    charged = 0
    # A variable that is shown came from its assignment.
    made = {
        trace.events[output]: trace.events[assignment]
        for output, assignment in shown_variables(trace).items()
    }
    for name, seen in sorted(observations, key=lambda each: made.get(each[1], each[1]).origin.step):
        origin, place = made.get(seen, seen).origin, made.get(seen, seen).place
        seconds = sum(step.seconds for step in trace.steps[charged : origin.step + 1])
        charged = origin.step + 1
        shown[name] = Shown(
            describe(seen.value),
            single_number(seen.value),
            place.line,
            place.source,
            seconds,
            str(place),
        )
    return shown
