"""What-if trials for `assert_parity`, which has only the value and the frame that it was called from."""

import ast
import linecache
import types
from collections.abc import Iterator, Sequence
from functools import partial

from rparity import system
from rparity.config.model import Experiment
from rparity.explain.causes import cause_hints
from rparity.explain.gaps import gap_between, is_same
from rparity.judging.value import Case
from rparity.pairing.contents import is_telling
from rparity.workers.python.forms import callee, loaded_names
from rparity.workers.python.replay import PythonReplay
from rparity.workers.python.statements import assigned_names
from rparity.workers.replay import Subject, investigate


def causes_in(caller: types.FrameType, case: Case) -> tuple[str, ...]:
    """The trials run in a fork, so that the test's own process is left as it was."""
    module = ast.parse("".join(linecache.getlines(caller.f_code.co_filename)))
    calls = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.Call)
        and callee(node) == "assert_parity"
        and node.args
        and node.lineno <= caller.f_lineno <= (node.end_lineno or 0)
    ]
    if len(calls) != 1 or not system.CAN_FORK or not is_telling(case.r):
        return ()
    expression = calls[0].args[0]
    earlier = list(_statements_before(module, calls[0], caller.f_code.co_name))
    nodes = _feeding(earlier, expression)
    gap = partial(gap_between, case.r, rule=case.request.rule)
    edited = frozenset(
        name
        for node in nodes
        for name in assigned_names(node)
        if not isinstance(getattr(node, "targets", [None])[0], ast.Name)
    )
    subject = Subject(
        tuple(range(len(nodes))), ast.unparse(expression), None, edited, partial(is_same, case.python), gap
    )

    def hints() -> tuple[str, ...]:
        replay = PythonReplay(nodes, {**caller.f_globals, **caller.f_locals}, "<test>")
        cause = investigate(replay, subject, 0.8 * Experiment.what_if).cause
        return tuple(cause_hints(None, cause, case.comparison.largest, lambda side, change: ""))

    return system.in_confined_fork(hints, Experiment.what_if) or ()


def _statements_before(module: ast.Module, call: ast.Call, function: str) -> Iterator[ast.stmt]:
    for node in ast.walk(module):
        if (
            isinstance(node, ast.FunctionDef)
            and node.name == function
            and node.lineno <= call.lineno <= (node.end_lineno or 0)
        ):
            yield from (each for each in node.body if (each.end_lineno or 0) < call.lineno)


def _feeding(statements: Sequence[ast.stmt], expression: ast.expr) -> list[ast.stmt]:
    """The test's own assignments that the expression comes from. R's answers stay as they are."""
    wanted = set(loaded_names(expression))
    found: list[ast.stmt] = []
    for node in reversed(statements):
        if (
            isinstance(node, ast.Assign | ast.AugAssign)
            and assigned_names(node) & wanted
            and "run_r" not in loaded_names(node)
        ):
            wanted.update(loaded_names(node))
            found.append(node)
    return found[::-1]
