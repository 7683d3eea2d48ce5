"""Keeps what the taps of tapping.py see while a statement runs."""

import ast
import numbers
import os
import re
import sys
import types
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar

from rparity.trace import NOT_KEPT
from rparity.values.from_python import from_python
from rparity.values.model import Array, Frame, Value
from rparity.workers.event_log import TOO_MANY
from rparity.workers.language import MAX_OUTPUTS, Kind, OutputValue
from rparity.workers.python.flows import FlowFinder
from rparity.workers.python.forms import is_accessor
from rparity.workers.python.tapping import Site

Thing = TypeVar("Thing")

_PLOTTING = ("matplotlib", "seaborn", "plotnine", "plotly", "altair", "bokeh")
_HOUSEKEEPING = ("argparse", "_io", "io", "logging", "_csv", "pathlib")
_SINGLE = (numbers.Number, str)
_DECIMAL = re.compile(r"\d\.\d")
_READS_AS_A_MESSAGE = re.compile(r"\s|\d[.,]\d|%")


class _Copy(NamedTuple):
    """Taken at once, since the port may go on to change the object."""

    value: Value
    kind: Kind


def kind_of(thing: object) -> Kind:
    if isinstance(thing, float | int):
        return ""
    first = thing[0] if isinstance(thing, list | tuple) and thing else thing
    packages = {type(each).__module__.partition(".")[0] for each in (thing, first)}
    if not packages.isdisjoint(_PLOTTING):
        return "plot"
    if isinstance(thing, types.ModuleType) or type(thing).__module__ == "__future__" or callable(thing):
        return "code"
    return "housekeeping" if type(thing).__module__.partition(".")[0] in _HOUSEKEEPING else ""


