"""Gives each of R's results a partner, and says what is left over on both sides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from rparity.config.model import Experiment
from rparity.pairing.by_name import Namesakes, pair_by_file
from rparity.pairing.by_place import pair_by_place
from rparity.pairing.by_value import pair_by_value, pair_models_in_part, pair_repeated_showings
from rparity.pairing.contents import is_telling, magnitude, shape_of
from rparity.pairing.ignoring import covers, unused_entries
from rparity.pairing.listed import pair_listed
from rparity.pairing.loose_numbers import pair_loose_numbers
from rparity.pairing.names import namesakes, spelling
from rparity.pairing.outcome import BORROWED, IGNORED, By, Match, Pairing
from rparity.pairing.regrouping import pair_regrouped
from rparity.pairing.results import find_results, names_of, shown_variables, subject_of
from rparity.pairing.search import Search
from rparity.pairing.strays import strays
from rparity.result import CODE, NotCompared
from rparity.rules import Request, Rule, Selector
from rparity.trace import Event, Trace
from rparity.values.display import describe
from rparity.values.model import Model, Opaque, Value, core_of, single_number
from rparity.values.names import python_name

_NEVER_COMPARED = {"code": CODE, "counter": "a loop counter"}
_MOST_SUGGESTED = 50


def pair_values(experiment: Experiment, r: Trace, python: Trace) -> Pairing:
    if not experiment.requests:
        return _Pairer(experiment, r, python).pairing()
    pairing = pair_listed(experiment, r, python)
    requests = (
        replace(each.request, rule=_with_up_to(experiment, each.request.rule, each.request.name))
        for each in pairing.matches
    )
    return replace(
        pairing,
        matches=tuple(
            replace(match, request=request) for match, request in zip(pairing.matches, requests, strict=True)
        ),
    )


def _with_up_to(experiment: Experiment, rule: Rule, name: str) -> Rule:
    kinds = [kinds for key, kinds in experiment.up_to.items() if python_name(key) == python_name(name)]
    return replace(rule, up_to=rule.up_to.union(*kinds)) if kinds else rule


class _Pairer:
    def __init__(self, experiment: Experiment, r: Trace, python: Trace) -> None:
        self._experiment = experiment
        self._r, self._python = r, python
        self._borrowed = set(map(python_name, experiment.use_r))
        self._results = find_results(r)
        self._search = Search(r, python, self._results, self._rule_of, self._borrowed)
        self._not_compared: list[NotCompared] = []

    def _rule_of(self, event: Event) -> Rule:
        experiment, rule = self._experiment, self._experiment.rule
        if event.is_series:
            rule = replace(rule, tolerance=replace(rule.tolerance, has_noise_floor=False))
        return _with_up_to(experiment, rule, subject_of(event)) if experiment.up_to else rule

    def _is_ignored(self, event: Event) -> bool:
        return any(covers(entry, event) for entry in self._experiment.ignore)

    def pairing(self) -> Pairing:
        search, events = self._search, self._r.events
        self._find_partners()
        shared = self._shared_names()
        variables = shown_variables(self._r)
        order = sorted(
            {*self._results, *shared}, key=lambda position: (variables.get(position, position), position)
        )
        names = names_of(events[position] for position in order)
        matches, left_out = [], []
        for position in order:
            event, name = events[position], names[events[position]]
            if position in shared:
                matches.append(self._match(name, event, shared[position], "name", is_result=False))
            elif why := self._why_left_out(position):
                left_out.append(NotCompared(name, why))
            elif partner := search.partners.get(position):
                theirs = search.python[partner.positions[0]]
                theirs = theirs if partner.value is theirs.value else replace(theirs, value=partner.value)
                matches.append(self._match(name, event, theirs, partner.by))
            else:
                matches.append(
                    replace(
                        self._match(name, event, None, ""), problem=self._no_partner(position, len(matches))
                    )
                )
        only_python = []
        compared = {event.name for event in shared.values()}
        # Without R's own outputs, nothing shows which of the port's are its alone.
        is_known = self._r.has_outputs
        for position, doubt in strays(search, compared, self._experiment.rule.tolerance) if is_known else ():
            event = search.python[position]
            if doubt and not self._is_ignored(event):
                matches.append(self._stray(event, doubt, {match.request.name for match in matches}))
            else:
                only_python.append(event)
        errors = tuple(unused_entries(self._experiment.ignore, self._r, self._python))
        return Pairing(tuple(matches), tuple(left_out), tuple(self._not_compared), tuple(only_python), errors)

    def _find_partners(self) -> None:
        search = self._search
        pair_by_file(search)
        names = Namesakes(search)
        names.pair_last_values()
        names.pair_earlier_values()
        if self._experiment.seeds > 1:  # there a value is meant to vary, and says nothing
            return names.pair_leftovers()
        pair_by_value(search, search.outputs)
        pair_regrouped(search)
        pair_by_value(search, search.held)
        pair_repeated_showings(search)
        pair_loose_numbers(search)
        pair_models_in_part(search)
        names.pair_leftovers()
        return pair_by_place(search)

    def _why_left_out(self, result: int) -> str:
        event, partner = self._r.events[result], self._search.partners.get(result)
        theirs = [self._python.events[position] for position in partner.positions] if partner else []
        if self._experiment.ignore and any(map(self._is_ignored, (event, *theirs))):
            return IGNORED
        # To borrow the very answer would prove nothing.
        if python_name(event.name) in self._borrowed and not partner:
            feeding = self._r.ancestors(self._search.partners)
            return (
                BORROWED
                if not feeding.isdisjoint(at for at in event.inputs if self._r.events[at].name == event.name)
                else ""
            )
        return ""

    def _shared_names(self) -> dict[int, Event]:
        """The other variables that both sides end with, by their position in R's log."""
        search = self._search
        variables = shown_variables(self._r)
        results = {variables.get(result, result): result for result in self._results}
        ours = {event.name: at for at, event in enumerate(self._r.events) if event.is_final}
        theirs = {event.name: at for at, event in enumerate(self._python.events) if event.is_final}
        partners = namesakes(ours, theirs)
        shared = {}
        for name, position in ours.items():
            event, other = self._r.events[position], theirs.get(partners.get(name, ""))
            partner = search.partners.get(results.get(position, -1))
            if position in results and (not partner or partner.by == "name" or other is None):
                continue
            if why := self._why_not_shared(event, None if other is None else self._python.events[other]):
                self._not_compared.append(NotCompared(name, why))
            elif other is not None and position not in self._search.partners:
                shared[position] = self._python.events[other]
        serving = {
            search.variables.get(at, at) for partner in search.partners.values() for at in partner.positions
        }
        unpaired = set(theirs) - set(partners.values())
        self._not_compared += [
            NotCompared(name, _NEVER_COMPARED.get(self._python.events[at].origin.role, "only in Python"))
            for name, at in theirs.items()
            if name in unpaired and at not in serving
        ]
        return shared

    def _why_not_shared(self, r: Event, python: Event | None) -> str:
        both = [r, python] if python else [r]
        if why := next(
            (_NEVER_COMPARED[each.origin.role] for each in both if each.origin.role in _NEVER_COMPARED), ""
        ):
            return why
        if python_name(r.name) in self._borrowed:
            return BORROWED
        if any(map(self._is_ignored, both)):
            return IGNORED
        if r.nature in ("housekeeping", "plot", "message"):
            return {"housekeeping": "housekeeping", "plot": "a plot", "message": "printed text"}[r.nature]
        if python and r.origin.role == "looped" != python.origin.role and r in self._temporaries:
            return "in R, a loop's temporary"
        return "" if python else "only in R"

    @cached_property
    def _temporaries(self) -> set[Event]:
        """What only its own statement reads."""
        events = self._r.events
        later = {at for event in events for at in event.inputs if events[at].origin.step != event.origin.step}
        return {event for at, event in enumerate(events) if at not in later}

    def _match(self, name: str, r: Event, python: Event | None, by: By, is_result: bool = True) -> Match:
        selectors = (Selector(_as_code(each)) for each in (r, python or r))
        return Match(
            Request(name, next(selectors), next(selectors), self._rule_of(r)), r, python, by, is_result
        )

    def _no_partner(self, result: int, count: int) -> tuple[str, ...]:
        event = self._r.events[result]
        does = {"shown": "shows", "written": "writes"}.get(event.action, "has")
        unused = ", which feeds no other result" if does == "has" and event.counts else ""
        facts = [f"R {does} {_described(event.value)}{unused}. It has no partner in the port."]
        if python_name(event.name) in self._borrowed:
            facts.append(f"It is {BORROWED}, which proves nothing.")
        elif self._experiment.seeds > 1:
            facts.append("Over seeds, results pair only by name or by file.")
        elif count < _MOST_SUGGESTED and not isinstance(event.value, Opaque):
            facts += self._nearest(event)
        return tuple(facts)

    def _nearest(self, result: Event) -> Iterator[str]:
        search = self._search
        spare = [search.python[at] for at in (*search.outputs(), *search.held()) if search.is_free(at)]
        if namesake := next(
            (each for each in spare if result.name and spelling(each.name) == spelling(result.name)), None
        ):
            yield f"The port's {namesake.name} ({namesake.place}) is {describe(namesake.value)}."
        elif alike := [
            each
            for each in spare
            if each.nature != "label" and shape_of(each.value) == shape_of(result.value)
        ]:
            best = min(alike, key=lambda each: abs(magnitude(each.value) - magnitude(result.value)))
            yield f"The nearest is {subject_of(best)} ({best.place}), which is {describe(best.value)}."
            if search.compare(result, result.value, best.value).agrees:
                why = (
                    "comes in another order"
                    if is_telling(result.value)
                    else "has so few digits that it may by chance"
                )
                yield f"It agrees, but {why}. Give both one name."

    def _stray(self, event: Event, doubt: str, used: set[str]) -> Match:
        name = subject_of(event)
        name = f"{name} ({event.place})" if name in used else name
        does = "writes" if event.action == "written" else "shows"
        problem = (f"The port {does} {describe(event.value)}. {doubt}",)
        return Match(
            Request(name, Selector(name), Selector(name), Rule()),
            None,
            event,
            is_result=False,
            problem=problem,
        )


def _described(value: Value) -> str:
    core = core_of(value).parts if isinstance(value, Model) else ()
    numbers = [
        f"{part.name} {number:.7g}" for part in core if (number := single_number(part.value)) is not None
    ]
    return describe(value) + (f" ({', '.join(numbers)})" if numbers else "")


def _as_code(event: Event) -> str:
    """How a part of it is reached. A shown expression is quoted already, and may be long."""
    if event.action == "assigned" or event.expression == event.name:
        return event.name
    return event.expression if Selector(event.expression).is_name else "value"
