"""Puts a tap around each value that a port shows or writes. outputs.py has the taps themselves."""

import ast
import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rparity.scripts.model import Script
from rparity.trace import Role
from rparity.workers.language import Flow, Form
from rparity.workers.python import showing
from rparity.workers.python.forms import (
    callee,
    form_of,
    is_accessor,
    is_lookup,
    loaded_names,
)

TAPS = "__rparity_taps__"


@dataclass(frozen=True)
class Site:
    """A tapped expression."""

    flow: Flow
    may_be_label: bool = False
    is_carried: bool = False  # into a text that is printed elsewhere
    described: ast.expr | None = None  # x, in x.describe()
    destination: ast.expr | None = None


@dataclass(frozen=True)
class Context:
    line: int = 1
    last_line: int = 1
    role: Role = "value"
    certain: bool = True
    is_local: bool = False
    within: str = ""  # the function
    control: tuple[str, ...] = ()  # what decides whether, and how often, this runs
    counters: frozenset[str] = frozenset()
    is_conditional: bool = False  # under an `if` that the data may decide
    is_progress: bool = False  # under one that turns reports of progress on, or paces them


class _Message(NamedTuple):
    """A text that is made here, and that counts as shown if `name` is."""

    name: str
    slot: showing.Slot
    at: Context
    is_appended: bool  # as in name += text


class Tapper:
    """Logs a statement's flows, and puts a tap on each that shows or writes."""

    def __init__(self, sites: list[Site], phrases: dict[str, None], script: Script, is_helper: bool) -> None:
        self._sites, self._phrases = sites, phrases
        self._script = script
        self._is_helper = is_helper
        self._flows: list[Flow] = []
        self._timings: set[str] = set()
        self._printed: set[str] = set()
        self._messages: list[_Message] = []

    def _output(self, output: showing.Output, at: Context) -> None:
        if output.destination is None:
            phrase = " ".join(text for slot in output.values for text in showing.literal_text(slot.get()))
            self._tap(output.values, at, "shown")
            slot = next((each for each in output.values if not isinstance(each.get(), ast.Starred)), None)
            if slot and at.is_conditional and not at.is_progress and any(map(str.isalpha, phrase)):
                self._note_phrases([phrase], at)
                self._sites.append(Site(self._add("shown", "", at, (), "label")))
                slot.put(_call("say", slot.get(), len(self._sites) - 1, ast.Constant(phrase)))
            return
        first, target = len(self._sites), output.destination.get()
        self._tap(output.values, at, "written", destination=copy.deepcopy(target))
        for option, slot in output.selection:
            slot.put(_call("select", slot.get(), first, ast.Constant(option)))
        output.destination.put(_call("destination", target, first, len(self._sites)))

    def _tap(
        self,
        slots: Sequence[showing.Slot],
        at: Context,
        action: Literal["shown", "written"],
        destination: ast.expr | None = None,
        is_carried: bool = False,
    ) -> None:
        is_bare = any(isinstance(slot.node, ast.Expr) for slot in slots)
        has_company = len(slots) > 1 or any(showing.is_text(slot.get()) for slot in slots)

        def tapped(leaf: ast.expr, manner: showing.Manner) -> ast.expr:
            described = (
                leaf.func.value
                if isinstance(leaf, ast.Call)
                and callee(leaf) == "describe"
                and isinstance(leaf.func, ast.Attribute)
                else None
            )
            subject, reads = described or leaf, loaded_names(leaf)
            form = form_of(leaf, self._timings, action == "shown", has_company)
            if form == "plot" and not is_bare:  # whatever its name, what is handed to print() is no drawing
                form = "computed"
            if (
                form == "computed"
                and is_accessor(leaf)
                and not isinstance(leaf, ast.Attribute)
                and not at.is_local
            ):
                form = "gathered"
            if _is_typed_number(leaf):
                form = "input"
            if has_company and _is_counter(leaf, at):
                form = "label"
            if words := showing.alternatives(leaf):
                form = "label"
                self._note_phrases(() if is_carried or destination else words, at)
            is_named = isinstance(subject, ast.Name) and not at.is_local and action == "shown"
            name = subject.id if is_named and isinstance(subject, ast.Name) else ""
            flow = self._add(
                action, name, at, reads, form, ast.unparse(leaf)[:200], "summary" if described else manner
            )
            self._printed.update(reads, at.control)
            may_be_label = not reads or (has_company and is_lookup(leaf))
            self._sites.append(Site(flow, may_be_label, is_carried, described, destination))
            return _call(
                "tap_each" if showing.is_iterator(leaf) and not is_bare else "tap",
                leaf,
                len(self._sites) - 1,
            )

        for slot in slots:
            is_number = action == "shown" and _is_typed_number(slot.get())
            slot.put(tapped(slot.get(), "") if is_number else showing.map_leaves(slot.get(), tapped))

    def _note_message(self, name: str, slot: showing.Slot, at: Context, is_appended: bool = False) -> None:
        match text := slot.get():
            case ast.ListComp():
                self._note_message(name, showing.Slot(text, "elt"), at)
            case ast.List(lines):
                for position in range(len(lines)):
                    self._note_message(name, showing.Slot(text, "elts", position), at)
            case _ if showing.is_text(text) and (is_appended or not isinstance(text, ast.Constant)):
                self._messages.append(_Message(name, slot, replace(at, is_local=True), is_appended))

    def tap_messages(self) -> None:
        """Text that is made in one place and printed in another carries the values that went into it."""
        while due := [message for message in self._messages if message.name in self._printed]:
            self._messages = [message for message in self._messages if message.name not in self._printed]
            for name, slot, at, is_appended in due:
                self._tap([slot], at, "shown", is_carried=True)
                mark = _call("mark", ast.copy_location(ast.Constant(None), slot.get()))
                start = ast.Name(name, ast.Load()) if is_appended else ast.Constant("")
                slot.put(_call("carry", slot.get(), mark, start))

    def _note_phrases(self, phrases: Iterable[str], at: Context) -> None:
        self._phrases |= dict.fromkeys(() if at.is_progress else phrases)

    def _add(
        self,
        action: Literal["assigned", "shown", "written", "dropped"],
        name: str,
        at: Context,
        reads: Sequence[str],
        form: Form,
        expression: str = "",
        manner: showing.Manner = "",
    ) -> Flow:
        script = self._script if self._is_helper else None
        flow = Flow(
            action,
            name,
            at.line,
            at.last_line,
            (*reads, *at.control),
            form,
            at.role,
            at.certain,
            expression,
            manner,
            script,
        )
        if not at.is_local:
            self._flows.append(flow)
        return flow


def _is_typed_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _is_counter(node: ast.expr, at: Context) -> bool:
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Add)
        and getattr(node.right, "value", None) == 1
    ):
        node = node.left
    return isinstance(node, ast.Name) and node.id in at.counters


def _call(method: str, value: ast.expr, *first: int | ast.expr) -> ast.expr:
    """A call of one of the taps, which gives the value back."""
    arguments = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in first]
    call = ast.Call(ast.Attribute(ast.Name(TAPS, ast.Load()), method, ast.Load()), [*arguments, value], [])
    for node in (call, call.func, call.func.value, *arguments):  # type: ignore[attr-defined]
        ast.copy_location(node, value)
    return call
