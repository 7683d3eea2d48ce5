"""The flows of values in a port's text. The walk also taps each value that is shown or written."""

import ast
import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rparity.scripts.model import Script
from rparity.trace import Role
from rparity.workers.language import Flow, Form, Statement
from rparity.workers.python import showing
from rparity.workers.python.forms import (
    callee,
    dotted,
    form_of,
    is_accessor,
    is_lookup,
    is_timing,
    loaded_names,
)
from rparity.workers.python.statements import FUNCTIONS, root_name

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
class _Context:
    line: int = 1
    last_line: int = 1
    role: Role = "value"
    certain: bool = True
    is_local: bool = False
    within: str = ""  # the function
    control: tuple[str, ...] = ()  # what decides whether, and how often, this runs
    counters: frozenset[str] = frozenset()
    is_conditional: bool = False  # under an `if` that the data may decide
    is_progress: bool = False  # under one that paces a loop's reports


class _Message(NamedTuple):
    """A text that is made here, and that counts as shown if `name` is."""

    name: str
    slot: showing.Slot
    at: _Context
    is_appended: bool  # as in name += text


@dataclass
class FlowFinder:
    """Serves a script and the helper modules that it imports."""

    sites: list[Site] = field(default_factory=list)
    literals: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)  # strings that may name a file
    phrases: dict[str, None] = field(default_factory=dict)  # words that a condition chooses

    def analyse(self, nodes: Sequence[ast.stmt], script: Script, is_helper: bool = False) -> list[Statement]:
        """Changes the nodes in place."""
        walk = _Walk(self, script, is_helper, showing.printer_aliases(nodes))
        statements = [walk.top_level(node) for node in nodes]
        walk.tap_messages()
        return statements


