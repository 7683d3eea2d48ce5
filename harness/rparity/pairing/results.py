"""A script's results: what it shows, what it writes, and each computed value that feeds neither."""

from collections import Counter
from collections.abc import Iterable

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.rules import Rule, Tolerance
from rparity.trace import NOT_KEPT, Event, Trace
from rparity.values.display import shorten

_EXACT = Rule(Tolerance(rtol=0))


def find_results(trace: Trace) -> list[int]:
    """Their positions in the log. A variable that is shown twice is one result."""
    events = trace.events
    counting = [position for position, event in enumerate(events) if event.counts]
    if not counting:
        return _inputs_alone(trace)
    variables = shown_variables(trace)
    outputs = {variables.get(at, at): at for at in reversed(counting) if events[at].action != "assigned"}
    results = set(outputs.values())
    feeding = trace.ancestors(at for at in counting if events[at].action != "assigned")
    read = {source for position in counting for source in events[position].inputs}
    assignments = [position for position in reversed(counting) if events[position].action == "assigned"]
    # Values that only feed each other, as in an iteration, are stood for by the last of them.
    for position in sorted(assignments, key=lambda position: position in read):
        if position not in feeding:
            results.add(position)
            trace.ancestors([position], feeding)
    return sorted(results)


def _inputs_alone(trace: Trace) -> list[int]:
    """Inputs are results if the script does nothing but type them in and look at them."""
    if any(event.origin.role == "code" or event.nature == "plot" for event in trace.events):
        return []
    variables = shown_variables(trace)
    return [
        position
        for position, event in enumerate(trace.events)
        if event.nature == "input"
        and (event.is_final or (event.action == "shown" and position not in variables))
    ]


def shown_variables(trace: Trace) -> dict[int, int]:
    """For each event that shows a variable as it is, the assignment that gave that value."""
    found = {}
    latest: dict[str, int] = {}
    for position, event in enumerate(trace.events):
        if event.action == "assigned":
            latest[event.name] = position
        elif event.action == "shown" and event.name in latest and not (event.is_summary or event.is_series):
            assignment = trace.events[latest[event.name]]
            # Within one statement, the variable may have held other values on the way.
            is_plain = assignment.origin.step != event.origin.step and latest[event.name] in event.inputs
            if (is_plain and event.origin.role != "looped") or _is_same(event, assignment):
                found[position] = latest[event.name]
    return found


def _is_same(event: Event, assignment: Event) -> bool:
    if NOT_KEPT in (event.value, assignment.value):
        return False
    return compare(event.value, assignment.value, _EXACT, Address("", "")).agrees


def subject_of(event: Event) -> str:
    """What the user calls it: the variable, the file or the expression."""
    return shorten(event.expression if event.is_summary or not event.name else event.name, 80)


def names_of(events: Iterable[Event]) -> dict[Event, str]:
    """Each once. The last under a name has it plain, and earlier ones are told apart by their place."""
    names: dict[Event, str] = {}
    used = Counter[str]()
    for event in reversed(list(events)):
        name = subject_of(event)
        if used[name]:
            cell = event.place.file.partition(":")[2]
            name = f"{name} ({cell + ', ' if cell else ''}line {event.place.line})"
        used[name] += 1
        names[event] = name if used[name] == 1 else f"{name[:-1]}, {used[name] - 1} before)"
    return names
