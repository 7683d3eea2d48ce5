"""Pairs the values that the configuration lists."""

from collections.abc import Iterable, Iterator

from rparity.config.model import Experiment
from rparity.config.table import nearest
from rparity.pairing.outcome import BORROWED, NOT_ASKED_FOR, Match, Pairing
from rparity.pairing.results import find_results, names_of, shown_variables
from rparity.result import NotCompared
from rparity.rules import Request, Selector
from rparity.trace import Event, Trace
from rparity.values.model import Opaque, leaves
from rparity.values.names import python_name


def pair_listed(experiment: Experiment, r: Trace, python: Trace) -> Pairing:
    position: dict[Event | None, tuple[int, int]] = {
        event: (event.origin.step, at) for at, event in enumerate(r.events)
    }
    selected = {request.name: select(r, request.r) for request in experiment.requests}
    ordered = sorted(
        experiment.requests, key=lambda each: position.get(selected[each.name], (len(r.steps), 0))
    )
    matches = [listed_match(request, r, python) for request in ordered if not experiment.borrows(request)]
    borrowed = {python_name(name) for name in experiment.use_r}
    asked = {
        (event.name.partition(" (")[0], event.origin.assignments) for match in matches if (event := match.r)
    }
    variables = shown_variables(r)
    left_out = []
    results = {r.events[at]: r.events[variables.get(at, at)] for at in find_results(r)}
    for result, name in reversed(names_of(results).items()):
        variable = results[result]
        is_asked = variable.action == "assigned" and (variable.name, variable.origin.assignments) in asked
        if not is_asked and (result.expression, 1) not in asked:
            left_out.append(
                NotCompared(name, BORROWED if python_name(result.name) in borrowed else NOT_ASKED_FOR)
            )
    named = {each.name for each in left_out}
    others = [NotCompared(each.name, BORROWED) for each in ordered if experiment.borrows(each)]
    others += [
        NotCompared(name, BORROWED if python_name(name) in borrowed else NOT_ASKED_FOR)
        for name, event in r.observations.items()
        if event not in selected.values() and event.origin.role not in ("code", "counter")
    ]
    return Pairing(tuple(matches), tuple(left_out), tuple(each for each in others if each.name not in named))


def listed_match(request: Request, r: Trace, python: Trace) -> Match:
    sides = (("R", r, request.r), ("Python", python, request.python))
    problem = tuple(
        _why_absent(trace, selector, side) for side, trace, selector in sides if not select(trace, selector)
    )
    return Match(
        request,
        select(r, request.r),
        select(python, request.python),
        "" if problem else "list",
        problem=problem,
    )


def select(trace: Trace, selector: Selector) -> Event | None:
    if selector.key in trace.observations:
        return trace.observations[selector.key]
    spelt = [
        event for key, event in trace.observations.items() if python_name(key) == python_name(selector.key)
    ]
    return spelt[0] if len(spelt) == 1 else None


def _why_absent(trace: Trace, selector: Selector, side: str) -> str:
    if selector.assignment is not None and (event := select(trace, Selector(selector.text))):
        count = event.origin.assignments
        return (
            f"{side} has {count} top-level statement(s) that assign {event.name}, not {selector.assignment}."
        )
    names = [name for name, event in trace.observations.items() if event.origin.role != "code"]
    return f"{side} has no top-level variable {selector.text}. {nearest(selector.text, names[-200:])}"


def unreadable(r: Trace, selectors: Iterable[Selector]) -> Iterator[str]:
    """Why R's trace cannot give these values."""
    for selector in selectors:
        if (event := select(r, selector)) is None:
            yield _why_absent(r, selector, "R")
        elif opaque := next((leaf for leaf in leaves(event.value) if isinstance(leaf, Opaque)), None):
            yield f"R's {event.name} is, or holds, {opaque.why}."
