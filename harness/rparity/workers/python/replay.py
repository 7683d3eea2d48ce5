"""Runs a port's statements again, in a process that can no longer reach outside itself."""

import ast
import contextlib
import copy
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rparity.system import time_limit
from rparity.values.from_python import from_python
from rparity.values.model import Value
from rparity.workers.language import OutputValue
from rparity.workers.python.calls import Calls
from rparity.workers.python.streams import Rewind, current_stream
from rparity.workers.replay import Change, Local, Subject, TrialError

_OUTSIDE = re.compile(
    r"os\.(remove|rename|rmdir|mkdir|truncate|ch(mod|own|flags)|(sym)?link|utime|system|exec|fork|.*spawn|kill|startfile|.*xattr)"
    r"|(subprocess|shutil|socket|sqlite3|tempfile|webbrowser|urllib|_winapi|winreg|mmap)\."
)


class _StoppedError(BaseException):
    """No Exception, so that the port's own `except` does not hide it."""


class PythonReplay:
    def __init__(
        self,
        nodes: Sequence[ast.stmt],
        namespace: dict[str, Any],
        path: str,
        flags: int = 0,
        outputs: Callable[[], Iterable[OutputValue]] = tuple,
        rewinds: dict[int, Rewind] | None = None,
    ) -> None:
        """`rewinds` put R's generator back to where each statement that moved it had found it."""
        self._nodes, self._namespace, self._path, self._flags = nodes, namespace, path, flags
        self._outputs = outputs
        self._rewinds = rewinds or {}
        self._final = dict(namespace)
        self._calls = Calls()
        definitions: list[ast.stmt] = [
            node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)
        ]
        self._calls.know(path, ast.Module(definitions, []), flags, has_lines=True)
        self._attempts = 0
        self._is_trying = False
        self._running: int | None = None
        sys.addaudithook(self._guard)
        warnings.simplefilter("ignore")

    def _guard(self, event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
        if self._is_trying and (writes or _OUTSIDE.match(event)):
            self._attempts += 1
            raise _StoppedError

    @contextlib.contextmanager
    def _trial(self, seconds: float) -> Iterator[None]:
        attempts, self._is_trying, self._running = self._attempts, True, None
        try:
            with time_limit(seconds, _StoppedError):
                yield
        except BaseException:
            raise TrialError(self._running) from None
        finally:
            self._is_trying = False
        if self._attempts != attempts:
            raise TrialError(self._running)

    def start(self, subject: Subject, statements: Sequence[int], seconds: float) -> Value:
        self._subject, self._statements = subject, list(statements)
        self._codes = {at: self._compiled(self._calls.rewrite(self._nodes[at])) for at in statements}
        self._before: dict[int, tuple[dict[str, Any], Rewind]] = {}
        self._calls.forget()
        self._calls.apply(())
        with self._trial(seconds):
            self._ending = (
                None
                if subject.output
                else compile(
                    self._calls.rewrite(ast.parse(subject.expression, mode="eval"), False),
                    "<expression>",
                    "eval",
                )
            )
            self._restore(self._final, current_stream())
            try:
                return self._run(self._statements, is_first=True)
            finally:
                self._calls.statement = None

    def _compiled(self, node: ast.stmt) -> Any:
        return compile(ast.Module([node], []), self._path, "exec", self._flags, dont_inherit=True)

    def _restore(self, variables: dict[str, Any], rewind: Rewind) -> None:
        self._namespace.clear()
        self._namespace.update(variables)
        self._copy_edited()
        rewind()

    def _copy_edited(self) -> None:
        for name in self._subject.edited & self._namespace.keys():
            self._namespace[name] = copy.deepcopy(self._namespace[name])

    def _run(self, statements: Sequence[int], is_first: bool = False) -> Value:
        for statement in statements:
            self._running = statement
            self._rewinds.get(statement, lambda: None)()
            if is_first:
                self._note_state(statement)
            if statement == statements[-1]:
                list(self._outputs())  # those of earlier statements and trials
            exec(self._codes[statement], self._namespace)
        if self._subject.output:
            line, count = self._subject.output
            outputs = [
                each
                for each in self._outputs()
                if (each.flow.line, each.flow.expression) == (line, self._subject.expression)
            ]
            return outputs[count].value
        self._running = None
        if is_first:
            self._note_state(len(self._nodes))
        return from_python(eval(self._ending or "", self._namespace))

    def _note_state(self, statement: int) -> None:
        self._before[statement] = dict(self._namespace), current_stream()
        self._copy_edited()
        self._calls.statement = statement

    def changes(self) -> Iterable[Change]:
        return self._calls.changes(self._subject.numbers)

    def value_with(self, changes: Sequence[Change], seconds: float) -> Value:
        first = self._calls.apply(changes)
        first = min(self._before) if first is None else first
        with self._trial(seconds):
            self._restore(*self._before[first])
            return self._run([statement for statement in self._statements if statement >= first])

    def stages(self, statement: int, seconds: float) -> Iterable[tuple[str, Value]]:
        if statement not in self._before:
            raise TrialError
        node, found = self._nodes[statement], []
        chain = (
            _chain(node.value)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
            else []
        )
        self._calls.apply(())
        with self._trial(seconds):
            texts = [ast.unparse(link) for link in chain]
            for link, text, before in zip(chain, texts, ["", *texts], strict=False):
                self._restore(*self._before[statement])
                frame = eval(compile(ast.Expression(link), self._path, "eval"), self._namespace)
                found.append((text.removeprefix(before) if len(chain) > 2 else "", from_python(frame)))
            if not chain:
                self._restore(*self._before[statement])
                exec(self._codes[statement], self._namespace)
                found.append(("", from_python(self._namespace[self._subject.expression])))
        return found

    def locals(self, seconds: float) -> Iterable[Local]:
        found = self._calls.locals = []
        try:
            self.value_with((), seconds)
        finally:
            self._calls.locals = None
        return found


def _chain(node: ast.expr) -> list[ast.expr]:
    """d, d.dropna() and d.dropna()[keep], for the last of these."""
    links = [node]
    while isinstance(node, ast.Call | ast.Subscript | ast.Attribute):
        node = node.func if isinstance(node, ast.Call) else node.value
        if not isinstance(node, ast.Attribute):
            links.append(node)
    return links[::-1]
