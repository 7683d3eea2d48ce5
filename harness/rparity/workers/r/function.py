"""An R function, loaded to be called many times."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpy2 import rinterface
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity.errors import ParityError
from rparity.files import shown_path
from rparity.scripts.loading import load_script
from rparity.scripts.working_directory import working_directory
from rparity.trace import Trace
from rparity.values.display import shorten
from rparity.values.model import MAX_DEPTH, MAX_PARTS
from rparity.workers.answers import MAX_ELEMENTS, Answer, Formal, SeenCall, Target
from rparity.workers.r.live import LiveR, error_text, value_of
from rparity.workers.r.values import fields, numbers


class RFunction:
    def __init__(self, target: Target, scratch: Path) -> None:
        files = ("function.R", "examples.R", "choices.R", "formals.R")
        self._live = LiveR(
            files, target.root, Path(target.home), target.sample_kind, target.collation, target.watch_files
        )
        self._r = self._live.r
        self._target, self._scratch = target, scratch
        self._r["limits"] = rinterface.FloatSexpVector((MAX_DEPTH, MAX_PARTS, MAX_ELEMENTS))
        try:
            if isinstance(target.home, str):
                self._r["load_from_package"](target.home, target.name)
            else:
                script = load_script(target.home, shown_path(target.home, target.root), "R")
                os.chdir(working_directory(script, target.root))
                self._r["load_from_code"](script.code, target.name)
        except RRuntimeError as error:
            raise ParityError(f"the R function {target.name} cannot be loaded: {error_text(error)}") from None
        self._answer = self._r["answer"]

    def calls_in(self, code: str, seed: int) -> list[SeenCall]:
        """The user's code may read the project's files. The function itself is not run."""
        try:
            seen = self._r["calls_in"](code, seed, str(self._target.root), str(self._scratch))
        except RRuntimeError as error:
            raise ParityError(f"the call {shorten(code)} fails in R: {error_text(error)}") from None
        return list(map(_seen_call, seen))

    def help_calls(self, seed: int) -> list[SeenCall]:
        return list(map(_seen_call, self._r["help_calls"](str(self._target.home), seed)))

    def answer(self, code: str, seed: int) -> Answer:
        flags, result = self._answer(code, seed)
        has_failed, drew, warned = map(bool, flags.memoryview())
        if has_failed:
            return Answer(None, shorten(" ".join(result[0].split()), 300))
        return Answer(value_of(result), drew=drew, warned=warned)

    def excuses(self, codes: Sequence[str], conditions: Sequence[str]) -> list[int]:
        """For each call, the position of the first condition that holds, or -1."""
        try:
            return numbers(self._r["excuses"](*map(rinterface.StrSexpVector, (codes, conditions)))).tolist()  # type: ignore[no-any-return]
        except RRuntimeError as error:
            raise ParityError(f"accept: {error_text(error)}") from None

    def provenance(self) -> Trace:
        return self._live.provenance()


def _seen_call(seen: Any) -> SeenCall:
    node = fields(seen)
    arguments = zip(
        node["names"], node["named"], node["formulas"], map(value_of, node["values"]), strict=True
    )
    formals = [
        Formal(name[0], required[0], value_of(default), tuple(choices), may_be_na[0])
        for name, required, default, choices, may_be_na in node["formals"]
    ]
    return SeenCall(list(arguments), formals, tuple(node["classes"]))
