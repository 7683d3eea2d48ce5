"""The flows of values in a port's text. The walk also has each output tapped."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rparity.scripts.model import Script
from rparity.workers.language import Form, Statement
from rparity.workers.python import showing
from rparity.workers.python.forms import (
    callee,
    dotted,
    form_of,
    is_timing,
    loaded_names,
)
from rparity.workers.python.statements import FUNCTIONS, root_name
from rparity.workers.python.tapping import Context, Site, Tapper

_VERBOSITY = re.compile(r"\b(verbos|quiet|silent|trace\b|debug|progress)", re.IGNORECASE)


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


class _Walk(Tapper):
    def __init__(self, finder: FlowFinder, script: Script, is_helper: bool, printers: set[str]) -> None:
        super().__init__(finder.sites, finder.phrases, script, is_helper)
        self._finder = finder
        self._printers = printers

    def top_level(self, node: ast.stmt) -> Statement:
        self._flows = []
        at = Context(node.lineno, node.end_lineno or node.lineno, is_local=self._is_helper)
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

    def _statement(self, node: ast.stmt, at: Context) -> None:
        at = replace(at, line=node.lineno, last_line=node.end_lineno or node.lineno)
        count = len(self._flows)
        if isinstance(node, FUNCTIONS):
            self._assign([node.name], (), "computed", at)
            timings = set(self._timings)
            self._block(node.body, Context(is_local=True, within=node.name))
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

    def _block(self, nodes: Iterable[ast.stmt], at: Context) -> None:
        for node in nodes:
            self._statement(node, at)

    def _compound(self, node: ast.stmt, at: Context) -> None:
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

    def _under_condition(self, condition: ast.expr, has_else: bool, at: Context) -> Context:
        parts = list(ast.walk(condition))
        forms = (form_of(part, ()) for part in parts if isinstance(part, ast.Call | ast.Attribute))
        is_routine = "housekeeping" in forms or "__name__" in loaded_names(condition)
        is_paced = (
            not has_else
            and (at.is_local or at.role == "looped")
            and any(isinstance(part, ast.Mod) for part in parts)
        )
        is_a_setting = bool(_VERBOSITY.search(ast.unparse(condition)))
        return replace(
            at,
            is_conditional=at.is_conditional or not is_routine,
            is_progress=at.is_progress
            or is_paced
            or is_a_setting
            or any(is_timing(part, self._timings) for part in parts),
        )

    def _simple(self, node: ast.stmt, at: Context) -> None:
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

    def _calls(self, node: ast.AST, at: Context) -> None:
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

    def _assign(self, names: Iterable[str], reads: Sequence[str], form: Form, at: Context) -> None:
        for name in names:
            self._add("assigned", name, at, reads, form)


def _targets(target: ast.AST) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _targets(part)]
    return [name] if (name := root_name(target)) else []
