"""An R script, as the tracer sees it."""

import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from rpy2 import rinterface
from rpy2.rinterface_lib import callbacks
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity.draw_log import DrawLog, DrawSite
from rparity.errors import ParityError
from rparity.rules import Selector
from rparity.scripts.loading import load_script
from rparity.trace import NOT_KEPT, Trace
from rparity.values.model import Opaque, Value, is_na, plain
from rparity.workers.event_log import TOO_MANY, helper_label
from rparity.workers.file_log import FileLog
from rparity.workers.job import Job
from rparity.workers.language import MAX_OUTPUTS, Effects, Flow, OutputValue, ScriptError, Statement
from rparity.workers.r.startup import our_r
from rparity.workers.r.values import LIMITS, fields, from_r, numbers, to_r
from rparity.workers.seeds import SeedSwap

if TYPE_CHECKING:
    from rparity.workers.replay import Replay

_FIELD, _ITEM = "\x1f", "\x1e"
_DIGIT = re.compile(r"\d")
_UNSEEN = {
    "printed": Opaque("text that a package printed, whose numbers cannot be seen"),
    "in_worker": Opaque("a value in a parallel worker, which cannot be seen unless the worker returns it"),
}


class RScript:
    def __init__(self, job: Job) -> None:
        self.script = job.script
        self._job = job
        self._r = our_r()
        self._prompted = False
        self._swap = SeedSwap(run=0, held=0)
        self._files = FileLog()
        self._scripts = [job.script]
        self._flows: list[Flow] = []
        self._outputs = 0
        self._variables: set[str] = set()
        self._waiting: list[int] = []
        self._foreseen: Effects | None = None
        self.statements = self._parse()
        # R holds only pointers to the callbacks, so they must outlive this call.
        self._seed_callback = rinterface.rternalize(lambda seed: self._swap(seed[0]))
        self._file_callback = rinterface.rternalize(lambda use, paths: self._note_files(use[0], paths))
        self._r["watch_seeds"](self._seed_callback)
        self._r["watch_connections"](self._file_callback)
        for hook in (
            "refuse_prompts",
            "watch_variables",
            "watch_sourcing",
            "watch_forks",
            "allow_global_handlers",
        ):
            self._r[hook]()
        if job.logs_draws:
            self._r["watch_draws"]()
        if job.runs > 1:
            self._r["watch_simulation"]()
            self._r["compile_hooks"]()
        # `{` is no closure, so a statement runs with no frame above it.
        self._run_call = rinterface.baseenv["{"].rcall
        self._statement_call, self._effects = self._r["statement_call"], self._r["effects"]

    def _parse(self) -> list[Statement]:
        try:
            found = self._r["parse_script"](rinterface.StrSexpVector(self.script.code.split("\n")), "\x01")[0]
        except RRuntimeError as error:
            text = re.sub(r"^Error( in .*? :|:)\s+", "", str(error), flags=re.DOTALL).strip()
            line = re.search(r"\x01:(\d+)|line (\d+)", text)
            message = re.sub(r"^\x01:\d+:\d+: | \((\x01|<\w+>):\d+:\d+\)", "", text.partition("\n")[0])
            at = int(line[1] or line[2]) if line else 1
            source = "".join(self.script.code.split("\n")[at - 1 : at]).strip()
            raise ParityError(
                f"{self.script.position(at).within(self.script.label)}: {message}\n    {source}"
            ) from None
        spans = [span.split(" ", 2) for span in found.split(_FIELD) if span]
        flows: list[list[Flow]] = [[] for _ in range(len(spans) + 1)]
        for step, flow in self._new_flows():
            flows[step].append(flow)
        self._constants = [name for _, _, name in spans]
        return [
            Statement(
                int(line),
                int(last),
                [Flow("assigned", name, int(line), int(last), form="input")] if name else own,
            )
            for (line, last, name), own in zip(spans, flows[1:], strict=True)
        ]

    def _new_flows(self) -> list[tuple[int, Flow]]:
        """Each with its statement, counted from 1, or 0 inside a function, or -1 in a sourced file."""
        found = []
        for text in self._r["flows_since"](len(self._flows)):
            action, name, line, last, reads, form, role, certain, expression, manner, script, step = (
                text.split(_FIELD)
            )
            lines, helper = (int(line), int(last)), self._scripts[int(script)] if script != "0" else None
            flow = Flow(
                action, name, *lines, _items(reads), form, role, certain == "TRUE", expression, manner, helper
            )
            self._flows.append(flow)
            found.append((int(step), flow))
        return found

    def preload(self, packages: Collection[str] = ()) -> None:
        self._r["preload"](rinterface.StrSexpVector(list(packages)))

    def begin(self, swap: SeedSwap, borrowed: Mapping[str, Value]) -> None:
        job = self._job
        self._swap = swap
        self._printed = self._r["console"]["pieces"].memoryview()  # R reads it while a statement runs
        callbacks.consoleread = self._prompt
        callbacks.consolewrite_print = self._note_printing
        self._files = FileLog(self._r["library_folders"](), job.watch_files)
        try:
            self._r["begin"](str(job.script.path), job.sample_kind, job.collation)
        except RRuntimeError as error:
            raise ParityError(str(error).strip()) from None
        if job.watch_files:
            self._r["watch_cluster_workers"](
                str(Path(__file__).parent), tempfile.gettempdir(), str(self._files.journal)
            )
            self._r["watch_dependencies"](self._file_callback)
        for name, value in borrowed.items():
            self._r["assign_variable"](name, to_r(value))

    def _prompt(self, prompt: str) -> str:
        self._prompted = True
        return ""

    def _note_printing(self, text: str) -> None:
        self._printed[0] += bool(_DIGIT.search(text))

    def execute(self, step: int) -> None:
        self._printed[0] = 0
        if (name := self._constants[step]) and name not in self._variables:
            self._waiting.append(step + 1)
            self._foreseen = Effects(assigned={name: ""})
            self._variables.add(name)
        else:
            self._run(self._statement_call, step + 1)

    def _catch_up(self) -> None:
        """New constants go to R together, since each crossing has its price."""
        if self._waiting:
            self._r["assign_constants"](rinterface.IntSexpVector(self._waiting))
            self._waiting = []

    def evaluate(self, expression: str) -> Value:
        self._run(self._r["expression_call"], expression)
        return from_r(self._r["describe_result"](*LIMITS))

    def _run(self, maker: Any, code: object) -> None:
        self._catch_up()
        try:
            self._run_call([(None, maker(code))], rinterface.globalenv)
        except RRuntimeError as error:
            # R runs no handler when its stack has overflowed.
            message, *calls = self._r["state"]["error"] or [re.sub(r" :\s+", ": ", str(error), count=1)]
            raise ScriptError(message, calls=calls) from None
        if self._prompted:
            raise ScriptError("the script waits for input, and has none")

    def effects(self) -> Effects:
        if foreseen := self._foreseen:
            self._foreseen = None
            return foreseen
        self._catch_up()
        read, assigned, kinds, removed, flags = self._effects()[0].split(_FIELD)
        has_moved, drew, simulated, has_outputs, has_warnings, helpers = map(int, flags.split(_ITEM))
        self._variables.update(_items(assigned))
        sourced: list[Flow] = []
        if helpers >= len(self._scripts):
            for path in map(Path, list(self._r["syntax"]["paths"])[len(self._scripts) - 1 :]):
                self._scripts.append(load_script(path, helper_label(path, self.script), "R"))
            sourced = [flow for step, flow in self._new_flows() if step]
        return Effects(
            read=set(_items(read)),
            assigned=dict(zip(_items(assigned), kinds.split(_ITEM), strict=False)),
            removed=_items(removed),
            outputs=list(self._take_outputs()) if has_outputs else (),
            flows=sourced,
            stream=numbers(self._r["state"]["stream"]) if has_moved else None,
            drew=bool(drew),
            simulated=bool(simulated),
            warnings=list(self._r["take_warnings"]()) if has_warnings else (),
        )

    def _take_outputs(self) -> Iterator[OutputValue]:
        limits = rinterface.FloatSexpVector(LIMITS if self._job.everything else ())
        for facts, description in self._r["take_outputs"](limits, MAX_OUTPUTS - self._outputs):
            site, kind, is_series, file = facts[0].split(_FIELD)
            self._outputs += 1
            flow = self._flows[int(site) - 1]
            if self._outputs > MAX_OUTPUTS:
                yield OutputValue(flow._replace(form="computed", name=""), TOO_MANY)
            elif kind in _UNSEEN:
                yield OutputValue(flow, _UNSEEN[kind])
            else:
                value = NOT_KEPT if description.typeof == rinterface.RTYPES.NILSXP else from_r(description)
                yield OutputValue(flow, value, kind, is_series == "TRUE", file)

    def _note_files(self, use: str, paths: Iterable[str]) -> bool:
        for path in paths:
            self._files.note(use, path)
        return True  # R needs a value back

    def is_name(self, selector: Selector) -> bool:
        return selector.is_name and not selector.text.startswith(".")

    def previous(self, name: str, only_if_cheap: bool) -> Value | None:
        description = self._r["describe_previous"](name, only_if_cheap, *LIMITS)
        return None if description.typeof == rinterface.RTYPES.NILSXP else from_r(description)

    def read(self, names: Sequence[str]) -> Iterator[Value]:
        self._catch_up()
        are_plain, doubles, others = self._r["describe_variables"](rinterface.StrSexpVector(names), *LIMITS)
        data = numbers(doubles)[:, np.newaxis]
        singles = (plain("number", *each) for each in zip(data, is_na(data), strict=True))
        described = map(from_r, others)
        return (next(singles if is_plain else described) for is_plain in are_plain)

    def replay(self) -> "Replay":
        from rparity.workers.r.replay import RReplay

        return RReplay(self.statements, self._flows)

    def end(self, trace: Trace) -> Trace:
        found = fields(self._r["end"]())
        setting = {"sampler": self._job.sample_kind, "collation": self._job.collation}
        return replace(
            trace,
            versions=dict(zip(found["packages"], found["versions"], strict=True)),
            setting={"platform": found["platform"][0], **setting},
            phrases=tuple(found["phrases"]),
            sampled=found["sampled"][0],
            draws=self._draw_log() if self._job.logs_draws else None,
            files=self._files.summary(found["skipped"]),
        )

    def _draw_log(self) -> DrawLog:
        texts, calls = self._r["draw_log"]()
        sites = []
        for law, code, step, is_optional in (text.split(_FIELD) for text in texts):
            location = self.script.label
            if int(step):
                location = self.script.position(self.statements[int(step) - 1].line).within(location)
            sites.append(DrawSite(law, code, int(step) - 1, location, is_optional == "TRUE"))
        return DrawLog(tuple(sites), numbers(calls))


def _items(text: str) -> tuple[str, ...]:
    return tuple(text.split(_ITEM)) if text else ()
