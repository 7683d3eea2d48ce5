"""Gives a port R's values in place of its own."""

import ast
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rparity.values.model import Frame, Items, Value
from rparity.workers.python.statements import FUNCTIONS, assigned_names

BORROW = "__rparity_borrow__"
EXCUSE = "__rparity_excuse__"


def with_borrowing(statements: Sequence[ast.stmt], borrowed: Mapping[str, Value]) -> list[ast.stmt]:
    """R's value is its final one, so it replaces the port's after the last statement that builds it."""
    if not borrowed:
        return list(statements)
    last = {
        name: step
        for step, statement in enumerate(statements)
        for name in assigned_names(statement)
        if name in borrowed and not _adds_own_column(statement, borrowed[name])
    }
    return [
        _Borrowing(borrowed, [name for name in borrowed if last.get(name) == step]).visit(statement)
        if step <= max(last.values(), default=-1)
        else statement
        for step, statement in enumerate(statements)
    ]


def _adds_own_column(statement: ast.stmt, value: Value) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=str(key)))]):
            return isinstance(value, Frame | Items) and key not in (value.names or ())
    return False


class _Borrowing(ast.NodeTransformer):
    """The port's own assignment still runs, so that it makes the same random draws.

    It may fail, as it will when the point of borrowing is that the port has no such data yet.
    """

    def __init__(self, borrowed: Collection[str], replaced: Collection[str]) -> None:
        self._borrowed = set(borrowed)
        self._replaced = set(replaced)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (*FUNCTIONS, ast.expr)):
            return node
        if not isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
            return self.generic_visit(node)
        assigned = assigned_names(node)
        if not assigned & self._borrowed:
            return node
        handler = f"except Exception: {EXCUSE}({node.lineno})\n" if assigned <= self._borrowed else ""
        rebinding = "".join(f"; {name} = {BORROW}({name!r})" for name in assigned & self._replaced)
        wrapper = ast.parse(f"try: pass\n{handler}finally: pass{rebinding}").body[0]
        for part in ast.walk(wrapper):
            ast.copy_location(part, node)
        assert isinstance(wrapper, ast.Try)
        wrapper.body = [node]
        return wrapper
