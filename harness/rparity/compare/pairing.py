"""Chooses which values of two traces are compared, and says why the others are not."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from rparity.config.model import Experiment
from rparity.config.table import nearest
from rparity.result import NotCompared
from rparity.rules import Request, Selector
from rparity.trace import Observation, Trace
from rparity.values.model import Opaque, Value, leaves
from rparity.values.names import match_names, python_name

BORROWED = "borrowed from R"


@dataclass(frozen=True)
class Pairing:
    requests: tuple[Request, ...]  # in the order that R assigns them
    left_out: tuple[NotCompared, ...]
    last: tuple[str, ...] = ()  # with pairing by name, what must be among the values compared
    ends_with: str | None = None  # a later variable of R's that is not data, such as a fitted model


def pair_values(experiment: Experiment, r: Trace, python: Trace) -> Pairing:
    borrowed = {python_name(name) for name in experiment.use_r}
    pairing = (
        _as_asked(experiment, r, borrowed)
        if experiment.requests
        else _by_name(experiment, r, python, borrowed)
    )
    up_to = {python_name(name): kinds for name, kinds in experiment.up_to.items()}

    def with_up_to(request: Request) -> Request:
        kinds = request.rule.up_to | up_to.get(python_name(request.name), frozenset())
        return replace(request, rule=replace(request.rule, up_to=kinds))

    return replace(pairing, requests=tuple(map(with_up_to, pairing.requests)))


def find_key(trace: Trace, selector: Selector) -> str | None:
    """The trace's own spelling of what a selector asks for."""
    if selector.key in trace.observations:
        return selector.key
    spelled = [key for key in trace.observations if python_name(key) == python_name(selector.key)]
    return spelled[0] if len(spelled) == 1 else None


def why_absent(trace: Trace, selector: Selector, side: str) -> str:
    if selector.assignment is not None and (key := find_key(trace, Selector(selector.text))):
        count = trace.observations[key].origin.assignments
        return f"{side} has {count} top-level statement(s) that assign {key}, not {selector.assignment}."
    names = [name for name, seen in trace.observations.items() if seen.origin.role != "code"]
    return f"{side} has no top-level variable {selector.text}. {nearest(selector.text, names[-200:])}"


def unreadable(r: Trace, selectors: Iterable[Selector]) -> Iterator[str]:
    """Why R's trace cannot answer these selectors."""
    for selector in selectors:
        if (key := find_key(r, selector)) is None:
            yield why_absent(r, selector, "R")
        elif opaque := next(
            (leaf for leaf in leaves(r.observations[key].value) if isinstance(leaf, Opaque)), None
        ):
            yield f"R's {key} is, or holds, {opaque.why}."


def _as_asked(experiment: Experiment, r: Trace, borrowed: Collection[str]) -> Pairing:
    keys = {request.name: find_key(r, request.r) for request in experiment.requests}
    position = {key: (seen.origin.step, at) for at, (key, seen) in enumerate(r.observations.items())}
    ordered = sorted(
        experiment.requests, key=lambda each: position.get(keys[each.name] or "", (len(r.steps), 0))
    )
    left_out = [NotCompared(each.name, BORROWED) for each in ordered if experiment.borrows(each)]
    left_out += [
        NotCompared(name, BORROWED if python_name(name) in borrowed else "not asked for")
        for name, seen in r.observations.items()
        if name not in keys.values() and seen.origin.role not in ("code", "counter")
    ]
    return Pairing(tuple(each for each in ordered if not experiment.borrows(each)), tuple(left_out))


def _by_name(experiment: Experiment, r: Trace, python: Trace, borrowed: Collection[str]) -> Pairing:
    ours, theirs = (
        [name for name, seen in trace.observations.items() if seen.origin.role not in ("code", "counter")]
        for trace in (r, python)
    )
    partners = {ours[at]: theirs[there] for at, there in match_names(ours, theirs).items()}
    unpaired = {name.lower().replace("_", ""): name for name in theirs if name not in partners.values()}
    requests, left_out = [], []
    for name in ours:
        partner = partners.get(name)
        if why := _why_not(name, r.observations[name], partner is not None, borrowed):
            alike = unpaired.get(python_name(name).lower().replace("_", "")) if partner is None else None
            left_out.append(NotCompared(name, f"{why}; the port has {alike}" if alike else why))
        else:
            requests.append(Request(name, Selector(name), Selector(partners[name]), experiment.rule))
    paired = set(partners.values())
    left_out += [NotCompared(name, "only in Python") for name in theirs if name not in paired]
    left_out += dict.fromkeys([*_never_compared(r.observations), *_never_compared(python.observations)])
    comparable = [name for name in ours if _has_data(r.observations[name].value)]
    ends_with = ours[-1] if ours and ours[-1:] != comparable[-1:] else None
    return Pairing(tuple(requests), tuple(left_out), _last(comparable, r), ends_with)


def _last(names: list[str], r: Trace) -> tuple[str, ...]:
    """Where a call such as source() assigned the last one, any of its variables may be the last."""
    if not names or not (origin := r.observations[names[-1]].origin).indirect:
        return tuple(names[-1:])
    return tuple(name for name in names if r.observations[name].origin.step == origin.step)


def _why_not(name: str, r: Observation, has_partner: bool, borrowed: Collection[str]) -> str:
    if python_name(name) in borrowed:
        return BORROWED
    if not _has_data(r.value):
        return r.value.why if isinstance(r.value, Opaque) else "an R list that holds no data"
    return "" if has_partner else "only in R"


def _never_compared(observations: Mapping[str, Observation]) -> Iterator[NotCompared]:
    reasons = {"code": "a function or module", "counter": "a loop counter"}
    for name, seen in observations.items():
        if seen.origin.role in reasons:
            yield NotCompared(name, reasons[seen.origin.role])


def _has_data(value: Value) -> bool:
    parts = list(leaves(value))
    return not parts or any(not isinstance(leaf, Opaque) or leaf.refused for leaf in parts)
