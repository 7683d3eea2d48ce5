"""Lets a trial see each call in the port's code, and change its arguments."""

import ast
import builtins
import copy
import functools
import inspect
import sys
import types
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rparity.workers.python.arguments import Variant, variants
from rparity.workers.python.forms import callee, dotted
from rparity.workers.python.streams import is_library
from rparity.workers.python.tapping import TAPS
from rparity.workers.replay import MAX_LOCALS, Change, Local

Node = TypeVar("Node", bound=ast.AST)
_CALLS = "__rparity_calls__"
_PLAIN = {"print", "len", "range", "list", "dict", "zip", "enumerate", "float", "int", "str", "super", "open"}


class _Seen(NamedTuple):
    function: Any
    positional: tuple[Any, ...]
    keywords: dict[str, Any]
    statement: int


class Calls:
    """Only for a process that is thrown away, since it rewrites the port's own functions."""

    def __init__(self) -> None:
        self._sites: list[tuple[str, int | None]] = []
        self._seen: dict[int, _Seen] = {}
        self._rewritten: set[types.CodeType] = set()
        self._modules: dict[str, list[types.CodeType]] = {}
        self._variants: dict[int, list[Variant]] = {}
        self.statement: int | None = None  # set while calls are being noted
        self.locals: list[Local] | None = None  # set while assignments are being noted
        vars(builtins)[_CALLS] = self

    def rewrite(self, node: Node, has_lines: bool = True) -> Node:
        return ast.fix_missing_locations(_Rewriter(self._sites, has_lines).visit(copy.deepcopy(node)))  # type: ignore[no-any-return]

    def know(self, path: str, module: ast.Module, flags: int = 0, has_lines: bool = False) -> None:
        """The functions in this file are to be rewritten from this tree."""
        code = compile(self.rewrite(module, has_lines), path, "exec", flags, dont_inherit=True)
        self._modules[path] = list(_codes_in(code))
        self._rewritten.update(self._modules[path])

    def call(self, site: int, function: Any, /, *positional: Any, **keywords: Any) -> Any:
        """Gives the call, ready to be made: our own frame would hide the caller's from a formula."""
        if self.statement is not None and site not in self._seen:
            self._seen[site] = _Seen(function, positional, dict(keywords), self.statement)
            for each in (function, *positional):
                self._enter(getattr(each, "__func__", each) if callable(each) else None)
        if site in self._variants:
            arguments = list(positional)
            for variant in self._variants[site]:
                variant.applied(arguments, keywords)
            return functools.partial(function, *arguments, **keywords)
        return functools.partial(function, *positional, **keywords)

    def _enter(self, function: Any) -> None:
        if not isinstance(function, types.FunctionType) or function.__code__ in self._rewritten:
            return
        code = function.__code__
        if code.co_filename not in self._modules:
            if is_library(code.co_filename) or not Path(code.co_filename).is_file():
                return
            self.know(code.co_filename, ast.parse(Path(code.co_filename).read_bytes()))
        facts = code.co_name, code.co_firstlineno, code.co_freevars
        twins = [
            each
            for each in self._modules[code.co_filename]
            if (each.co_name, each.co_firstlineno, each.co_freevars) == facts
        ]
        if len(twins) == 1:
            function.__code__ = twins[0]

    def assigned(self, name: str, thing: Any) -> None:
        if self.locals is None or len(self.locals) >= MAX_LOCALS:
            return
        if isinstance(thing, float | int) or getattr(getattr(thing, "dtype", None), "kind", "") in ("f", "i"):
            numbers = np.abs(np.asarray(thing, float))
            function = sys._getframe(1).f_code.co_name.removeprefix("<module>")
            self.locals.append(
                Local(name, function, numbers.size, float(numbers[np.isfinite(numbers)].sum()))
            )

    def forget(self) -> None:
        self._seen.clear()

    def changes(self, numbers: Sequence[float]) -> Iterator[Change]:
        """The last calls first, since they are the nearest to the value."""
        for site, seen in reversed(list(self._seen.items())):
            if inspect.isclass(seen.function) and issubclass(seen.function, BaseException):
                continue
            for variant in variants(seen.function, seen.positional, seen.keywords, numbers):
                argument = site, variant.arguments[0][0]
                yield Change(
                    (site, variant, seen.statement),
                    argument,
                    variant.text,
                    *self._sites[site],
                    variant.rank,
                    variant.tightens,
                )

    def apply(self, changes: Sequence[Change]) -> int | None:
        """Gives the first statement that they touch."""
        self._variants = {}
        keys: list[Any] = [change.key for change in changes]
        for site, variant, _ in keys:
            self._variants.setdefault(site, []).append(variant)
        return min((statement for _, _, statement in keys), default=None)


def _codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _codes_in(constant)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, sites: list[tuple[str, int | None]], has_lines: bool) -> None:
        self._sites = sites
        self._has_lines = has_lines
        self._depth = 0

    def visit_Call(self, node: ast.Call) -> ast.Call:
        is_plain = dotted(node.func).startswith(TAPS) or (
            isinstance(node.func, ast.Name) and node.func.id in _PLAIN
        )
        name = callee(node)
        self.generic_visit(node)
        if is_plain:
            return node
        self._sites.append((name, getattr(node.func, "end_lineno", None) if self._has_lines else None))
        prepared = ast.Call(
            _ours("call"), [ast.Constant(len(self._sites) - 1), node.func, *node.args], node.keywords
        )
        return ast.copy_location(ast.Call(ast.copy_location(prepared, node), [], []), node)

    def _visit_inner(self, node: ast.AST) -> ast.AST:
        self._depth += 1
        self.generic_visit(node)
        self._depth -= 1
        return node

    visit_FunctionDef = visit_For = visit_While = _visit_inner

    def _visit_assignment(self, node: ast.Assign | ast.AugAssign) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [
            each.id
            for target in targets
            for each in getattr(target, "elts", [target])
            if isinstance(each, ast.Name)
        ]
        notes = (
            ast.Call(_ours("assigned"), [ast.Constant(name), ast.Name(name, ast.Load())], [])
            for name in names
        )
        return [node, *(ast.copy_location(ast.Expr(note), node) for note in notes)] if self._depth else node

    visit_Assign = visit_AugAssign = _visit_assignment


def _ours(method: str) -> ast.expr:
    return ast.Attribute(ast.Name(_CALLS, ast.Load()), method, ast.Load())
