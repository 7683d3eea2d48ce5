"""Turns what each statement's text says, and what running it did, into events."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, cast

from rparity.scripts.model import Script
from rparity.trace import NOT_KEPT, Event, Nature, Origin, Place
from rparity.values.display import shorten
from rparity.values.model import Opaque, Value
from rparity.workers.language import MAX_OUTPUTS, Effects, Flow, Form, Kind, OutputValue, Statement

_MOST_QUOTED_LINES = 12
TOO_MANY = Opaque(f"past the limit of {MAX_OUTPUTS:,} values shown or written", refused=True)


class _Entry(NamedTuple):
    """An event that is about to be logged, with all the flows that made it."""

    order: int
    flows: Sequence[tuple[int, Flow]]
    kind: Kind
    output: OutputValue | None = None


class EventLog:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._lines: dict[str, list[str]] = {}
        self.events: list[Event] = []
        self.current: dict[str, int] = {}  # each variable's latest assignment
        self.used: set[int] = set()  # assignments that feed a result, so that their values need no keeping
        self.assignments: Counter[str] = Counter()

    def keep(self, position: int, value: Value, is_final: bool = False) -> None:
        self.events[position] = Event(**{**vars(self.events[position]), "value": value, "is_final": is_final})

    def add(self, statement: Statement, effects: Effects, now: Origin) -> dict[str, int]:
        """Logs a statement. Gives the assignments that it replaced or removed, by name."""
        if effects.flows:
            statement = statement._replace(flows=(*effects.flows, *statement.flows))
        entries = sorted(_entries(statement, effects), key=lambda entry: entry.order)
        start = len(self.events)
        fresh = {
            entry.flows[0][1].name: (start + offset, entry.order)
            for offset, entry in enumerate(entries)
            if entry.flows[0][1].action == "assigned"
        }
        # What no flow names was read by a function that the statement called.
        indirect = set(effects.read).difference(*(flow.reads for flow in statement.flows))
        for position, entry in enumerate(entries, start):
            inputs = {self.current[name] for name in indirect if name in self.current}
            for order, flow in entry.flows:
                for name in flow.reads:
                    if name in effects.read and name in self.current:
                        inputs.add(self.current[name])
                    if name in fresh and (fresh[name][1] < order or flow.role == "looped"):
                        inputs.add(fresh[name][0])
            self.events.append(event := self._event(entry, tuple(sorted(inputs - {position})), now))
            if event.counts:
                self.used.update(source for source in inputs if source < start)
        replaced = {
            name: self.current.pop(name) for name in (*fresh, *effects.removed) if name in self.current
        }
        self.current |= {name: position for name, (position, _) in fresh.items()}
        return replaced

    def _event(self, entry: _Entry, inputs: tuple[int, ...], now: Origin) -> Event:
        flow = entry.flows[-1][1]
        sources = [self.events[position] for position in inputs if position < len(self.events)]
        natures = {self._nature(each, entry.kind, sources) for _, each in entry.flows}
        nature = "computed" if "computed" in natures else self._nature(flow, entry.kind, sources)
        draws = [
            step for step in (now.last_draw, *(each.origin.last_draw for each in sources)) if step is not None
        ]
        is_assignment = flow.action == "assigned"
        self.assignments[flow.name] += is_assignment
        origin = Origin(
            now.step,
            "code" if entry.kind == "code" else flow.role,
            self.assignments[flow.name] if is_assignment else 1,
            now.stream,
            max(draws, default=None),
            now.last_simulation,
        )
        place = self.place(flow.line, flow.last_line, flow.script)
        if (output := entry.output) is None:
            action = "assigned" if is_assignment else "shown"
            return Event(action, flow.name, NOT_KEPT, origin, place, inputs, nature)  # type: ignore[arg-type]
        return Event(
            "written" if flow.action == "written" else "shown",
            output.file or flow.name,
            output.value,
            origin,
            place,
            inputs,
            nature,
            flow.expression,
            is_summary=flow.manner == "summary",
            is_series=output.is_series,
            is_percent=flow.manner == "percent",
        )

    @staticmethod
    def _nature(flow: Flow, kind: Kind, sources: Iterable[Event]) -> Nature:
        form: Form = flow.form if kind in ("", "code") else cast(Nature, kind)
        if flow.action == "written" and form in ("gathered", "input", "count"):
            return "computed"
        if form not in ("gathered", "count"):
            return cast(Nature, form)
        natures = {each.nature for each in sources if each.origin.role != "code"}
        # What shows here is no plot, but numbers that came with one, such as a histogram's counts.
        is_from_plot = flow.action == "shown" and natures == {"plot"}
        if "computed" in natures or (
            form == "gathered" and (is_from_plot or (flow.role == "looped" and natures))
        ):
            return "computed"
        if form == "count":
            return "look"
        return natures.pop() if natures in ({"plot"}, {"message"}, {"housekeeping"}) else "input"

    def place(self, line: int, last_line: int, script: Script | None = None) -> Place:
        script = script or self._script
        if not line:  # a variable that the script was given
            return Place(script.label)
        if script.label not in self._lines:
            self._lines[script.label] = script.code.split("\n")
        lines = self._lines[script.label][line - 1 : last_line]
        if len(lines) > _MOST_QUOTED_LINES:
            lines[_MOST_QUOTED_LINES - 1 :] = [lines[0][: -len(lines[0].lstrip())] + "  ..."]
        source = "\n".join(shorten(each.rstrip(), 200) for each in lines)
        first = script.position(line)
        file = first.within(script.label).rpartition(":")[0]
        dedented = textwrap.dedent(source) if len(lines) > 1 else source.lstrip()
        return Place(file, first.line, first.line + last_line - line, dedented)


def helper_label(path: Path, script: Script) -> str:
    """The name in messages of a file that the script sources or imports."""
    beside = os.path.relpath(path.resolve(), script.path.parent.resolve())
    return Path(os.path.normpath(Path(script.label).parent / beside)).as_posix()


def _entries(statement: Statement, effects: Effects) -> Iterable[_Entry]:
    flows = list(enumerate(statement.flows))
    assigning: dict[str, list[tuple[int, Flow]]] = {}
    for order, flow in flows:
        if flow.action == "assigned":
            assigning.setdefault(flow.name, []).append((order, flow))
    # What a function assigns or shows may come from anything that the statement computes with.
    reads = tuple(
        name for flow in statement.flows if flow.form not in ("look", "plot") for name in flow.reads
    )
    for name, kind in effects.assigned.items():
        if name in assigning:
            yield _Entry(assigning[name][-1][0], assigning[name], kind)
        else:
            is_read = all(flow.form == "input" for flow in statement.flows) and bool(flows)  # as by load()
            form: Form = "input" if is_read else "computed"
            yield _Entry(
                -1, [(-1, Flow("assigned", name, statement.line, statement.last_line, reads, form))], kind
            )
    orders = {id(flow): order for order, flow in flows} if effects.outputs else {}
    # What a function shows comes before whatever the statement itself shows after it.
    own_orders = (orders.get(id(output.flow), len(flows)) for output in reversed(effects.outputs))
    for output, latest in zip(effects.outputs, list(accumulate(own_orders, min))[::-1], strict=True):
        if (at := orders.get(id(output.flow))) is not None:
            yield _Entry(at, [(at, output.flow)], output.kind, output)
        else:
            # Its function's own variables are out of sight, so nothing shows that it is a mere input.
            form = "computed" if output.flow.form in ("gathered", "count") else output.flow.form
            flow = output.flow._replace(reads=reads, form=form, role="value")
            yield _Entry(latest, [(len(flows), flow)], output.kind, output)
    if not effects.outputs and not effects.assigned:
        # A script that plots, or calls a function for its effect, does more than type in values.
        for order, flow in flows:
            if flow.action in ("dropped", "shown") and flow.form in ("plot", "computed"):
                yield _Entry(order, [(order, flow._replace(action="dropped", name="", form="plot"))], "")
                break
