"""What a value that differs was computed from, and what follows from that."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from rparity.compare.comparison import Comparison
from rparity.judging.value import Case
from rparity.pairing.outcome import Match
from rparity.result import ValueResult
from rparity.rules import Tolerance
from rparity.trace import Event, Trace
from rparity.values.model import Array, Model, loosest_part

# A smaller relative gap does not lead the report while a larger one is there.
_SLIGHT = 1e-6
_MOST_TRACED = 200


class Lineage:
    """Is given the values that differ, in R's order."""

    def __init__(self, r: Trace, borrowed: Iterable[Event]) -> None:
        self._r = r
        self._differing: dict[int, str] = {}
        self._agreeing = set(borrowed)
        self._suspects: set[int] = set()  # computed, not known to agree, and behind a value that differs

    @cached_property
    def _positions(self) -> dict[Event, int]:
        return {event: position for position, event in enumerate(self._r.events)}

    def agreed(self, match: Match) -> None:
        self._agreeing.update([match.r] if match.r else [])

    def source_of(self, event: Event) -> str:
        """The latest statements behind a value."""
        sources = (
            self._r.ancestors([self._positions[event]]) if len(self._differing) < _MOST_TRACED else set()
        )
        return "\n".join(
            [event.place.source, *(self._r.events[at].place.source for at in sorted(sources)[-20:])]
        )

    def maker_of(self, event: Event) -> str:
        """The statements that gave a value its order and its labels."""
        sources = (self._r.events[at] for at in event.inputs)
        makers = (
            each
            for each in sources
            if each.name == event.name
            or each.origin.role == "code"
            or (isinstance(each.value, Array) and each.value.labels[0] is not None)
        )
        return "\n".join(each.place.source for each in (event, *makers))

    def placed(self, value: ValueResult, case: Case, match: Match, may_inherit: bool) -> ValueResult:
        assert match.r is not None
        position = self._positions[match.r]
        sources = self._r.ancestors([position]) if len(self._differing) < _MOST_TRACED else set()
        if may_inherit and (inherited := self._within_an_iteration(value, case, sources)):
            return inherited
        is_slight = _is_slight(case.comparison)
        follows = next((name for at, name in self._differing.items() if at in sources), "")
        is_independent = (
            bool(self._differing) and not follows and self._r.has_outputs and match.r.action != "asked"
        )
        suspects = {
            at for at in sources if (event := self._r.events[at]).counts and event not in self._agreeing
        }
        is_independent = is_independent and self._suspects.isdisjoint(suspects)
        if not is_slight:
            self._suspects |= suspects
            # A variable that is shown stands for its assignment too.
            same = (
                at
                for at in match.r.inputs
                if match.r.action == "shown" and self._r.events[at].name == match.r.name
            )
            self._differing |= dict.fromkeys((position, *same), value.name)
        is_traced = len(self._differing) < _MOST_TRACED
        return replace(
            value, follows=follows, is_independent=is_independent and is_traced, is_slight=is_slight
        )

    def _within_an_iteration(self, value: ValueResult, case: Case, sources: set[int]) -> ValueResult | None:
        """A gap that a model's own tolerance may explain is no difference, and no agreement either."""
        rule = case.request.rule
        models = [event for at in sorted(sources) if isinstance((event := self._r.events[at]).value, Model)]
        parts = [
            (part, event)
            for event in models
            if isinstance(event.value, Model) and (part := loosest_part(event.value))
        ]
        if not parts or rule.tolerance.rtol != Tolerance.rtol:
            return None
        part, model = max(parts, key=lambda each: each[0].rtol or 0)
        loose = replace(
            case.request, rule=replace(rule, tolerance=replace(rule.tolerance, rtol=part.rtol or 0))
        )
        if not replace(case, request=loose).comparison.agrees:
            return None
        why = (
            f"It is computed from {model.name}, which an iteration fits: right ports differ by up to "
            f"{part.rtol:g} in its {part.name}. Set rtol to say how close this value must be."
        )
        return replace(value, verdict="error", details=(*value.details, why), hints=())


def _is_slight(comparison: Comparison) -> bool:
    """Only labels differ, or only last digits."""
    if any(each.kind == "structure" for each in comparison.mismatches):
        return False
    return comparison.differs and all(
        each.pair.is_row_labels or each.largest < _SLIGHT for each in comparison.differences
    )
