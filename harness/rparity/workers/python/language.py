"""A Python script, as the tracer sees it."""

import __future__

import ast
import contextlib
import importlib.util
import io
import os
import platform
import re
import symtable
import sys
import traceback
import types
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NoReturn

import rparity
from rparity.errors import ParityError
from rparity.rules import Selector
from rparity.trace import Trace
from rparity.values.from_python import from_python
from rparity.values.model import Value
from rparity.values.to_python import to_python
from rparity.workers.file_log import FileLog
from rparity.workers.job import Job
from rparity.workers.python import syntax
from rparity.workers.python.borrowing import BORROW, with_borrowing
from rparity.workers.python.streams import Streams, is_library, preload_rexact
from rparity.workers.seeds import SeedSwap
from rparity.workers.tracer import MAX_WARNINGS, Effects, ScriptError, Statement

# Their versions can move a result even when the script reaches them only through another package.
_NUMERIC_PACKAGES = ("numba", "numpy", "pandas", "scipy", "sklearn")


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("the script waits for input, and has none")

    readline = read


class PythonScript:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._path = str(job.script)
        self._warnings: list[str] = []
        self._bindings: dict[str, int] = {}
        self._namespace: dict[str, Any] = {}
        try:
            text = importlib.util.decode_source(job.script.read_bytes())
            module = ast.parse(text, self._path)
            self._flags = compile(module, self._path, "exec").co_flags & __future__.annotations.compiler_flag
        except (SyntaxError, ValueError, RecursionError) as error:
            place = f"{job.label}:{line}" if (line := getattr(error, "lineno", None)) else job.label
            raise ParityError(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}") from None
        self.lines = text.split("\n")
        self._nodes = syntax.top_level_statements(module, symtable.symtable(text, self._path, "exec"))
        self.statements = [Statement(node.lineno, syntax.targets(node)) for node in self._nodes]
        sys.argv = [self._path]
        sys.path.insert(0, str(job.script.parent))
        sys.dont_write_bytecode = True  # no __pycache__ beside the user's modules

    def preload(self, packages: Collection[str] = ()) -> None:
        for node in self._nodes:
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            module = node.names[0].name if isinstance(node, ast.Import) else node.module or ""
            # An import that fails is reported by the run itself, with its line.
            with contextlib.suppress(Exception):
                spec = importlib.util.find_spec(module.partition(".")[0])
                if spec and is_library(spec.origin or ""):
                    exec(self._compiled(node), {})
        if "rexact" in packages:
            preload_rexact("\n".join(self.lines))

    def begin(self, swap: SeedSwap, given: Mapping[str, Value]) -> None:
        self._streams = Streams(swap, self._job.sample_kind, over_seeds=self._job.runs > 1)
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        self._namespace = vars(module)
        self._namespace |= {"__file__": self._path, BORROW: lambda name: to_python(given[name])}
        self._namespace |= {name: to_python(value) for name, value in given.items()}
        self._nodes = with_borrowing(self._nodes, given)
        self._files = FileLog()
        sys.addaudithook(self._note_open)
        sys.stdin = _NoInput()
        warnings.showwarning = self._keep_warning
        warnings.filterwarnings("ignore", ".*is non-interactive, and thus cannot be shown")

    def _note_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (
            event == "open"
            and not isinstance(path := arguments[0], int)
            and not is_library(name := os.fsdecode(path))
        ):
            self._files.note("write" if arguments[2] & (os.O_WRONLY | os.O_TRUNC) else "read", name)

    def _keep_warning(self, message: object, category: type[Warning], *where: Any, **more: Any) -> None:
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings.append(f"{category.__name__}: {message}")

    def _compiled(self, node: ast.stmt) -> types.CodeType:
        code: types.CodeType = compile(
            ast.Module([node], []), self._path, "exec", self._flags, dont_inherit=True
        )
        return code

    def execute(self, step: int) -> None:
        node = self._nodes[step]
        with self._faults(may_exit=node is self._nodes[-1] and syntax.exit_arguments(node) is not None):
            exec(self._compiled(node), self._namespace)

    def evaluate(self, expression: str) -> Value:
        with self._faults():
            return from_python(eval(expression, self._namespace))

    @contextlib.contextmanager
    def _faults(self, may_exit: bool = False) -> Iterator[None]:
        """A last line that only says "I am done" is no early end; an exit from within main() is."""
        try:
            yield
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self._path]
            line = lines[-1] if lines else None
            if isinstance(error, SystemExit):
                if may_exit and len(lines) == 1 and error.code in (0, None):
                    return
                raise ScriptError(f"the script ended early, with sys.exit({error.code!r})", line) from None
            raise ScriptError(f"{type(error).__name__}: {error}", line) from None

    def effects(self) -> Effects:
        before = self._bindings
        self._bindings = {name: id(thing) for name, thing in self._namespace.items() if name[:2] != "__"}
        rebound = [name for name, identity in self._bindings.items() if before.get(name) != identity]
        raised, self._warnings = self._warnings, []
        return Effects(self._bindings.keys(), rebound, self._streams.state(), warnings=raised)

    def is_name(self, selector: Selector) -> bool:
        return selector.text.isidentifier()

    def is_code(self, name: str) -> bool:
        thing = self._namespace[name]
        return callable(thing) or isinstance(thing, types.ModuleType | type(__future__.annotations))

    def read(self, name: str) -> Value:
        return from_python(self._namespace[name])

    def end(self, trace: Trace) -> Trace:
        self._namespace.clear()  # flushes the files that the script left open
        versions = {"Python": platform.python_version()}
        if self._streams.uses_rexact():
            versions["rexact"] = rparity.__version__
        named = {*re.findall(r"(?:import|from) +(\w+)", "\n".join(self.lines)), *_NUMERIC_PACKAGES}
        for name in sorted(named - sys.stdlib_module_names):
            if isinstance(version := getattr(sys.modules.get(name), "__version__", None), str):
                versions[name] = version
        setting = {"platform": f"{platform.machine()}-{sys.platform}"}
        return replace(trace, versions=versions, setting=setting, files=self._files.summary())