class Taps:
    def __init__(self, finder: FlowFinder, keeps_values: bool) -> None:
        self._sites = finder.sites
        self._literals = finder.literals
        self._keeps_values = keeps_values
        self._seen: list[tuple[int, Any]] = []
        self._copies = self._count = 0
        self._files: dict[int, list[str]] = defaultdict(list)
        self._ran: set[int] = set()
        self.written: set[str] = set()  # paths, which native code may write unseen
        self.messages: dict[str, list[tuple[int, Any]]] = {}

    def tap(self, site: int, thing: Thing) -> Thing:
        if type(thing) is float or (isinstance(thing, _SINGLE) and not self.messages):
            self._seen.append((site, thing))
        elif isinstance(thing, _SINGLE):
            self._seen += (
                self.messages.get(thing, [(site, thing)]) if isinstance(thing, str) else [(site, thing)]
            )
        elif self.messages and isinstance(thing, list) and all(isinstance(each, str) for each in thing):
            self._seen += [seen for each in thing for seen in self.messages.get(each, [(site, each)])]
        elif thing is not None and self._copies <= MAX_OUTPUTS:
            self._copies += 1
            kind = kind_of(thing)
            is_wanted = self._keeps_values and not kind and self._sites[site].flow.form != "plot"
            self._seen.append((site, _Copy(from_python(thing) if is_wanted else NOT_KEPT, kind)))
        return thing

    def tap_each(self, site: int, things: Any) -> Any:
        return iter(self.tap(site, list(things))) if isinstance(things, Iterator) else self.tap(site, things)

    def select(self, site: int, option: str, setting: Thing) -> Thing:
        """What `index=False` or `columns=` leaves out of a file is not written."""
        at = next((at for at in reversed(range(len(self._seen))) if self._seen[at][0] == site), None)
        if at is not None and isinstance(copy := self._seen[at][1], _Copy):
            self._seen[at] = site, copy._replace(value=_selected(copy.value, option, setting))
        return setting

    def say(self, site: int, phrase: str, thing: Thing) -> Thing:
        self._seen.append((site, phrase))
        return thing

    def keep_all(self) -> None:
        """For trials, which show the same values again and again."""
        self._keeps_values, self._copies, self._count = True, -sys.maxsize, -sys.maxsize

    def destination(self, first: int, stop: int, target: Thing) -> Thing:
        named = target if isinstance(target, str | PurePath) else getattr(target, "name", "")
        path = str(named) if isinstance(named, str | PurePath) else ""
        self._ran.update(range(first, stop))
        if path:
            self.written.add(os.path.abspath(path))  # noqa: PTH100
        for site in range(first, stop):
            self._files[site].append(PurePath(path).name)
        return target

    def mark(self, nothing: None) -> int:
        return len(self._seen)

    def carry(self, mark: int, start: object, text: Thing) -> Thing:
        """`text` is appended to `start`. If it has no number, or reads like an identifier, it is data."""
        held = [seen for seen in self._seen[mark:] if self._sites[seen[0]].is_carried]
        self._seen[mark:] = [seen for seen in self._seen[mark:] if not self._sites[seen[0]].is_carried]
        if not isinstance(text, str) or not isinstance(start, str):
            return text
        if start in self.messages:
            self.messages[start + text] = self.messages.pop(start) + held
        elif (
            _READS_AS_A_MESSAGE.search(start + text)
            and not _DECIMAL.search(start)
            and not all(isinstance(thing, str) for _, thing in held)
        ):
            self.messages[start + text] = held
        return text

    def take(self, variables: Mapping[str, Any]) -> Iterator[OutputValue]:
        by_site: dict[int, list[tuple[int, Any]]] = defaultdict(list)
        for order, (site, thing) in enumerate(self._seen):
            by_site[site].append((order, thing))
        found = [each for site, seen in by_site.items() for each in self._outputs(site, seen, variables)]
        self._seen = []
        self._files.clear()
        for _, output in sorted(found, key=lambda each: each[0]):
            self._count += 1
            if self._count <= MAX_OUTPUTS:
                yield output
            elif self._count == MAX_OUTPUTS + 1:
                yield OutputValue(output.flow._replace(form="computed", name=""), TOO_MANY)

    def _outputs(
        self, number: int, seen: list[tuple[int, Any]], variables: Mapping[str, Any]
    ) -> Iterator[tuple[int, OutputValue]]:
        site, files = self._sites[number], self._files.get(number) or [""]
        things = [thing for _, thing in seen]
        if len(seen) > 1 and len(set(files)) == 1 and _Copy not in set(map(type, things)):
            series = from_python(things)
            if isinstance(series, Array):
                yield (
                    seen[0][0],
                    OutputValue(site.flow, series, self._text_kind(site, things), True, files[0]),
                )
                return
        for at, (order, thing) in enumerate(seen[: MAX_OUTPUTS + 1]):
            value, kind = (
                thing if isinstance(thing, _Copy) else (from_python(thing), self._text_kind(site, [thing]))
            )
            if site.described and _describes_a_frame(site.described, value, variables):
                kind = "look"
            yield (
                order,
                OutputValue(
                    site.flow,
                    value,
                    "label" if kind == "code" else kind,
                    False,
                    files[min(at, len(files) - 1)],
                ),
            )

    def _text_kind(self, site: Site, things: list[Any]) -> Kind:
        if not isinstance(things[0], str):
            return ""
        is_literal = self._literals.issuperset(things) or (
            len(things) == 1 and not re.search(r"\d", things[0])
        )
        return "label" if (site.may_be_label and is_literal) or not re.search(r"\w", "".join(things)) else ""

    def skipped_destinations(self, variables: dict[str, Any]) -> Iterator[str]:
        """The files that the port would have written, had a branch run."""
        for number, site in enumerate(self._sites):
            if (
                site.destination
                and number not in self._ran
                and not any(isinstance(each, ast.Call) for each in ast.walk(site.destination))
            ):
                try:
                    path = eval(ast.unparse(site.destination), variables)
                except Exception:  # it may name a function's own variable
                    continue
                if isinstance(path, str | Path):
                    yield str(path)


def _selected(table: Value, option: str, setting: Any) -> Value:
    if option == "columns" and setting is not None and isinstance(table, Frame) and table.names:
        kept = [table.names.index(name) for name in map(str, setting) if name in table.names]
        table = replace(
            table,
            columns=tuple(table.columns[at] for at in kept),
            names=tuple(table.names[at] for at in kept),
        )
    if option != "index" or setting is not False:
        return table
    if isinstance(table, Frame):
        return replace(table, row_labels=None, keys=None)
    return replace(table, labels=(None, *table.labels[1:]), keys=None) if isinstance(table, Array) else table


def _describes_a_frame(subject: ast.expr, summary: Value, variables: Mapping[str, Any]) -> bool:
    if not is_accessor(subject):
        return False
    root = next(each.id for each in ast.walk(subject) if isinstance(each, ast.Name))
    return isinstance(summary, Frame) or hasattr(variables.get(root), "columns")
