"""Sees which variables a statement reads, assigns and removes."""

import ast
import sys
import types
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from rparity.workers.language import Statement
from rparity.workers.python.statements import own_nodes

# With these a statement can bind names that its text does not show.
_OPEN_ENDED = {"globals", "locals", "vars", "exec", "setattr", "get_ipython", "*"}
_UNCHANGING = (str, bytes, int, float, complex, tuple, types.ModuleType, types.FunctionType, type, np.generic)


class Variables:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._identities: dict[str, int] = {}
        self._size = 0
        self._candidates: set[str] = set()
        self._checksums: dict[str, int] = {}
        self._certain: set[str] = set()
        self.read: set[str] = set()
        self.before: dict[str, Any] = {}  # what the statement may replace, held only until it has been noted

    def prepare(self, node: ast.stmt, statement: Statement) -> None:
        nodes = (
            list(own_nodes(node)) if not isinstance(getattr(node, "value", None), ast.Constant) else [node]
        )
        named = {name for flow in statement.flows for name in flow.reads}
        named.update(
            each.id for each in nodes if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store)
        )
        indirect = self._through_functions(named)
        self.read = (named | indirect) & self._identities.keys()
        assignments = [flow for flow in statement.flows if flow.action == "assigned"]
        self._certain = {flow.name for flow in assignments if flow.certain}
        self._candidates = {flow.name for flow in assignments} | named | indirect
        self.before = {name: self._namespace[name] for name in self._candidates if name in self._identities}
        # A call that stands alone, or one of the port's own functions, may change its arguments in place.
        may_edit = indirect or not self._certain.issuperset(flow.name for flow in assignments)
        may_edit = may_edit or any(
            flow.action == "dropped" or _is_bare_call(node) for flow in statement.flows
        )
        edited = self.read - self._certain if may_edit else ()
        self._checksums = {name: checksum(self._namespace[name]) for name in edited}

    def _through_functions(self, names: Iterable[str]) -> set[str]:
        """The global names in the port's own functions among these, and in those that they call."""
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            for function in self._own_functions(self._namespace.get(waiting.pop())):
                new = set(_names_in(function.__code__)) - found
                found |= new
                waiting += new
        return found

    def _own_functions(self, thing: Any) -> Iterator[types.FunctionType]:
        owner = thing if isinstance(thing, type) else type(thing)
        members = vars(owner).values() if owner.__module__ == "__main__" else [thing]
        for member in members:
            function = getattr(member, "__wrapped__", member) if callable(member) else member
            if isinstance(function, types.FunctionType) and function.__globals__ is self._namespace:
                yield function

    def changes(self) -> tuple[list[str], list[str]]:
        """The names that were assigned, and those removed."""
        namespace, known = self._namespace, self._identities
        names = [name for name in self._candidates if name[:2] != "__"]
        growth = sum((name in namespace) - (name in known) for name in names)
        if len(namespace) != self._size + growth or not _OPEN_ENDED.isdisjoint(self._candidates):
            names = [name for name in {**known, **namespace} if name[:2] != "__"]
        removed = [name for name in names if name in known and name not in namespace]
        assigned = [
            name
            for name in sorted(names)
            if name in namespace
            and (
                name in self._certain
                or known.get(name) != id(namespace[name])
                or (name in self._checksums and self._checksums[name] != checksum(namespace[name]))
            )
        ]
        for name in removed:
            del known[name]
        known |= {name: id(namespace[name]) for name in assigned}
        self._size = len(namespace)
        self._candidates, self._certain, self._checksums = set(), set(), {}
        return assigned, removed


def _is_bare_call(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and getattr(node.value.func, "id", "") != "print"
    )


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


def checksum(thing: Any) -> int:
    """Changes when the object does, one level deep."""
    if isinstance(thing, _UNCHANGING):
        return 0
    if isinstance(thing, np.ndarray):
        return hash(
            (
                thing.shape,
                zlib.crc32(
                    thing.tobytes()
                    if thing.dtype == object
                    else np.ascontiguousarray(thing).reshape(-1).view(np.uint8).data
                ),
            )
        )
    if (pandas := sys.modules.get("pandas")) and isinstance(thing, pandas.DataFrame | pandas.Series):
        columns = [column for _, column in thing.items()] if thing.ndim == 2 else [thing]
        sums = (
            checksum(each.to_numpy()) if isinstance(each.dtype, np.dtype) else each.count()
            for each in columns
        )
        return hash((id(thing.index), id(thing.axes[-1]), *sums))
    members = thing if isinstance(thing, list | set | dict) else getattr(thing, "__dict__", ())
    return hash(tuple(map(id, members.values() if isinstance(members, dict) else members)))