class _Walk:
    def __init__(self, finder: FlowFinder, script: Script, is_helper: bool, printers: set[str]) -> None:
        self._finder = finder
        self._printers = printers
        self._script = script
        self._is_helper = is_helper
        self._flows: list[Flow] = []
        self._timings: set[str] = set()
        self._printed: set[str] = set()
        self._messages: list[_Message] = []

    def top_level(self, node: ast.stmt) -> Statement:
        self._flows = []
        at = _Context(node.lineno, node.end_lineno or node.lineno, is_local=self._is_helper)
        is_shown = (
            isinstance(node, ast.Expr) and not self._is_helper and at.last_line not in self._script.silent
        )
        if (
            is_shown
            and isinstance(node, ast.Expr)
            and not (isinstance(node.value, ast.Call) and showing.output_of(node.value, self._printers))
        ):
            self._calls(node, at)
            self._tap([showing.Slot(node, "value")], at, "shown")
        else:
            self._statement(node, at)
        return Statement(at.line, at.last_line, self._flows)

    def _statement(self, node: ast.stmt, at: _Context) -> None:
        at = replace(at, line=node.lineno, last_line=node.end_lineno or node.lineno)
        count = len(self._flows)
        if isinstance(node, FUNCTIONS):
            self._assign([node.name], (), "computed", at)
            timings = set(self._timings)
            self._block(node.body, _Context(is_local=True, within=node.name))
            self._timings = timings
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._assign(
                [(each.asname or each.name).partition(".")[0] for each in node.names], (), "input", at
            )
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            self._compound(node, at)
        else:
            self._simple(node, at)
            if isinstance(node, ast.Expr) and len(self._flows) == count:
                self._add(
                    "dropped", "", at, loaded_names(node), form_of(node.value, self._timings, is_shown=True)
                )

    def _block(self, nodes: Iterable[ast.stmt], at: _Context) -> None:
        for node in nodes:
            self._statement(node, at)

    def _compound(self, node: ast.stmt, at: _Context) -> None:
        header = replace(at, last_line=at.line)
        if isinstance(node, ast.With | ast.AsyncWith):
            for item in node.items:
                self._calls(item, header)
                if item.optional_vars:
                    form = form_of(item.context_expr, self._timings)
                    self._assign(_targets(item.optional_vars), loaded_names(item.context_expr), form, header)
            self._block(node.body, at)
            return
        condition = (
            getattr(node, "iter", None) or getattr(node, "test", None) or getattr(node, "subject", None)
        )
        at = replace(
            at, certain=False, control=(*at.control, *(loaded_names(condition) if condition else ()))
        )
        if condition:
            self._calls(condition, header)
        if condition and isinstance(node, ast.If | ast.Match):
            at = self._under_condition(condition, bool(getattr(node, "orelse", True)), at)
        if isinstance(node, ast.For | ast.AsyncFor):
            names = _targets(node.target)
            self._assign(names, (), "computed", replace(at, last_line=at.line, role="counter"))
            counters = names[:1] if callee(node.iter) in ("range", "enumerate") else ()
            at = replace(at, counters=at.counters.union(counters))
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            at = replace(at, role="looped")
        for part in ("body", "handlers", "cases", "orelse", "finalbody"):
            for child in getattr(node, part, ()):
                self._block([child] if isinstance(child, ast.stmt) else child.body, at)

    def _under_condition(self, condition: ast.expr, has_else: bool, at: _Context) -> _Context:
        parts = list(ast.walk(condition))
        forms = (form_of(part, ()) for part in parts if isinstance(part, ast.Call | ast.Attribute))
        is_routine = "housekeeping" in forms or "__name__" in loaded_names(condition)
        is_paced = (
            not has_else
            and (at.is_local or at.role == "looped")
            and any(isinstance(part, ast.Mod) for part in parts)
        )
        return replace(
            at,
            is_conditional=at.is_conditional or not is_routine,
            is_progress=at.is_progress or is_paced or any(is_timing(part, self._timings) for part in parts),
        )

    def _note_phrases(self, phrases: Iterable[str], at: _Context) -> None:
        self._finder.phrases |= dict.fromkeys(() if at.is_progress else phrases)

    def _simple(self, node: ast.stmt, at: _Context) -> None:
        value = getattr(node, "value", None)
        reads = loaded_names(value) if value else ()
        form = form_of(value, self._timings) if value else "computed"
        if not isinstance(value, ast.Constant) or isinstance(value.value, str):
            self._calls(node, at)
        if isinstance(node, ast.Return) and value and at.within == "__str__" and showing.is_text(value):
            self._tap([showing.Slot(node, "value")], at, "shown")
        elif isinstance(node, ast.Return) and value:
            self._note_message(at.within, showing.Slot(node, "value"), at)
        if not value or not isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
            return
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            names = _targets(target)
            if isinstance(node, ast.AugAssign) or isinstance(target, ast.Subscript | ast.Attribute):
                is_setting = (
                    form == "housekeeping" or "options" in dotted(target) or "rcParams" in dotted(target)
                )
                self._assign(
                    names, (*reads, *loaded_names(target)), "housekeeping" if is_setting else "computed", at
                )
            else:
                self._timings = (
                    self._timings.union(names)
                    if is_timing(value, self._timings)
                    else self._timings.difference(names)
                )
                self._assign(names, reads, "computed" if form == "gathered" and at.control else form, at)
            if isinstance(target, ast.Name):
                self._note_message(
                    target.id, showing.Slot(node, "value"), at, isinstance(node, ast.AugAssign)
                )

    def _calls(self, node: ast.AST, at: _Context) -> None:
        """Taps the printers and writers in an expression, and notes its literals."""
        printed: set[int] = set()
        nodes = list(ast.walk(node))
        iterated = (loaded_names(each.iter) for each in nodes if isinstance(each, ast.comprehension))
        inside = replace(at, control=(*at.control, *(name for names in iterated for name in names)))
        for each in nodes:
            if isinstance(each, ast.Constant) and isinstance(each.value, str):
                self._finder.literals.add(each.value)
                if id(each) not in printed and not (isinstance(node, ast.Expr) and node.value is each):
                    self._finder.mentions.add(each.value)
            elif isinstance(each, ast.NamedExpr):
                self._assign(
                    [each.target.id], loaded_names(each.value), "computed", replace(at, certain=False)
                )
            elif isinstance(each, ast.Call) and (output := showing.output_of(each, self._printers)):
                printed.update(id(part) for slot in output.values for part in ast.walk(slot.get()))
                self._output(output, at if each is getattr(node, "value", None) else inside)
            elif isinstance(each, ast.Yield) and each.value:
                self._note_message(at.within, showing.Slot(each, "value"), at)
            elif isinstance(each, ast.Call) and callee(each) == "append" and len(each.args) == 1:
                self._note_message(root_name(each.func), showing.Slot(each, "args", 0), at)

    def _output(self, output: showing.Output, at: _Context) -> None:
        if output.destination is None:
            phrase = " ".join(text for slot in output.values for text in showing.literal_text(slot.get()))
            self._tap(output.values, at, "shown")
            slot = next((each for each in output.values if not isinstance(each.get(), ast.Starred)), None)
            if slot and at.is_conditional and any(map(str.isalpha, phrase)):
                self._note_phrases([phrase], at)
                self._finder.sites.append(Site(self._add("shown", "", at, (), "label")))
                slot.put(_call("say", slot.get(), len(self._finder.sites) - 1, ast.Constant(phrase)))
            return
        first, target = len(self._finder.sites), output.destination.get()
        self._tap(output.values, at, "written", destination=copy.deepcopy(target))
        if output.selection and len(self._finder.sites) == first + 1:
            table = output.values[0]
            table.put(
                _call(
                    "select",
                    table.get(),
                    first,
                    ast.fix_missing_locations(ast.copy_location(output.selection, target)),
                )
            )
        output.destination.put(_call("destination", target, first, len(self._finder.sites)))

    def _tap(
        self,
        slots: Sequence[showing.Slot],
        at: _Context,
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
            self._finder.sites.append(Site(flow, may_be_label, is_carried, described, destination))
            return _call(
                "tap_each" if showing.is_iterator(leaf) and not is_bare else "tap",
                leaf,
                len(self._finder.sites) - 1,
            )

        for slot in slots:
            is_number = action == "shown" and _is_typed_number(slot.get())
            slot.put(tapped(slot.get(), "") if is_number else showing.map_leaves(slot.get(), tapped))

    def _note_message(self, name: str, slot: showing.Slot, at: _Context, is_appended: bool = False) -> None:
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

    def _assign(self, names: Iterable[str], reads: Sequence[str], form: Form, at: _Context) -> None:
        for name in names:
            self._add("assigned", name, at, reads, form)

    def _add(
        self,
        action: Literal["assigned", "shown", "written", "dropped"],
        name: str,
        at: _Context,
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


def _targets(target: ast.AST) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _targets(part)]
    return [name] if (name := root_name(target)) else []


def _is_typed_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _is_counter(node: ast.expr, at: _Context) -> bool:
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
