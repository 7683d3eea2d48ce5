"""An R script, as the tracer sees it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from rpy2 import rinterface
from rpy2.rinterface_lib import callbacks
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity.errors import ParityError
from rparity.files import read_text
from rparity.rules import Selector
from rparity.trace import Trace
from rparity.values.model import Value
from rparity.workers.file_log import FileLog
from rparity.workers.job import Job
from rparity.workers.r.startup import our_r
from rparity.workers.r.values import LIMITS, fields, from_r, numbers, to_r
from rparity.workers.seeds import SeedSwap
from rparity.workers.tracer import Effects, ScriptError, Statement, Target


class RScript:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._r = our_r()
        self._prompted = False
        self._swap = SeedSwap(run=0, held=0)
        self._files = FileLog()
        self.lines = read_text(job.script).split("\n")
        try:
            parsed = self._r["parse_script"](rinterface.StrSexpVector(self.lines), job.label)
        except RRuntimeError as error:
            message = str(error).partition(" : ")[2].strip()
            raise ParityError(
                message if message.startswith(job.label) else f"{job.label}: {message}"
            ) from None
        self.statements = [_statement(line[0], roles) for line, roles in parsed]
        # R holds only pointers to the callbacks, so they must outlive this call.
        self._seed_callback = rinterface.rternalize(lambda seed: self._swap(seed[0]))
        self._file_callback = rinterface.rternalize(lambda use, paths: self._note_files(use[0], paths))
        self._r["watch_seeds"](self._seed_callback)
        self._r["watch_connections"](self._file_callback)
        self._r["refuse_prompts"]()
        if job.runs > 1:
            self._r["watch_simulation"]()
            self._r["compile_hooks"]()

    def preload(self, packages: Collection[str] = ()) -> None:
        self._r["preload"](rinterface.StrSexpVector(list(packages)))

    def begin(self, swap: SeedSwap, given: Mapping[str, Value]) -> None:
        job = self._job
        self._swap = swap
        callbacks.consoleread = self._prompt
        self._files = FileLog(self._r["library_folders"](), job.watch_files)
        try:
            self._r["begin"](str(job.script), job.sample_kind, job.collation)
        except RRuntimeError as error:
            raise ParityError(str(error).strip()) from None
        if job.watch_files:
            self._r["watch_dependencies"](self._file_callback)
        for name, value in given.items():
            self._r["assign_variable"](name, to_r(value))

    def _prompt(self, prompt: str) -> str:
        self._prompted = True
        return ""

    def execute(self, step: int) -> None:
        self._run("statement_call", step + 1, then="print_result")

    def evaluate(self, expression: str) -> Value:
        return from_r(self._run("expression_call", expression, then="describe_result", arguments=LIMITS))

    def _run(self, maker: str, code: object, then: str, arguments: tuple[int, ...] = ()) -> Any:
        try:
            # `{` is no closure, so the statement runs with no frame above it.
            rinterface.baseenv["{"].rcall([(None, self._r[maker](code))], rinterface.globalenv)
            outcome = self._r[then](*arguments)
        except RRuntimeError as error:
            # A stop() at the top level would blame our own keep_result().
            message = re.sub(r"^Error in \(function \(result\)\s*:", "Error:", str(error))
            raise ScriptError(re.sub(r"(?<=^Error):\s+| :\s+", ": ", message, count=1)) from None
        if self._prompted:
            raise ScriptError("the script waits for input, and has none")
        return outcome

    def effects(self) -> Effects:
        found = fields(self._r["effects"]())
        return Effects(
            names=set(found["names"]),
            rebound=list(found["rebound"]),
            stream=numbers(found["stream"]) if len(found["stream"]) else None,
            drew=found["drew"][0],
            simulated=found["simulated"][0],
            warnings=list(found["warnings"]),
        )

    def _note_files(self, use: str, paths: Iterable[str]) -> bool:
        for path in paths:
            self._files.note(use, path)
        return True  # R needs a value back

    def is_name(self, selector: Selector) -> bool:
        return selector.is_name and not selector.text.startswith(".")

    def is_code(self, name: str) -> bool:
        return bool(self._r["is_code"](name)[0])

    def read(self, name: str) -> Value:
        return from_r(self._r["describe_variable"](name, *LIMITS))

    def end(self, trace: Trace) -> Trace:
        found = fields(self._r["end"]())
        setting = {"sampler": self._job.sample_kind, "collation": self._job.collation}
        return replace(
            trace,
            versions=dict(zip(found["packages"], found["versions"], strict=True)),
            setting={"platform": found["platform"][0], **setting},
            sampled=found["sampled"][0],
            files=self._files.summary(),
        )


def _statement(line: int, roles: Any) -> Statement:
    names = roles.names if len(roles) else ()
    return Statement(
        line,
        [
            Target(name, line, role.removesuffix("?"), not role.endswith("?"))
            for name, role in zip(names, roles, strict=True)
        ],
    )
