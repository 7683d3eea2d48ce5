"""A Python script, as the tracer sees it."""

import __future__

import ast
import builtins
import contextlib
import glob
import importlib.util
import io
import itertools
import os
import platform
import re
import sys
import traceback
import types
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NoReturn

import rparity
from rparity.errors import ParityError
from rparity.rules import Selector
from rparity.scripts.kernel import BUILTINS, CannotRun
from rparity.trace import Trace
from rparity.values.display import shorten
from rparity.values.from_python import from_python
from rparity.values.model import Value
from rparity.values.to_python import to_python
from rparity.workers.file_log import FileLog
from rparity.workers.job import Job
from rparity.workers.language import MAX_WARNINGS, Effects, Kind, ScriptError
from rparity.workers.python.borrowing import BORROW, EXCUSE, with_borrowing
from rparity.workers.python.draws.giving import give_draws
from rparity.workers.python.flows import FlowFinder
from rparity.workers.python.helpers import HelperFinder
from rparity.workers.python.outputs import Taps, kind_of
from rparity.workers.python.statements import exit_arguments, top_level_statements
from rparity.workers.python.streams import (
    Rewind,
    Streams,
    current_stream,
    is_library,
    preload_rexact,
    rewinding_to,
)
from rparity.workers.python.tapping import TAPS
from rparity.workers.python.variables import Variables
from rparity.workers.seeds import SeedSwap

if TYPE_CHECKING:
    import asyncio

if TYPE_CHECKING:
    from rparity.workers.replay import Replay

# Their versions can move a result even when the script reaches them only through another package.
_NUMERIC_PACKAGES = ("numba", "numpy", "pandas", "scipy", "sklearn")


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise EOFError("the script waits for input, and has none")

    readline = read


class PythonScript:
    def __init__(self, job: Job) -> None:
        self.script = job.script
        self._job = job
        self._path = str(job.script.path)
        self._warnings: list[str] = []
        self._excused: dict[str, None] = {}
        self.namespace: dict[str, Any] = {}
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if job.script.is_document else 0
        try:
            module = ast.parse(job.script.code, self._path)
            self._flags |= (
                compile(module, self._path, "exec", self._flags).co_flags
                & __future__.annotations.compiler_flag
            )
        except (SyntaxError, ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None)
            place = job.script.position(line).within(job.label) if line else job.label
            raise ParityError(f"{place}: {type(error).__name__}: {getattr(error, 'msg', error)}") from None
        self._nodes = top_level_statements(module, job.script.code)
        self._ends_with_exit = bool(self._nodes) and exit_arguments(self._nodes[-1]) is not None
        self._finder = FlowFinder()
        self.statements = self._finder.analyse(self._nodes, job.script)
        self._helpers = HelperFinder(self._finder, job.script)
        sys.argv = [self._path]
        sys.path.insert(0, str(job.script.path.parent))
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
            preload_rexact(self.script.code)

    def begin(self, swap: SeedSwap, borrowed: Mapping[str, Value]) -> None:
        self._streams = Streams(swap, self._job.sample_kind, over_seeds=self._job.runs > 1)
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        self.namespace = vars(module)
        self.namespace |= {
            "__file__": self._path,
            BORROW: lambda name: to_python(borrowed[name]),
            EXCUSE: self._excuse,
        }
        self.namespace |= {name: to_python(value) for name, value in borrowed.items()}
        self._nodes = with_borrowing(self._nodes, borrowed)
        self._step, self._rewind = -1, current_stream()
        self._rewinds: dict[int, Rewind] = {}
        self._variables = Variables(self.namespace)
        self._taps = vars(builtins)[TAPS] = Taps(self._finder, self._job.everything)
        vars(builtins).update(BUILTINS if self.script.is_document else {})
        self._helpers.install()
        self._dealer = self._job.replay and give_draws(self._job.replay, self.script, self._helpers.labels)
        self._files = FileLog()
        sys.addaudithook(self._note_open)
        sys.stdin = _NoInput()
        warnings.showwarning = self._keep_warning
        warnings.filterwarnings("ignore", ".*is non-interactive, and thus cannot be shown")

    def _excuse(self, line: int) -> None:
        error = sys.exc_info()[1]
        place = self.script.position(line).within(self.script.label)
        self._excused[f"{place} raised {type(error).__name__}: {shorten(str(error), 300)}"] = None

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
        node, self._step = self._nodes[step], step
        self._variables.prepare(node, self.statements[step])
        with self._faults(may_exit=self._ends_with_exit and node is self._nodes[-1]):
            if isinstance(awaited := eval(self._compiled(node), self.namespace), types.CoroutineType):
                self._event_loop.run_until_complete(awaited)

    @cached_property
    def _event_loop(self) -> "asyncio.AbstractEventLoop":
        """One for all cells, since a task may outlive the cell that made it."""
        import asyncio

        return asyncio.new_event_loop()

    def evaluate(self, expression: str) -> Value:
        with self._faults():
            return from_python(eval(expression, self.namespace))

    @contextlib.contextmanager
    def _faults(self, may_exit: bool = False) -> Iterator[None]:
        """A last line that only says "I am done" is no early end; an exit from within main() is."""
        try:
            yield
        except BaseException as error:
            labels = self._helpers.labels
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in labels
            ]
            lines = [frame.lineno for frame in frames if frame.filename == self._path]
            line = lines[-1] if lines else None
            if isinstance(error, SystemExit):
                if may_exit and len(lines) == 1 and error.code in (0, None):
                    return
                raise ScriptError(f"the script ended early, with sys.exit({error.code!r})", line) from None
            calls = [
                f"{frame.name}(), called at {self._place(caller)}"
                for caller, frame in itertools.pairwise(frames)
            ]
            message = str(error) if isinstance(error, CannotRun) else f"{type(error).__name__}: {error}"
            raise ScriptError(message, line, calls[-10:]) from None

    def _place(self, frame: traceback.FrameSummary) -> str:
        if frame.filename == self._path:
            return self.script.position(frame.lineno or 1).within(self.script.label)
        return f"{self._helpers.labels[frame.filename]}:{frame.lineno}"

    def effects(self) -> Effects:
        assigned, removed = self._variables.changes()
        raised, self._warnings = self._warnings, []
        if (stream := self._streams.moved_state()) is not None:
            self._rewinds[self._step], self._rewind = self._rewind, rewinding_to(stream)
        return Effects(
            read=self._variables.read,
            assigned={name: self._kind(self.namespace[name]) for name in assigned},
            removed=removed,
            outputs=list(self._taps.take(self.namespace)),
            stream=stream,
            warnings=raised,
        )

    def _kind(self, thing: object) -> Kind:
        return "message" if isinstance(thing, str) and thing in self._taps.messages else kind_of(thing)

    def previous(self, name: str, only_if_cheap: bool) -> Value | None:
        before = self._variables.before
        thing = before.pop(name, self)
        if thing is self or (only_if_cheap and (thing is self.namespace.get(name) or not _is_cheap(thing))):
            return None
        return from_python(thing)

    def is_name(self, selector: Selector) -> bool:
        return selector.text.isidentifier()

    def read(self, names: Sequence[str]) -> Iterator[Value]:
        return (from_python(self.namespace[name]) for name in names)

    def replay(self) -> "Replay":
        from rparity.workers.python.replay import PythonReplay

        self._taps.keep_all()
        outputs = partial(self._taps.take, self.namespace)
        return PythonReplay(self._nodes, self.namespace, self._path, self._flags, outputs, self._rewinds)

    def end(self, trace: Trace) -> Trace:
        for thing in self.namespace.values():
            if isinstance(thing, io.IOBase) and not thing.closed:
                thing.flush()
        # Native code, such as polars, opens files unseen.
        for path in self._taps.written:
            self._files.note("write", path)
        for text in self._finder.mentions:
            for word in (
                {text, *re.findall(r"'([^']+)'", text)} if len(text) < 2000 and "\0" not in text else ()
            ):
                for path in glob.glob(word) if "*" in word and "." in word else [word] * ("." in word):  # noqa: PTH207
                    self._files.note("name", path)
        files = self._files.summary(self._taps.skipped_destinations(self.namespace))
        versions = {"Python": platform.python_version()}
        if self._streams.uses_rexact():
            versions["rexact"] = rparity.__version__
        named = {*re.findall(r"(?:import|from) +(\w+)", self.script.code), *_NUMERIC_PACKAGES}
        for name in sorted(named - sys.stdlib_module_names):
            if isinstance(version := getattr(sys.modules.get(name), "__version__", None), str):
                versions[name] = version
        setting = {"platform": f"{platform.machine()}-{sys.platform}"}
        served = self._dealer.finish() if self._dealer else None
        return replace(
            trace,
            served=served,
            phrases=tuple(self._finder.phrases),
            versions=versions,
            setting=setting,
            files=files,
            excused=tuple(self._excused),
        )


def _is_cheap(thing: object) -> bool:
    size = getattr(thing, "size", None) or (len(thing) if isinstance(thing, Sized) else 1)
    return isinstance(size, int) and size <= 1000
